/* Formations, and spawns that are refused. */
#include "tests/core/support/crowd.h"

TEST(a_grid_is_centred_with_its_columns_along_x) {
    Battle battle =
        battle_start("{'spawns': [{'count': 6, 'at': [50, 40], 'columns': 3, 'spacing': 2, 'facing': -30}]}");
    assert_near(distance_to(battle_agent(&battle, 1), 48, 39), 0, 0);
    assert_near(distance_to(battle_agent(&battle, 3), 52, 39), 0, 0);
    assert_near(distance_to(battle_agent(&battle, 5), 50, 41), 0, 0);
    assert_near(battle_agent(&battle, 1).facing, 330, 0);
    battle_end(&battle);
}

TEST(a_circle_is_a_disc_with_its_spacing) {
    Battle battle = battle_start("{'spawns': [{'count': 300, 'formation': 'CIRCLE', 'spacing': 1}]}");
    assert_near(deepest_overlap(&battle), 0, 1e-4);
    assert_near(farthest_from(&battle, 100, 100), 10, 1e-4);
    battle_end(&battle);
}

TEST(a_scatter_keeps_to_its_area_and_out_of_terrain) {
    Battle battle = battle_start("{'pits': [{'circle': [25, 65, 2]}], 'obstacles': [{'circle': [15, 75, 3]}], "
                                 "'spawns': [{'count': 500, 'area': [10, 60, 30, 80]}]}");
    for (int32_t id = 1; id <= 500; id++) {
        MusterAgent agent = battle_agent(&battle, id);
        assert_near(agent.position[0], 20, 10);
        assert_near(agent.position[1], 70, 10);
        assert_true(distance_to(agent, 25, 65) > 2 && distance_to(agent, 15, 75) > 3.49);
    }
    battle_end(&battle);
}

TEST(a_place_in_an_obstacle_or_over_the_edge_is_moved_and_counted) {
    Battle battle = battle_start("{'obstacles': [{'rect': [40, 0, 60, 30]}]}");
    MusterResults results =
        battle_apply(&battle, MUSTER_COMMAND_SPAWN,
                     "{'spawns': [{'positions': [[43, 1], [9, 9]]}, {'count': 9, 'at': [200, 200]}]}");
    assert_int_equal(results.items[0].moved, 1);
    assert_int_equal(results.items[1].moved, 9);
    assert_near(distance_to(battle_agent(&battle, 1), 39.5, 1), 0, 1e-4);
    assert_near(distance_to(battle_agent(&battle, 7), 198.5, 198.5), 0, 1e-4);
    battle_end(&battle);
}

TEST(a_bad_spawn_names_its_field_and_changes_nothing) {
    static const struct {
        const char *body, *field;
        MusterStatus status;
    } cases[] = {
        {"{'spawns': [{}, {'archetype': 'ghost'}]}", "spawns[1].archetype", MUSTER_INVALID_ARGUMENT},
        {"{'spawns': [{'everyTicks': 5}, {'positions': [[1, 1], [1, -1]]}]}", "spawns[1].positions[1]",
         MUSTER_INVALID_ARGUMENT},
        {"{'spawns': [{'at': [201, 1]}]}", "spawns[0].at", MUSTER_INVALID_ARGUMENT},
        {"{'spawns': [{'area': [0, 0, 9, 900]}]}", "spawns[0].area", MUSTER_INVALID_ARGUMENT},
        {"{'spawns': [{'order': {'type': 'MOVE_TO', 'to': [0, 900]}}]}", "spawns[0].order.to", MUSTER_INVALID_ARGUMENT},
        {"{'spawns': [{'atTick': 2}]}", "spawns[0].atTick", MUSTER_INVALID_ARGUMENT},
        {"{'spawns': [{'count': 2000000000}]}", "spawns[0].count", MUSTER_LIMIT_EXCEEDED},
        {"{'spawns': [{'count': 60000}, {'count': 60000}]}", "spawns[1].count", MUSTER_LIMIT_EXCEEDED},
        {"{'spawns': [{'count': 90000, 'spacing': 0}]}", "spawns[0].count", MUSTER_LIMIT_EXCEEDED},
    };
    Battle battle = battle_start("{'maxAgents': 100000}");
    battle_run_to(&battle, 3);
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        MusterError error = battle_refuse(&battle, MUSTER_COMMAND_SPAWN, cases[i].body);
        assert_string_equal(error.field, cases[i].field);
        assert_int_equal(error.status, cases[i].status);
    }
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_centred_with_its_columns_along_x),
        cmocka_unit_test(a_circle_is_a_disc_with_its_spacing),
        cmocka_unit_test(a_scatter_keeps_to_its_area_and_out_of_terrain),
        cmocka_unit_test(a_place_in_an_obstacle_or_over_the_edge_is_moved_and_counted),
        cmocka_unit_test(a_bad_spawn_names_its_field_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
