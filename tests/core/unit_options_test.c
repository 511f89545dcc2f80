/* The options of an archetype that say whom it goes after and how it shoots. */
#include "tests/core/support/battle.h"

#define POST "'post': {" PASSIVE "}"

static void assert_battle_ends(const char *settings, int32_t last_tick) {
    Battle battle = battle_start(
        "{%s'size': [120, 80], 'archetypes': {" POST ", 'default': {'trace': {'seek': true}}},"
        "'obstacles': [{'rect': [50, 0, 52, 60]}], 'spawns': [{'count': 6, 'at': [10, 10], 'order': {'type':"
        "'ATTACK_MOVE', 'to': [30, 10]}}, {'archetype': 'post', 'team': 1, 'positions': [[110, 8], [8, 72]]}]}",
        settings);
    battle_skip_to(&battle, last_tick, 0);
    assert_true(muster_world_summary(battle.world).outcome.tick > 0);
    battle_end(&battle);
}

TEST(seekers_end_a_battle) {
    assert_battle_ends("", 1200);
    assert_battle_ends("'fog': true, ", 8000);
}

TEST(a_seeker_turns_from_an_enemy_that_it_cannot_get_to) {
    Battle battle = battle_start("{'size': [120, 60], 'archetypes': {" POST ", 'default': {'trace': {'seek': true}}},"
                                 "'pits': [{'rect': [0, 30, 120, 40]}], 'spawns': [{'at': [10, 20]},"
                                 "{'archetype': 'post', 'team': 1, 'positions': [[10, 45], [110, 8]]}]}");
    battle_run_to(&battle, 3000);
    assert_non_null(battle_event(&battle, 3, "death", 0));
    battle_end(&battle);
}

TEST(under_fog_a_seeker_gives_no_enemy_away_but_looks_for_who_shot_it) {
    static const char scenario[] =
        "{'fog': true, 'archetypes': {" POST ", 'default': {'trace': {'seek': true}}}, 'spawns': ["
        "{'at': [100, 100]}, {'archetype': 'post', 'team': 1, 'at': [%d, 5]}]}";
    Battle west = battle_start(scenario, 5), east = battle_start(scenario, 195);
    battle_skip_to(&west, 100, 0);
    battle_skip_to(&east, 100, 0);
    MusterAgent seeker = battle_agent(&west, 1);
    assert_near(distance_to(battle_agent(&east, 1), seeker.position[0], seeker.position[1]), 0, 0);
    assert_true(distance_to(seeker, 100, 100) > 5);
    battle_end(&west);
    battle_end(&east);

    Battle shot = battle_start(
        "{'fog': true, 'archetypes': {'default': {'trace': {'retaliate': true}}, 'sniper': {'trace': {'radius': 30},"
        "'attack': {'range': 30}}}, 'spawns': [{'at': [50, 50]}, {'archetype': 'sniper', 'team': 1, 'at': [75, 50]}]}");
    battle_run_to(&shot, 120);
    assert_non_null(battle_event(&shot, 2, "hit", 0));
    battle_end(&shot);
}

static void assert_leash_holds(const char *order, double end_x) {
    Battle battle = battle_start(
        "{'archetypes': {'default': {'chase': {'leash': 12}}, 'bait': {" PASSIVE "}}, 'spawns': [{'at': [50, 50]%s},"
        "{'archetype': 'bait', 'team': 1, 'at': [50, 57], 'order': {'type': 'MOVE_TO', 'to': [50, 150]}}]}",
        order);
    double farthest = 0;
    for (int32_t tick = 1; tick <= 400; tick++) {
        battle_skip_to(&battle, tick, 0);
        farthest = fmax(farthest, battle_agent(&battle, 1).position[1] - 50);
    }
    assert_near(farthest, 13, 1.1);
    assert_near(distance_to(battle_agent(&battle, 1), end_x, 50), 0, 1);
    battle_end(&battle);
}

TEST(a_chaser_goes_back_at_the_end_of_its_leash) {
    assert_leash_holds("", 50);
    assert_leash_holds(", 'order': {'type': 'ATTACK_MOVE', 'to': [90, 50]}", 90);
}

TEST(one_that_attacks_while_moving_loses_no_time) {
    static const char scenario[] =
        "{'archetypes': {" POST ", 'default': {'attack': {'mode': 'PROJECTILE', 'range': 9, 'whileMoving': %s}}},"
        "'spawns': [{'at': [10, 50], 'order': {'type': 'MOVE_TO', 'to': [70, 50]}}, {'archetype': 'post', 'team': 1, "
        "'at': [40, 54]}]}";
    Battle rider = battle_start(scenario, "true"), walker = battle_start(scenario, "false");
    battle_run_to(&rider, 250);
    battle_run_to(&walker, 250);
    assert_int_equal(battle_tick_of(&rider, 1, "move", "ARRIVED"), battle_tick_of(&walker, 1, "move", "ARRIVED"));
    assert_non_null(battle_event(&rider, 2, "hit", 2));
    assert_null(battle_event(&walker, 2, "hit", 0));
    battle_end(&rider);
    battle_end(&walker);
}

/* Agent 1 begins its swing in tick 1, and fires in tick 8 at agent 2, who is 30 m to the east. */
static Battle firing_range(const char *attack, const char *projectile) {
    return battle_start(
        "{'archetypes': {" POST
        ", 'gun': {'trace': {'radius': 50}, 'attack': {'mode': 'PROJECTILE', 'range': 50, 'cooldown': 100%s},"
        "'projectile': {'motion': 'STRAIGHT'%s}}}, 'spawns': [{'archetype': 'gun', 'at': [10, 50]},"
        "{'archetype': 'post', 'team': 1, 'at': [40, 50]}]}",
        attack, projectile);
}

TEST(a_volley_fills_its_fan) {
    enum { COUNT = 40 };
    Battle battle = firing_range("", ", 'count': 40, 'spread': 20");
    battle_run_to(&battle, 8);
    MusterProjectile shots[COUNT + 1];
    assert_int_equal(muster_world_projectiles(battle.world, 0, shots, COUNT + 1), COUNT);
    double least = 0, most = 0;
    for (int i = 0; i < COUNT; i++) {
        double degrees = atan2f(shots[i].velocity[1], shots[i].velocity[0]) * 180 / acos(-1);
        least = fmin(least, degrees);
        most = fmax(most, degrees);
    }
    assert_near(least, -9, 1);
    assert_near(most, 9, 1);
    assert_json(battle_event(&battle, 1, "attack", 2), "{'state': 'HIT', 'projectileId': 1}");
    battle_end(&battle);
}

TEST(an_effect_rides_on_its_shot_and_another_plays_where_it_hits) {
    Battle battle = firing_range("", ", 'fx': [{'lifeSpan': -1}], 'impactFx': [{'lifeSpan': 5}]");
    battle_run_to(&battle, 17);
    assert_json(battle_event(&battle, 1, "fx", 0),
                "{'tick': 8, 'attachToId': -1, 'attachToProjectileId': 1, 'ownerUniqueId': 1}");
    MusterFxHost host;
    assert_true(muster_world_fx_host(battle.world, 1, &host));
    assert_near(host.parent.position[0], 25, 1e-3);
    battle_run_to(&battle, 40);
    assert_json(battle_event(&battle, 1, "fx", 1), "{'tick': 27, 'operation': 'DESTROY', 'reason': 'NO_PARENT'}");
    assert_json(battle_event(&battle, 2, "fx", 0),
                "{'tick': 27, 'operation': 'SPAWN', 'spawnTransform': {'translation': [39.4, 50, 0]}}");
    battle_end(&battle);
}

TEST(an_attacks_effect_can_start_with_the_swing) {
    Battle battle = firing_range(", 'fxAt': 'BEGIN', 'fx': [{'lifeSpan': -1}]", "");
    battle_run_to(&battle, 40);
    assert_json(battle_event(&battle, 1, "fx", 0), "{'tick': 1, 'operation': 'SPAWN'}");
    assert_int_equal(muster_world_summary(battle.world).networked_fx_hosts.active, 1);
    battle_end(&battle);
}

TEST(one_that_cannot_get_at_its_attacker_does_not_start_at_each_hit) {
    Battle battle = battle_start("{'size': [60, 20], 'pits': [{'rect': [28, 0, 32, 20]}], 'archetypes': {"
                                 "'sniper': {'trace': {'radius': 40}, 'attack': {'mode': 'PROJECTILE', 'range': 35}},"
                                 "'default': {'health': {'locked': true}, 'trace': {'retaliate': true}}}, 'spawns': ["
                                 "{'at': [10, 10]}, {'archetype': 'sniper', 'team': 1, 'at': [42, 10]}]}");
    battle_run_to(&battle, 600);
    assert_non_null(battle_event(&battle, 1, "hit", 20));
    assert_null(battle_event(&battle, 1, "chase", 3));
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seekers_end_a_battle),
        cmocka_unit_test(a_seeker_turns_from_an_enemy_that_it_cannot_get_to),
        cmocka_unit_test(under_fog_a_seeker_gives_no_enemy_away_but_looks_for_who_shot_it),
        cmocka_unit_test(a_chaser_goes_back_at_the_end_of_its_leash),
        cmocka_unit_test(one_that_attacks_while_moving_loses_no_time),
        cmocka_unit_test(a_volley_fills_its_fan),
        cmocka_unit_test(an_effect_rides_on_its_shot_and_another_plays_where_it_hits),
        cmocka_unit_test(an_attacks_effect_can_start_with_the_swing),
        cmocka_unit_test(one_that_cannot_get_at_its_attacker_does_not_start_at_each_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
