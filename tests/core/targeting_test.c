/* Trace and chase. */
#include "tests/core/support/battle.h"

/* Agent 1 looks along +x from [50, 50], at enemies who stand still. */
static Battle watcher(const char *sections, const char *enemies) {
    return battle_start("{'archetypes': {'eye': {%s}, 'post': {" PASSIVE "}, 'weak': {" PASSIVE
                        ", 'health': {'max': 5}}},"
                        "'obstacles': [{'rect': [40, 53, 60, 53.2]}],"
                        "'spawns': [{'archetype': 'eye', 'positions': [[50, 50]]}, %s]}",
                        sections, enemies);
}

#define POSTS(positions) "{'archetype': 'post', 'team': 1, 'positions': [" positions "]}"

static void assert_first_target(const char *sections, const char *enemies, int32_t expected) {
    Battle battle = watcher(sections, enemies);
    battle_run_to(&battle, 1);
    assert_int_equal(battle_agent(&battle, 1).target_id, expected);
    battle_end(&battle);
}

TEST(each_sort_mode_prefers_its_own) {
    const char *enemies =
        POSTS("[55, 50], [59, 50], [61, 50]") ", {'archetype': 'weak', 'team': 2, 'positions': [[43, 50]]},"
                                              "{'archetype': 'weak', 'positions': [[52, 50]]}";
    assert_first_target("", enemies, 2);
    assert_first_target("'trace': {'sortMode': 'FARTHEST'}", enemies, 3);
    assert_first_target("'trace': {'sortMode': 'WEAKEST'}", enemies, 5);
}

TEST(ties_go_to_the_lower_id) {
    assert_first_target("", POSTS("[55, 50], [45, 50], [50, 45]"), 2);
    assert_first_target("", POSTS("[50, 45], [45, 50], [55, 50]"), 2);
}

TEST(random_choice_is_even_over_seeds) {
    int counts[3] = {0};
    for (int seed = 0; seed < 300; seed++) {
        Battle battle =
            battle_start("{'seed': %d, 'archetypes': {'default': {'trace': {'sortMode': 'RANDOM'}}}, 'spawns': ["
                         "{'positions': [[50, 50]]}, {'team': 1, 'positions': [[54, 50], [56, 50], [58, 50]]}]}",
                         seed);
        battle_skip_to(&battle, 1, 0);
        counts[battle_agent(&battle, 1).target_id - 2]++;
        battle_end(&battle);
    }
    for (int i = 0; i < 3; i++) assert_in_range(counts[i], 75, 125);
}

TEST(radius_angle_and_obstacles_limit_the_view) {
    assert_first_target("", POSTS("[60, 50]"), 2);
    assert_first_target("", POSTS("[60.01, 50]"), MUSTER_NOBODY);
    assert_first_target("'trace': {'angle': 90}", POSTS("[47, 50], [52, 47.5], [56, 45]"), 4);
    assert_first_target("", POSTS("[50, 55], [58, 50]"), 2);
    assert_first_target("'trace': {'lineOfSight': true}", POSTS("[50, 55], [58, 50]"), 3);
}

TEST(a_chase_runs_from_enter_to_exit_and_the_next_scan_follows_the_loss) {
    Battle battle = watcher("'damage': {'amount': 100}", POSTS("[58, 50], [64, 50]"));
    battle_run_to(&battle, 30);
    assert_string_equal(battle_story(&battle, 2, "death"), "27:OUT_OF_HEALTH(1)");
    assert_string_equal(battle_story(&battle, 1, "trace"), "1:BEGIN 1:FOUND(2) 28:LOST(2) 29:BEGIN 29:FOUND(3)");
    battle_run_to(&battle, 41);
    assert_string_equal(battle_story(&battle, 1, "chase"),
                        "1:ENTER(2) 1:CHASING(2) 20:REACHED(2) 28:EXIT(2) 40:ENTER(3) 40:CHASING(3)");
    battle_end(&battle);
}

TEST(a_target_is_lost_beyond_one_and_a_half_radii) {
    Battle battle = watcher("'chase': {'enable': false}", POSTS("[58, 50]"));
    battle_order(&battle, "'agents': [2], 'type': 'MOVE_TO', 'to': [100, 50]");
    battle_run_to(&battle, 60);
    assert_string_equal(battle_story(&battle, 1, "trace"), "1:BEGIN 1:FOUND(2) 25:LOST(2) 26:BEGIN");
    assert_near(
        json_number_value(json_array_get(
            json_object_get(json_object_get(battle_event(&battle, 1, "trace", 2), "selfEntity"), "position"), 0)),
        50, 0);
    assert_string_equal(battle_story(&battle, 1, "chase"), "");
    battle_end(&battle);
}

TEST(a_chaser_switches_to_a_better_target) {
    Battle battle = watcher("'move': {'speed': 0.5}", POSTS("[59, 50]"));
    battle_run_to(&battle, 5);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [" POSTS("[45, 50]") "]}");
    battle_run_to(&battle, 16);
    assert_json(battle_event(&battle, 1, "trace", 2), "{'state': 'LOST', 'traceResultId': 2}");
    assert_json(battle_event(&battle, 1, "trace", 3), "{'state': 'FOUND', 'traceResultId': 3}");
    assert_json(battle_event(&battle, 1, "chase", 3), "{'state': 'ENTER', 'targetId': 3}");
    battle_end(&battle);
}

TEST(the_chase_has_its_own_speed) {
    Battle battle = watcher("'chase': {'speedMultiplier': 0.5}", POSTS("[59, 50]"));
    battle_run_to(&battle, 10);
    assert_near(battle_agent(&battle, 1).velocity[0], 3, 1e-4);
    battle_end(&battle);
}

TEST(a_reach_of_zero_still_catches_one_who_flees) {
    Battle battle = watcher("'attack': {'range': 0}, 'move': {'speed': 9}", POSTS("[54, 50]"));
    battle_order(&battle, "'agents': [2], 'type': 'MOVE_TO', 'to': [190, 50]");
    battle_run_to(&battle, 60);
    assert_true(battle_tick_of(&battle, 1, "attack", "BEGIN") > 0);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sort_mode_prefers_its_own),
        cmocka_unit_test(ties_go_to_the_lower_id),
        cmocka_unit_test(random_choice_is_even_over_seeds),
        cmocka_unit_test(radius_angle_and_obstacles_limit_the_view),
        cmocka_unit_test(a_chase_runs_from_enter_to_exit_and_the_next_scan_follows_the_loss),
        cmocka_unit_test(a_target_is_lost_beyond_one_and_a_half_radii),
        cmocka_unit_test(a_chaser_switches_to_a_better_target),
        cmocka_unit_test(the_chase_has_its_own_speed),
        cmocka_unit_test(a_reach_of_zero_still_catches_one_who_flees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
