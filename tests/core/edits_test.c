/* Edits of the terrain, and what agents make of them. */
#include "tests/core/support/battle.h"

#define EDIT MUSTER_COMMAND_EDIT_TERRAIN
#define WALKER "'spawns': [{'at': [5, 10], 'order': {'type': 'MOVE_TO', 'to': [55, 10]}}]"

static int32_t obstacle_count(const Battle *battle) {
    MusterTerrain terrain;
    assert_true(muster_world_terrain(battle->world, &terrain));
    int32_t count = terrain.obstacles.count;
    muster_value_free(&muster_terrain_schema, &terrain);
    return count;
}

TEST(a_walker_goes_round_a_new_wall_and_through_a_new_door) {
    Battle battle = battle_start("{'size': [60, 60], " WALKER "}");
    battle_run_to(&battle, 10);
    battle_apply(&battle, EDIT, "{'add': {'obstacles': [{'name': 'wall', 'rect': [30, 0, 31, 50]}]}}");
    battle_run_to(&battle, 14);
    assert_true(battle_agent(&battle, 1).velocity[1] > 3);
    battle_apply(&battle, EDIT, "{'remove': {'obstacles': [{'name': 'wall'}]}}");
    battle_run_to(&battle, 185);
    assert_near(distance_to(battle_agent(&battle, 1), 55, 10), 0, 1);
    battle_end(&battle);
}

TEST(one_event_reports_the_edits_since_the_last_tick) {
    Battle battle = battle_start("{'map': {'rows': ['....', '....', '....']}}");
    battle_apply(&battle, EDIT, "{'cells': [{'column': 1, 'row': 0, 'rows': ['#']}]}");
    assert_int_equal(battle_apply(&battle, EDIT, "{'add': {'pits': [{'circle': [4, 1, 0.5]}]}}").items[0].count, 2);
    battle_run_to(&battle, 5);
    assert_json(battle.events, "[{'type': 'terrain', 'tick': 1, 'revision': 2, 'area': [1, 0.5, 4, 3]}]");
    MusterTerrain terrain;
    assert_true(muster_world_terrain(battle.world, &terrain));
    assert_string_equal(terrain.map.rows.items[0], ".#..");
    assert_string_equal(muster_world_scenario(battle.world)->map.rows.items[0], "....");
    muster_value_free(&muster_terrain_schema, &terrain);
    battle_end(&battle);
}

TEST(those_caught_in_an_obstacle_are_moved_out_and_those_over_a_pit_fall) {
    Battle battle = battle_start("{'size': [60, 60], 'spawns': [{'positions': [[12, 30], [50, 50], [5, 5]]}]}");
    battle_run_to(&battle, 5);
    battle_apply(&battle, EDIT,
                 "{'add': {'obstacles': [{'rect': [10, 20, 30, 40]}], 'pits': [{'circle': [50, 50, 3]}]}}");
    battle_run_to(&battle, 100);
    assert_near(distance_to(battle_agent(&battle, 1), 9.5, 30), 0, 0.01);
    assert_json(battle_event(&battle, 2, "death", 0), "{'state': 'KILL_Z'}");
    assert_near(distance_to(battle_agent(&battle, 3), 5, 5), 0, 0);
    battle_end(&battle);
}

TEST(one_who_is_walled_in_says_so_and_goes_on_when_the_wall_opens) {
    Battle battle = battle_start("{'size': [60, 20], 'obstacles': [{'rect': [30, 0, 31, 20]}], " WALKER "}");
    battle_run_to(&battle, 150);
    assert_json(battle_event(&battle, 1, "move", 1), "{'state': 'ARRIVED', 'blocked': true}");
    assert_near(distance_to(battle_agent(&battle, 1), 29.5, 10), 0, 1);
    battle_apply(&battle, EDIT, "{'add': {'pits': [{'circle': [3, 3, 1]}]}}");
    battle_run_to(&battle, 200);
    assert_null(battle_event(&battle, 1, "move", 2));
    battle_apply(&battle, EDIT, "{'remove': {'obstacles': [{'rect': [30, 0, 31, 20]}]}}");
    battle_run_to(&battle, 320);
    assert_null(json_object_get(battle_event(&battle, 1, "move", 3), "blocked"));
    assert_near(distance_to(battle_agent(&battle, 1), 55, 10), 0, 1);
    battle_end(&battle);
}

TEST(a_name_removes_all_that_share_it_and_a_bad_edit_changes_nothing) {
    Battle battle = battle_start("{'map': {'rows': ['....', '....']}, 'obstacles': [{'name': 'a', 'circle': [1, 1, "
                                 "0.2]}, {'circle': [2, 1, 0.2]}]}");
    battle_apply(&battle, EDIT,
                 "{'add': {'obstacles': [{'name': 'a', 'rect': [3, 0, 4, 1]}, {'name': 'b', 'rect': [3, 1, 4, 2]}]}}");
    static const char *const refusals[][3] = {
        {"{'remove': {'obstacles': [{'name': 'a'}, {'name': 'c'}]}}", "remove.obstacles[1]", "matches no obstacle"},
        {"{'remove': {'pits': [{'name': 'a'}]}}", "remove.pits[0]", "matches no pit"},
        {"{'remove': {'obstacles': [{'name': 'a'}]}, 'cells': [{'column': 3, 'row': 0, 'rows': ['##']}]}", "cells[0]",
         "column 4"},
        {"{'cells': [{'column': 0, 'row': 0, 'rows': ['..', '.?']}]}", "cells[0].rows[1]", "column 1"},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(refusals); i++) {
        MusterError error = battle_refuse(&battle, EDIT, refusals[i][0]);
        assert_string_equal(error.field, refusals[i][1]);
        assert_non_null(strstr(error.message, refusals[i][2]));
    }
    battle_apply(&battle, EDIT, "{'remove': {'obstacles': [{'name': 'a'}, {'name': 'a'}]}}");
    assert_int_equal(obstacle_count(&battle), 2);
    battle_end(&battle);
}

TEST(rules_1_refuse_an_edit_and_take_it_once_they_have_moved_on) {
    Battle battle =
        battle_start("{'rules': 1, 'size': [60, 60], 'obstacles': [{'rect': [30, 0, 31, 50]}], " WALKER "}");
    battle_run_to(&battle, 20);
    const char *edit = "{'remove': {'obstacles': [{'rect': [30, 0, 31, 50]}]}}";
    assert_non_null(strstr(battle_refuse(&battle, EDIT, edit).message, "needs rules 2"));
    battle_apply(&battle, MUSTER_COMMAND_SET_RULES, "{'rules': 2}");
    battle_apply(&battle, EDIT, "%s", edit);
    battle_run_to(&battle, 200);
    assert_near(distance_to(battle_agent(&battle, 1), 55, 10), 0, 1);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_goes_round_a_new_wall_and_through_a_new_door),
        cmocka_unit_test(one_event_reports_the_edits_since_the_last_tick),
        cmocka_unit_test(those_caught_in_an_obstacle_are_moved_out_and_those_over_a_pit_fall),
        cmocka_unit_test(one_who_is_walled_in_says_so_and_goes_on_when_the_wall_opens),
        cmocka_unit_test(a_name_removes_all_that_share_it_and_a_bad_edit_changes_nothing),
        cmocka_unit_test(rules_1_refuse_an_edit_and_take_it_once_they_have_moved_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
