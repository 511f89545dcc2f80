/* Projectiles. */
#include "tests/core/support/battle.h"

/* Agent 1 fires at tick 8 from [10, 50], at a row of enemies from [40, 50] on. */
static Battle range(const char *projectile, const char *terrain) {
    return battle_start("{'archetypes': {'gun': {'trace': {'radius': 50}, 'attack': {'mode': 'PROJECTILE', 'range': "
                        "50, 'cooldown': 100},"
                        "'projectile': {%s}}, 'post': {" PASSIVE
                        "}}, 'obstacles': [%s], 'spawns': [{'archetype': 'gun', 'positions': [[10, 50]]},"
                        "{'archetype': 'post', 'team': 1, 'positions': [[40, 50], [43, 50], [46, 50]]}]}",
                        projectile, terrain);
}

TEST(a_projectile_is_named_at_the_hit_and_causes_its_own_even_after_the_shooter_is_gone) {
    Battle battle = range("", "");
    battle_run_to(&battle, 10);
    assert_json(battle_event(&battle, 1, "attack", 2),
                "{'tick': 8, 'state': 'HIT', 'projectileId': 1, 'dmgResults': []}");
    MusterProjectile projectile;
    assert_int_equal(muster_world_projectiles(battle.world, 0, &projectile, 1), 1);
    assert_near(projectile.position[0], 14.5, 1e-4);
    assert_near(projectile.velocity[0], 30, 1e-4);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [1]}");
    battle_run_to(&battle, 40);
    assert_json(
        battle_event(&battle, 2, "hit", 0),
        "{'tick': 27, 'instigatorId': 1, 'causerKind': 'PROJECTILE', 'causerId': 1, 'hitDirection': [1, 0, 0]}");
    assert_int_equal(muster_world_summary(battle.world).projectile_count, 0);
    assert_near(muster_world_summary(battle.world).teams[0].damage, 10, 0);
    battle_end(&battle);
}

static void assert_hits(const char *projectile, const char *terrain, const char *const expected[3]) {
    Battle battle = range(projectile, terrain);
    battle_run_to(&battle, 200);
    for (int32_t i = 0; i < 3; i++) assert_string_equal(battle_story(&battle, i + 2, "hit"), expected[i]);
    assert_int_equal(muster_world_summary(battle.world).projectile_count, 0);
    battle_end(&battle);
}

TEST(no_speed_passes_through_an_enemy_or_a_wall) {
    const char *wall = "{'rect': [41.5, 40, 41.51, 60]}";
    assert_hits("'motion': 'STRAIGHT', 'speed': 1e6", "", (const char *[]){"8(1)", "", ""});
    assert_hits("'motion': 'STRAIGHT', 'speed': 1e6, 'pierce': 9", wall, (const char *[]){"8(1)", "", ""});

    Battle battle = range("'speed': 200", ""); /* The post goes up while the shot is in the air. */
    battle_run_to(&battle, 8);
    battle_apply(&battle, MUSTER_COMMAND_EDIT_TERRAIN, "{'add': {'obstacles': [{'circle': [25, 50, 0.01]}]}}");
    battle_run_to(&battle, 200);
    assert_string_equal(battle_story(&battle, 2, "hit"), "");
    battle_end(&battle);
}

TEST(piercing_hits_each_enemy_once) {
    assert_hits("'motion': 'STRAIGHT', 'speed': 10, 'pierce': 2", "", (const char *[]){"66(1)", "72(1)", ""});
    assert_hits("'speed': 10, 'pierce': 9", "", (const char *[]){"66(1)", "72(1)", "78(1)"});
}

TEST(a_projectile_vanishes_at_the_end_of_its_life) {
    assert_hits("'lifeSpan': 0.95", "", (const char *[]){"", "", ""});
    assert_hits("'lifeSpan': 1", "", (const char *[]){"27(1)", "", ""});
}

TEST(a_ballistic_one_arcs_over_walls) {
    assert_hits("'motion': 'BALLISTIC'", "{'rect': [20, 40, 22, 60]}", (const char *[]){"27(1)", "", ""});
    Battle battle = range("'motion': 'BALLISTIC'", "");
    battle_run_to(&battle, 17);
    MusterProjectile projectile;
    assert_int_equal(muster_world_projectiles(battle.world, 0, &projectile, 1), 1);
    assert_near(projectile.position[2], 2.5, 1e-3);
    battle_end(&battle);
}

static bool hits_a_dodger(const char *projectile) {
    Battle battle = range(projectile, "");
    battle_run_to(&battle, 8);
    battle_order(&battle, "'agents': [2], 'type': 'MOVE_TO', 'to': [40, 90]");
    battle_run_to(&battle, 60);
    bool is_hit = battle_event(&battle, 2, "hit", 0) != NULL;
    battle_end(&battle);
    return is_hit;
}

TEST(only_a_tracking_one_follows_its_target) {
    assert_true(hits_a_dodger(""));
    assert_false(hits_a_dodger("'motion': 'STRAIGHT'"));
    assert_false(hits_a_dodger("'motion': 'BALLISTIC'"));
}

TEST(shots_past_the_limit_are_skipped_and_counted) {
    Battle battle = battle_start(
        "{'maxProjectiles': 1, 'archetypes': {'default': {'attack': {'mode': 'PROJECTILE', 'range': 9}}}, 'spawns': ["
        "{'positions': [[10, 10]]}, {'team': 1, 'positions': [[18, 10]], 'facing': 180}]}");
    battle_run_to(&battle, 8);
    assert_json(battle_event(&battle, 2, "attack", 2), "{'state': 'HIT', 'projectileId': -1}");
    assert_int_equal(muster_world_summary(battle.world).skipped_projectiles, 1);
    battle_end(&battle);
}

TEST(a_projectile_outlasts_every_agent) {
    Battle battle = battle_start("{'archetypes': {'default': {'attack': {'mode': 'PROJECTILE', 'range': 9},"
                                 "'projectile': {'motion': 'STRAIGHT', 'speed': 1, 'lifeSpan': 10}}}, 'spawns': ["
                                 "{'positions': [[10, 10]]}, {'team': 1, 'positions': [[18, 10]], 'facing': 180}]}");
    battle_run_to(&battle, 8);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [1, 2]}");
    battle_run_to(&battle, 130); /* The empty rows have been dropped by now, so a clone has none. */
    MusterError error;
    MusterWorld *clone = muster_world_clone(battle.world, &(MusterRuntime){0}, &error);
    assert_non_null(clone);
    step(clone);
    step(battle.world);
    assert_int_equal(muster_world_hash(clone), muster_world_hash(battle.world));
    MusterProjectile projectile;
    assert_int_equal(muster_world_projectiles(clone, 0, &projectile, 1), 1);
    assert_near(projectile.position[0], 10 + 124 / 20.0, 0.01);
    muster_world_destroy(clone);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_projectile_is_named_at_the_hit_and_causes_its_own_even_after_the_shooter_is_gone),
        cmocka_unit_test(no_speed_passes_through_an_enemy_or_a_wall),
        cmocka_unit_test(piercing_hits_each_enemy_once),
        cmocka_unit_test(a_projectile_vanishes_at_the_end_of_its_life),
        cmocka_unit_test(a_ballistic_one_arcs_over_walls),
        cmocka_unit_test(only_a_tracking_one_follows_its_target),
        cmocka_unit_test(shots_past_the_limit_are_skipped_and_counted),
        cmocka_unit_test(a_projectile_outlasts_every_agent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
