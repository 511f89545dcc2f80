/* Large crowds, followed until they rest. */
#include "tests/core/support/crowd.h"

static void assert_crowd_rests(int count, double acceptance_radius, int32_t last_tick) {
    Battle battle = battle_start(
        "{'size': [400, 400], 'archetypes': {'default': {'move': {'acceptanceRadius': %g}}}, 'spawns': [{'count': %d,"
        "'at': [100, 200], 'order': {'type': 'MOVE_TO', 'to': [250, 200], 'keepFormation': false}}]}",
        acceptance_radius, count);
    run_to_rest(&battle, last_tick);
    assert_near(deepest_overlap(&battle), 0, 0.05);
    assert_near(farthest_from(&battle, 250, 200), 0, 2 + 1.3 * sqrt(count));
    battle_end(&battle);
}

TEST(a_crowd_sent_to_one_point_comes_to_rest) {
    assert_crowd_rests(2, 0, 900);
    assert_crowd_rests(7, 0, 1000);
    assert_crowd_rests(200, 1, 1200);
    assert_crowd_rests(3000, 1, 2000);
}

TEST(ten_thousand_on_one_point_spread_out) {
    Battle battle = battle_start("{'size': [400, 400], 'spawns': [{'count': 10000, 'positions': [[200, 200]]}]}");
    battle_skip_to(&battle, 600, 0);
    assert_near(deepest_overlap(&battle), 0, 0.05);
    assert_near(farthest_from(&battle, 200, 200), 70, 20);
    battle_end(&battle);
}

static void assert_maze_is_passed(bool keeps_formation) {
    Battle battle =
        battle_start("{'size': [560, 200], 'obstacles': [{'rect': [180, 0, 182, 160]}, {'rect': [230, 40, 232, 200]},"
                     "{'rect': [280, 0, 282, 160]}, {'rect': [330, 40, 332, 200]}, {'circle': [256, 100, 8]}], "
                     "'spawns': [{'count': 10000,"
                     "'at': [90, 100], 'order': {'type': 'MOVE_TO', 'to': [460, 100], 'keepFormation': %s}}]}",
                     keeps_formation ? "true" : "false");
    run_to_rest(&battle, 12000);
    assert_near(farthest_from(&battle, 460, 100), 0, 125);
    battle_end(&battle);
}

TEST(ten_thousand_pass_a_maze_and_then_raise_no_more_events) {
    assert_maze_is_passed(false);
    assert_maze_is_passed(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_sent_to_one_point_comes_to_rest),
        cmocka_unit_test(ten_thousand_on_one_point_spread_out),
        cmocka_unit_test(ten_thousand_pass_a_maze_and_then_raise_no_more_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
