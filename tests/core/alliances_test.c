/* Allies do not fight, share their sight and win together. */
#include "muster/bodies.h"
#include "tests/core/support/gameplay.h"

TEST(the_teams_of_one_seat_keep_the_peace_once_they_are_allied) {
    MusterScenario scenario = scenario_in_file("tests/cases/allies-kill-each-other.json"),
                   allied = scenario_of("{'alliances': [[0, 2]]}");
    MusterScenario both = scenario;
    both.alliances = allied.alliances;
    Battle battle = {.world = world_of(&both, NULL), .events = json_array()};
    assert_int_equal(battle_skip_to(&battle, 400, MUSTER_EVENT_HIT), 0);
    assert_int_equal(battle_order(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 11").rejected[0].reason,
                     MUSTER_REJECT_FRIENDLY_TARGET);
    battle_end(&battle);
    muster_value_free(&muster_scenario_schema, &scenario);
    muster_value_free(&muster_scenario_schema, &allied);
}

TEST(allies_win_together_and_the_lowest_is_the_winner) {
    Battle battle = battle_start("{'alliances': [[3, 1, 0]], 'spawns': [{'team': 1, 'at': [90, 90]}, {'team': 3, "
                                 "'count': 3, 'at': [10, 10]}, {'team': 2, 'at': [14, 10]}]}");
    put_on(&battle, 1, "{'damage': {'amount': 100}}");
    battle_run_to(&battle, 200);
    MusterOutcome outcome = muster_world_summary(battle.world).outcome;
    assert_int_equal(outcome.winner, 1);
    assert_int_equal(outcome.winners, 1 << 1 | 1 << 3);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'team': 3}]}");
    assert_int_equal(muster_world_summary(battle.world).outcome.tick, outcome.tick);
    battle_end(&battle);
}

TEST(allies_alone_have_no_battle_to_win) {
    Battle battle = battle_start("{'alliances': [[0, 1]], 'spawns': [{}, {'team': 1}]}");
    battle_run_to(&battle, 20);
    assert_int_equal(muster_world_summary(battle.world).outcome.tick, 0);
    battle_end(&battle);
}

TEST(splashes_and_shots_spare_allies_and_a_scout_keeps_a_target_in_sight) {
    Battle battle = battle_start("{'fog': true, 'alliances': [[0, 2]], 'archetypes': {'default': {" PASSIVE
                                 "}, 'gun': {'attack': {'mode': 'PROJECTILE', 'range': 40}, 'damage': {'radius': 5}}},"
                                 "'spawns': [{'team': 1, 'at': [40, 10]}, {'team': 2, 'at': [37, 10]}, {'archetype': "
                                 "'gun', 'at': [5, 10], 'order': {'type': 'ATTACK', 'targetId': 1}}]}");
    battle_run_to(&battle, 60);
    assert_health(&battle, 1, 80);
    assert_health(&battle, 2, 100);
    MusterSight *sight = muster_sight_create(battle.world, 1);
    assert_true(muster_sight_has_agent(sight, 1) && muster_sight_has_agent(sight, 2));
    muster_sight_destroy(sight);
    battle_end(&battle);
}

TEST(allies_pass_each_other_in_a_corridor_and_come_to_help) {
    Battle battle = battle_start(
        "{'size': [40, 30], 'alliances': [[0, 2]], 'obstacles': [{'rect': [10, 0, 30, 4]}, {'rect': [10, 5, 30, 30]}], "
        "'archetypes': {'default': {'reinforce': {'radius': 30}}},"
        "'spawns': [{'at': [5, 4.5], 'order': {'type': 'MOVE_TO', 'to': [35, 4.5]}}, {'team': 2, 'at': [20, 4.5]}]}");
    battle_run_to(&battle, 400);
    assert_near(distance_to(battle_agent(&battle, 1), 35, 4.5), 0, 1);
    put_on(&battle, 1, "{'damage': {}}");
    run_for(&battle, 1);
    assert_json(battle_event(&battle, 2, "reinforce", 0), "{'state': 'ENTER', 'allyId': 1}");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_teams_of_one_seat_keep_the_peace_once_they_are_allied),
        cmocka_unit_test(allies_win_together_and_the_lowest_is_the_winner),
        cmocka_unit_test(allies_alone_have_no_battle_to_win),
        cmocka_unit_test(splashes_and_shots_spare_allies_and_a_scout_keeps_a_target_in_sight),
        cmocka_unit_test(allies_pass_each_other_in_a_corridor_and_come_to_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
