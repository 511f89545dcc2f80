/* Tests of the damage formula, splash, and hits that land in the same tick. */
#include "tests/core/support/battle.h"

static void assert_first_hit(const char *damage, const char *victim, const char *expected) {
    Battle battle = battle_start(
        "{'archetypes': {'a': {'damage': {%s}}, 'v': {" PASSIVE ", %s}}, 'spawns': ["
        "{'archetype': 'a', 'positions': [[50, 50]]}, {'archetype': 'v', 'team': 1, 'positions': [[52, 50]]}]}",
        damage, victim);
    battle_run_to(&battle, 8);
    assert_json(battle_event(&battle, 2, "hit", 0), expected);
    battle_end(&battle);
}

TEST(damage_follows_the_formula) {
    const char *armoured =
        "'health': {'max': 200}, 'defence': {'armor': 3, 'immunity': {'fire': 0.25, 'percent': 0.5}}";
    assert_first_hit("'amount': 20", armoured, "{'dmgDealt': 17, 'health': 183}");
    assert_first_hit("'amount': 20, 'type': 'FIRE', 'percent': 0.1", armoured, "{'dmgDealt': 22}");
    assert_first_hit("'amount': 20, 'critProbability': 1, 'critMultiplier': 3", armoured,
                     "{'dmgDealt': 51, 'isCritical': true}");
    assert_first_hit("'amount': 2", armoured, "{'dmgDealt': 0, 'health': 200}");
    assert_first_hit("'amount': 500", armoured, "{'dmgDealt': 200, 'health': 0, 'isKill': true}");
    assert_first_hit("'amount': 500", "'health': {'locked': true}", "{'dmgDealt': 0, 'health': 100, 'isKill': false}");
}

TEST(ten_tenths_kill_exactly) {
    Battle battle =
        battle_start("{'archetypes': {'default': {'health': {'max': 1}, 'damage': {'amount': 0.1}}}, 'spawns': ["
                     "{'positions': [[9, 10]]}, {'team': 1, 'positions': [[11, 10]], 'facing': 180}]}");
    battle_run_to(&battle, 220);
    assert_string_equal(battle_story(&battle, 1, "death"), "188:OUT_OF_HEALTH(2)");
    battle_end(&battle);
}

TEST(criticals_come_at_their_rate) {
    Battle battle = battle_start(
        "{'archetypes': {'default': {'health': {'max': 1e6}, 'damage': {'amount': 1, 'critProbability': 0.2},"
        "'attack': {'timeOfHit': 0, 'duration': 0}}}, 'spawns': [{'positions': [[9, 10]]}, {'team': 1, 'positions': "
        "[[11, 10]]}]}");
    battle_skip_to(&battle, 10000, 0);
    assert_near(muster_world_summary(battle.world).teams[0].damage, 12000, 160);
    battle_end(&battle);
}

TEST(hits_land_by_instigator_and_those_after_the_kill_are_dropped) {
    Battle battle = battle_start(
        "{'archetypes': {'v': {" PASSIVE
        ", 'health': {'max': 15}, 'score': 7}, 'default': {'attack': {'angleTolerance': 180}}}, 'spawns': ["
        "{'positions': [[52, 50], [50, 52], [48, 50]]}, {'archetype': 'v', 'team': 1, 'positions': [[50, 50]]}]}");
    battle_run_to(&battle, 8);
    assert_string_equal(battle_story(&battle, 4, "hit"), "8(1) 8(2)");
    assert_string_equal(battle_story(&battle, 4, "death"), "8:OUT_OF_HEALTH(2)");
    assert_string_equal(battle_story(&battle, 4, "statisticsChange"), "8");
    assert_json(battle_event(&battle, 2, "attack", 2), "{'dmgResults': [{'dmgDealt': 5, 'isKill': true}]}");
    assert_json(battle_event(&battle, 3, "attack", 2), "{'state': 'HIT', 'dmgResults': []}");
    assert_json(battle_event(&battle, 2, "statisticsChange", 0),
                "{'statistics': {'totalDamage': 5, 'totalKills': 1, 'totalScore': 7}}");
    MusterTeam team = muster_world_summary(battle.world).teams[0];
    assert_true(team.kills == 1 && team.damage == 15 && team.score == 7);
    battle_end(&battle);
}

/* Agent 1 strikes 2. Enemy 3 stands 2 m from that, enemy 4 5 m, and ally 5 3 m. */
static void assert_splash(const char *sections, const double expected[5]) {
    Battle battle = battle_start("{'archetypes': {'a': {%s}, 'v': {" PASSIVE
                                 "}}, 'spawns': [{'archetype': 'a', 'positions': [[50, 50]]},"
                                 "{'archetype': 'v', 'team': 1, 'positions': [[52, 50], [54, 50], [57, 50]]}, "
                                 "{'archetype': 'v', 'positions': [[52, 53]]}]}",
                                 sections);
    battle_run_to(&battle, 12);
    for (int32_t i = 0; i < 5; i++)
        assert_near((double)battle_agent(&battle, i + 1).statistics.total_damage_taken / MUSTER_POINT, expected[i],
                    1e-4);
    battle_end(&battle);
}

TEST(a_splash_falls_off_and_may_hurt_allies) {
    assert_splash("'damage': {'radius': 4}", (double[]){0, 10, 10, 0, 0});
    assert_splash("'damage': {'radius': 4, 'falloff': true, 'friendlyFire': true}", (double[]){0, 10, 5, 0, 2.5});
    assert_splash("'damage': {'radius': 4, 'falloff': true}, 'attack': {'mode': 'PROJECTILE'}",
                  (double[]){0, 10, 5, 0, 0});
    assert_splash("'damage': {'radius': 5, 'falloff': true}, 'attack': {'mode': 'SUICIDE'}", (double[]){0, 6, 2, 0, 0});
}

TEST(a_splash_lists_its_target_and_then_its_other_victims_by_id) {
    Battle battle =
        battle_start("{'archetypes': {'default': {'damage': {'radius': 6}}, 'post': {" PASSIVE "}}, 'spawns': ["
                     "{'positions': [[10, 10]]}, {'archetype': 'post', 'team': 1,"
                     "'positions': [[13, 13], [14, 7], [11.2, 10], [15, 10]]}]}");
    battle_run_to(&battle, 8);
    assert_json(
        battle_event(&battle, 1, "attack", 2),
        "{'state': 'HIT', 'dmgResults': [{'damagedId': 4}, {'damagedId': 2}, {'damagedId': 3}, {'damagedId': 5}]}");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_follows_the_formula),
        cmocka_unit_test(ten_tenths_kill_exactly),
        cmocka_unit_test(criticals_come_at_their_rate),
        cmocka_unit_test(hits_land_by_instigator_and_those_after_the_kill_are_dropped),
        cmocka_unit_test(a_splash_falls_off_and_may_hurt_allies),
        cmocka_unit_test(a_splash_lists_its_target_and_then_its_other_victims_by_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
