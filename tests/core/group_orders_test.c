/* Queued orders and formations. */
#include "tests/core/support/crowd.h"

static int32_t count_arrivals(const Battle *battle, int32_t id) {
    int32_t count = 0;
    for (int32_t i = 0; battle_event(battle, id, "move", i); i++)
        count +=
            strcmp(json_string_value(json_object_get(battle_event(battle, id, "move", i), "state")), "ARRIVED") == 0;
    return count;
}

TEST(waypoints_are_walked_in_turn_without_a_stop) {
    Battle battle = battle_start("{'spawns': [{'at': [10, 10]}]}");
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [40, 10], 'queue': true");
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [70, 10], 'queue': true");
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [70, 40], 'queue': true");
    battle_order(&battle, "'agents': [1], 'type': 'HOLD', 'facing': 180, 'queue': true");
    assert_int_equal(battle_agent(&battle, 1).queued_orders, 3);
    for (int32_t tick = 10; tick <= 190; tick++) {
        battle_run_to(&battle, tick);
        assert_near(battle_agent(&battle, 1).velocity[0], 6, 1e-3);
    }
    battle_run_to(&battle, 400);
    MusterAgent agent = battle_agent(&battle, 1);
    assert_int_equal(count_arrivals(&battle, 1), 3);
    assert_near(distance_to(agent, 70, 40), 0, 1);
    assert_true(agent.order.type == MUSTER_ORDER_HOLD && agent.queued_orders == 0);
    assert_near(agent.facing, 180, 0.1);
    battle_end(&battle);
}

TEST(a_queued_order_waits_for_a_kill_and_a_plain_one_empties_the_queue) {
    Battle battle = battle_start("{'archetypes': {'post': {" PASSIVE "}}, 'spawns': [{'at': [10, 10]},"
                                 "{'archetype': 'post', 'team': 1, 'positions': [[12, 10], [60, 10]]}]}");
    battle_order(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 2");
    battle_order(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 3, 'queue': true");
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [5, 5], 'queue': true");
    battle_run_to(&battle, 180);
    assert_int_equal(battle_agent(&battle, 1).target_id, 2);
    battle_run_to(&battle, 200);
    assert_int_equal(battle_agent(&battle, 1).target_id, 3);
    battle_order(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 3");
    assert_int_equal(battle_agent(&battle, 1).queued_orders, 0);
    battle_end(&battle);
}

TEST(a_queue_has_a_limit_and_is_freed_with_its_agent) {
    Battle battle = battle_start("{'spawns': [{'count': 2}]}");
    size_t bytes = 0;
    for (int32_t id = 1; id <= 2; id++) {
        for (int32_t i = 0; i <= MUSTER_MAX_QUEUED_ORDERS; i++)
            assert_int_equal(
                battle_order(&battle, "'agents': [%d], 'type': 'MOVE_TO', 'to': [%d, 5], 'queue': true", id, i).count,
                1);
        MusterResult result = battle_order(&battle, "'agents': [%d], 'type': 'STOP', 'queue': true", id);
        assert_int_equal(result.rejected[0].reason, MUSTER_REJECT_QUEUE_FULL);
        battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [%d]}", id);
        battle_run_to(&battle, id);
        MusterSnapshot snapshot;
        assert_true(muster_world_save(battle.world, MUSTER_SNAPSHOT_LOCKSTEP, &snapshot, &(MusterError){0}));
        assert_true(id == 1 || snapshot.size < bytes + 500);
        bytes = snapshot.size;
        free(snapshot.bytes);
    }
    battle_end(&battle);
}

static void assert_crowd_passes_waypoints(const char *keeps_formation) {
    Battle battle = battle_start("{'spawns': [{'count': 100, 'at': [20, 20]}]}");
    static const char *const waypoints[] = {"[80, 20]", "[80, 80]", "[20, 80]"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(waypoints); i++)
        battle_order(&battle, "'team': 0, 'type': 'MOVE_TO', 'to': %s, 'queue': true, 'keepFormation': %s",
                     waypoints[i], keeps_formation);
    battle_run_to(&battle, 900);
    for (int32_t id = 1; id <= 100; id++) assert_true(count_arrivals(&battle, id) >= 3);
    assert_near(farthest_from(&battle, 20, 80), 0, 10.5);
    battle_end(&battle);
}

TEST(a_crowd_passes_its_waypoints_as_one) {
    assert_crowd_passes_waypoints("true");
    assert_crowd_passes_waypoints("false");
}

/* Counts the agents in each rank of a formation that faces north from [100, 100], from the front. */
static void assert_ranks(int32_t count, const char *options, double spacing, const char *expected) {
    Battle battle =
        battle_start("{'archetypes': {'default': {'move': {'acceptanceRadius': 0.1}}}, 'spawns': [{'count': %d,"
                     "'at': [100, 40], 'order': {'type': 'MOVE_TO', 'to': [100, 100], %s}}]}",
                     count, options);
    battle_skip_to(&battle, 500, 0);
    double front = 0, mean[2] = {0};
    char ranks[32] = {0};
    for (int32_t id = 1; id <= count; id++) front = fmax(front, battle_agent(&battle, id).position[1]);
    for (int32_t id = 1; id <= count; id++) {
        MusterAgent agent = battle_agent(&battle, id);
        char *rank = &ranks[lround((front - agent.position[1]) / spacing)];
        *rank = (char)(*rank ? *rank + 1 : '1');
        for (int axis = 0; axis < 2; axis++) mean[axis] += agent.position[axis] / (double)count;
        assert_near(agent.facing, 90, 1);
    }
    assert_string_equal(ranks, expected);
    assert_near(hypot(mean[0] - 100, mean[1] - 100), 0, 0.2);
    battle_end(&battle);
}

TEST(formations_have_their_shapes) {
    assert_ranks(9, "'formation': 'LINE'", 1.5, "9");
    assert_ranks(14, "'formation': 'LINE', 'columns': 6, 'spacing': 2, 'facing': 90", 2, "662");
    assert_ranks(6, "'formation': 'COLUMN', 'facing': 90", 1.5, "111111");
    assert_ranks(12, "'formation': 'COLUMN', 'columns': 3", 1.5, "3333");
    assert_ranks(12, "'formation': 'WEDGE', 'facing': 90", 1.5, "12342");
    assert_ranks(12, "'formation': 'WEDGE', 'columns': 3, 'facing': 90", 1.5, "12333");
}

TEST(a_line_that_turns_about_keeps_its_places) {
    Battle battle = battle_start("{'spawns': [{'count': 8, 'columns': 1, 'at': [50, 50]}]}");
    battle_order(&battle, "'team': 0, 'type': 'MOVE_TO', 'to': [30, 50], 'facing': 180, 'formation': 'LINE'");
    battle_skip_to(&battle, 200, 0);
    for (int32_t id = 1; id <= 8; id++) assert_near(battle_agent(&battle, id).position[1], 50 + 1.5 * (id - 4.5), 0.01);
    battle_end(&battle);
}

TEST(the_first_rules_refuse_the_new_orders) {
    Battle battle = battle_start("{'rules': 1, 'spawns': [{'count': 2}]}");
    static const char *const orders[][2] = {
        {"{'orders': [{'team': 0, 'type': 'STEER', 'direction': [1, 0]}]}", "orders[0].type"},
        {"{'orders': [{'team': 0, 'type': 'STOP', 'queue': true}]}", "orders[0].queue"},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(orders); i++) {
        MusterError error = battle_refuse(&battle, MUSTER_COMMAND_ORDER, orders[i][0]);
        assert_string_equal(error.field, orders[i][1]);
        assert_non_null(strstr(error.message, "needs rules 2"));
    }
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waypoints_are_walked_in_turn_without_a_stop),
        cmocka_unit_test(a_queued_order_waits_for_a_kill_and_a_plain_one_empties_the_queue),
        cmocka_unit_test(a_queue_has_a_limit_and_is_freed_with_its_agent),
        cmocka_unit_test(a_crowd_passes_its_waypoints_as_one),
        cmocka_unit_test(formations_have_their_shapes),
        cmocka_unit_test(a_line_that_turns_about_keeps_its_places),
        cmocka_unit_test(the_first_rules_refuse_the_new_orders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
