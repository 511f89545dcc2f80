/* Tests of pathfinding around obstacles and pits. */
#include "tests/core/support/crowd.h"

/* One agent is sent from [20, 50] to [80, 50]. Returns the tick at which it arrives, near the given place. */
static int32_t walk(const char *terrain, double radius, double x, double y) {
    Battle battle = battle_start("{'size': [100, 100], %s, 'archetypes': {'default': {'collider': {'radius': %g}}},"
                                 "'spawns': [{'at': [20, 50], 'order': {'type': 'MOVE_TO', 'to': [80, 50]}}]}",
                                 terrain, radius);
    battle_run_to(&battle, 1000);
    assert_near(distance_to(battle_agent(&battle, 1), x, y), 0, 1.05);
    assert_true(battle_agent(&battle, 1).alive);
    assert_null(battle_event(&battle, 1, "move", 2));
    int32_t tick = battle_tick_of(&battle, 1, "move", "ARRIVED");
    battle_end(&battle);
    return tick;
}

TEST(the_way_around_is_close_to_the_shortest) {
    /* At 0.3 m a tick: 86.1 m round the wall's end, and 67.7 m round the circle. */
    assert_in_range(walk("'obstacles': [{'rect': [49, 0, 51, 80]}]", 0.5, 80, 50), 280, 300);
    assert_in_range(walk("'pits': [{'rect': [49, 0, 51, 80]}]", 0.5, 80, 50), 280, 300);
    assert_in_range(walk("'obstacles': [{'circle': [50, 50, 15]}]", 0.5, 80, 50), 220, 235);
}

TEST(each_takes_the_nearest_gap_that_it_fits) {
    const char *gaps =
        "'obstacles': [{'rect': [48, 0, 52, 55]}, {'rect': [48, 56, 52, 80]}, {'rect': [48, 86, 52, 100]}]";
    assert_in_range(walk(gaps, 0.5, 80, 50), 195, 225);
    assert_in_range(walk(gaps, 0.55, 80, 50), 280, 310);
    assert_in_range(walk(gaps, 2.5, 80, 50), 290, 330);
    assert_true(walk(gaps, 4, 44, 50) > 0);
}

TEST(an_unreachable_goal_ends_at_the_nearest_reachable_point) {
    const char *goal_walled_in = "'obstacles': [{'rect': [70, 40, 71, 60]}, {'rect': [84, 40, 85, 60]}, {'rect': [70, "
                                 "40, 85, 41]}, {'rect': [70, 59, 85, 60]}]";
    const char *walker_walled_in = "'obstacles': [{'rect': [10, 55, 31, 56]}, {'rect': [10, 44, 31, 45]}, {'rect': "
                                   "[10, 44, 11, 56]}, {'rect': [30, 44, 31, 56]}]";
    assert_true(walk(goal_walled_in, 0.5, 85.5, 50) > 0);
    assert_true(walk(walker_walled_in, 0.5, 29.5, 50) > 0);
    assert_true(walk("'pits': [{'rect': [60, 0, 65, 100]}]", 0.5, 59.5, 50) > 0);
    assert_true(walk("'obstacles': [{'circle': [80, 52, 6]}]", 0.5, 80, 45.5) > 0);
    assert_true(walk("'obstacles': [{'rect': [70, 0, 100, 100]}]", 0.5, 69.5, 50) > 0);
}

TEST(a_chaser_goes_round_a_wall) {
    Battle battle = battle_start("{'obstacles': [{'rect': [49, 30, 51, 70]}], 'archetypes': {'post': {" PASSIVE
                                 "}, 'default': {'trace': {'radius': 30}}},"
                                 "'spawns': [{'at': [45, 50]}, {'archetype': 'post', 'team': 1, 'at': [55, 50]}]}");
    battle_run_to(&battle, 170);
    assert_in_range(battle_tick_of(&battle, 2, "hit", NULL), 130, 170);
    battle_end(&battle);
}

TEST(a_chaser_who_cannot_get_there_comes_as_near_as_it_can_and_strikes_across) {
    Battle battle = battle_start("{'pits': [{'rect': [60, 0, 63, 200]}], 'obstacles': [{'rect': [49, 40, 51, 60]}], "
                                 "'archetypes': {'post': {" PASSIVE "},"
                                 "'default': {'trace': {'radius': 30}, 'attack': {'range': 4}}}, 'spawns': [{'at': "
                                 "[45, 50]}, {'archetype': 'post', 'team': 1, 'at': [64, 50]}]}");
    battle_run_to(&battle, 200);
    assert_in_range(battle_tick_of(&battle, 2, "hit", NULL), 70, 140);
    assert_true(battle_agent(&battle, 1).alive);
    battle_end(&battle);
}

TEST(a_crowd_squeezes_through_a_gap_and_comes_to_rest) {
    Battle battle = battle_start(
        "{'size': [200, 100], 'obstacles': [{'rect': [100, 0, 100.1, 48]}, {'rect': [100, 52, 100.1, 100]}],"
        "'spawns': [{'count': 1000, 'at': [60, 50], 'order': {'type': 'MOVE_TO', 'to': [160, 50], 'keepFormation': "
        "false}}]}");
    run_to_rest(&battle, 4000);
    assert_near(farthest_from(&battle, 160, 50), 0, 35);
    assert_near(deepest_overlap(&battle), 0, 0.05);
    battle_end(&battle);
}

TEST(a_crowd_crosses_a_bridge_without_loss_but_one_who_stands_is_pushed_off) {
    Battle battle =
        battle_start("{'size': [200, 100], 'pits': [{'rect': [90, 0, 110, 47]}, {'rect': [90, 53, 110, 100]}],"
                     "'spawns': [{'count': 500, 'at': [60, 50], 'order': {'type': 'MOVE_TO', 'to': [160, 50], "
                     "'keepFormation': false}}]}");
    run_to_rest(&battle, 2500);
    assert_int_equal(muster_world_summary(battle.world).living_count, 500);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'positions': [[89.9, 10], [89.6, 10]]}]}");
    battle_run_to(&battle, muster_world_tick(battle.world) + 100);
    assert_json(battle_event(&battle, 501, "death", 0), "{'state': 'KILL_Z', 'instigatorId': -1}");
    assert_true(battle_agent(&battle, 502).alive);
    battle_end(&battle);
}

TEST(a_thousand_goals_on_the_largest_field_take_little_memory) {
    Battle battle = battle_start(
        "{'size': [16384, 16384], 'obstacles': [{'rect': [8000, 0, 8010, 16000]}, {'circle': [12000, 9000, 900]}],"
        "'spawns': [{'count': 1000, 'area': [0, 0, 7000, 16000]}]}");
    for (int32_t id = 1; id <= 1000; id++)
        battle_order(&battle, "'agents': [%d], 'type': 'MOVE_TO', 'to': [%d, %d]", id, 9000 + id * 7, id * 16);
    battle_skip_to(&battle, 100, 0);
    assert_in_range(muster_world_summary(battle.world).memory_bytes, 0, 2 << 20);
    for (int32_t id = 1; id <= 1000; id++) assert_true(battle_agent(&battle, id).velocity[1] > 0);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_around_is_close_to_the_shortest),
        cmocka_unit_test(each_takes_the_nearest_gap_that_it_fits),
        cmocka_unit_test(an_unreachable_goal_ends_at_the_nearest_reachable_point),
        cmocka_unit_test(a_chaser_goes_round_a_wall),
        cmocka_unit_test(a_chaser_who_cannot_get_there_comes_as_near_as_it_can_and_strikes_across),
        cmocka_unit_test(a_crowd_squeezes_through_a_gap_and_comes_to_rest),
        cmocka_unit_test(a_crowd_crosses_a_bridge_without_loss_but_one_who_stands_is_pushed_off),
        cmocka_unit_test(a_thousand_goals_on_the_largest_field_take_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
