/* FOLLOW, STEER and ATTACK_GROUND. */
#include "tests/core/support/crowd.h"

static double gap_between(const Battle *battle, int32_t id, int32_t other_id) {
    MusterAgent other = battle_agent(battle, other_id);
    return distance_to(battle_agent(battle, id), other.position[0], other.position[1]);
}

TEST(a_follower_keeps_pace_round_a_wall_and_stops_when_its_leader_is_gone) {
    Battle battle = battle_start(
        "{'archetypes': {'cart': {'move': {'speed': 2}}}, 'obstacles': [{'rect': [40, 0, 42, 30]}], 'spawns': ["
        "{'archetype': 'cart', 'at': [20, 20], 'order': {'type': 'MOVE_TO', 'to': [60, 20]}},"
        "{'at': [5, 20], 'order': {'type': 'FOLLOW', 'targetId': 1}}]}");
    for (int32_t tick = 100; tick <= 600; tick += 10) {
        battle_run_to(&battle, tick);
        assert_near(gap_between(&battle, 2, 1), 3, 1.9);
    }
    assert_json(battle_event(&battle, 2, "animStateChange", 1), "{'newState': 'IDLE'}");
    assert_null(battle_event(&battle, 2, "animStateChange", 2));
    assert_near(distance_to(battle_agent(&battle, 1), 60, 20), 0, 1);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [1]}");
    battle_run_to(&battle, 610);
    assert_int_equal(battle_agent(&battle, 2).order.type, MUSTER_UNSET);
    battle_end(&battle);
}

TEST(an_escort_gathers_round_its_leader_fights_there_and_leaves_with_it) {
    Battle battle = battle_start("{'archetypes': {'post': {'health': {'locked': true}, " PASSIVE
                                 "}, 'leader': {" PASSIVE "}}, 'spawns': ["
                                 "{'archetype': 'leader', 'at': [60, 50]}, {'count': 30, 'at': [20, 50]}]}");
    assert_int_equal(battle_order(&battle, "'team': 0, 'type': 'FOLLOW', 'targetId': 1").rejected[0].reason,
                     MUSTER_REJECT_INVALID_TARGET);
    battle_skip_to(&battle, 400, 0);
    assert_near(farthest_from(&battle, 60, 50), 0, 9);
    assert_int_equal(battle_skip_to(&battle, 500, MUSTER_EVENT_ANIM_STATE_CHANGE), 0);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'archetype': 'post', 'team': 1, 'at': [58, 58]}]}");
    assert_true(battle_skip_to(&battle, 600, MUSTER_EVENT_HIT) > 5);
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [150, 50]");
    battle_skip_to(&battle, 1200, 0);
    for (int32_t id = 2; id <= 31; id++) assert_near(gap_between(&battle, id, 1), 0, 10);
    battle_end(&battle);
}

TEST(under_fog_an_enemy_is_followed_only_while_it_is_seen) {
    Battle battle =
        battle_start("{'fog': true, 'archetypes': {'hare': {'move': {'speed': 12}}}, 'spawns': ["
                     "{'archetype': 'hare', 'team': 1, 'at': [25, 20], 'order': {'type': 'MOVE_TO', 'to': [190, 20]}},"
                     "{'at': [20, 20], 'order': {'type': 'FOLLOW', 'targetId': 1}}]}");
    battle_run_to(&battle, 10);
    assert_int_equal(battle_agent(&battle, 2).order.type, MUSTER_ORDER_FOLLOW);
    battle_run_to(&battle, 200);
    assert_near(battle_agent(&battle, 2).position[0], 26, 3);
    battle_end(&battle);
}

TEST(steering_goes_by_the_direction_and_its_length) {
    Battle battle = battle_start("{'archetypes': {'post': {" PASSIVE
                                 "}}, 'spawns': [{'at': [50, 50]}, {'archetype': 'post', 'team': 1, 'at': [52, 55]}]}");
    battle_order(&battle, "'agents': [1], 'type': 'STEER', 'direction': [0, 0.5]");
    battle_run_to(&battle, 10);
    assert_near(battle_agent(&battle, 1).velocity[1], 3, 1e-3);
    assert_near(battle_agent(&battle, 1).order.direction[1], 0.5, 1e-3);
    battle_order(&battle, "'agents': [1], 'type': 'STEER', 'direction': 90");
    battle_run_to(&battle, 20);
    assert_near(battle_agent(&battle, 1).velocity[1], 6, 1e-3);
    assert_null(battle_event(&battle, 1, "attack", 0));
    battle_order(&battle, "'agents': [1], 'type': 'STEER', 'direction': [0, 0]");
    battle_run_to(&battle, 60);
    assert_near(distance_to(battle_agent(&battle, 1), 50, 55), 0, 1);
    assert_non_null(battle_event(&battle, 2, "hit", 0));
    battle_end(&battle);
}

static void assert_ground_is_struck(const char *weapon) {
    Battle battle =
        battle_start("{'archetypes': {'post': {" PASSIVE "}, 'gun': {'damage': {'radius': 3}, %s}}, 'spawns': ["
                     "{'archetype': 'gun', 'at': [10, 50], 'order': {'type': 'ATTACK_GROUND', 'to': [60, 50]}},"
                     "{'archetype': 'post', 'team': 1, 'positions': [[60, 52], [66, 50], [40, 52]]}]}",
                     weapon);
    battle_run_to(&battle, 600);
    assert_non_null(battle_event(&battle, 2, "death", 0));
    assert_null(battle_event(&battle, 3, "hit", 0));
    assert_null(battle_event(&battle, 4, "hit", 0));
    assert_json(battle_event(&battle, 1, "attack", 90), "{'attackTargetId': -1}");
    battle_end(&battle);
}

TEST(an_attack_on_ground_that_cannot_be_reached_ends) {
    Battle battle = battle_start("{'size': [40, 20], 'obstacles': [{'rect': [19, 0, 21, 20]}],"
                                 "'spawns': [{'at': [10, 10], 'order': {'type': 'ATTACK_GROUND', 'to': [30, 10]}}]}");
    battle_run_to(&battle, 200);
    assert_json(battle_event(&battle, 1, "move", 1), "{'state': 'ARRIVED', 'blocked': true}");
    assert_int_equal(battle_agent(&battle, 1).order.type, MUSTER_UNSET);
    battle_end(&battle);
}

TEST(an_attack_on_the_ground_walks_into_range_and_goes_on_striking_there) {
    assert_ground_is_struck("'attack': {}");
    assert_ground_is_struck("'attack': {'mode': 'PROJECTILE', 'range': 20}");
    assert_ground_is_struck("'attack': {'mode': 'PROJECTILE', 'range': 20}, 'projectile': {'motion': 'BALLISTIC'}");
}

TEST(one_that_was_walled_in_sets_out_again_after_a_fight) {
    Battle battle = battle_start(
        "{'size': [60, 2], 'archetypes': {'tower': {'move': {'speed': 0}, 'collider': {'radius': 1}, " PASSIVE "}},"
        "'spawns': [{'at': [5, 1], 'order': {'type': 'MOVE_TO', 'to': [50, 1]}}, {'archetype': 'tower', 'team': 1, "
        "'at': [20, 1]}]}");
    battle_run_to(&battle, 600);
    assert_json(battle_event(&battle, 1, "move", 1), "{'blocked': true}");
    assert_near(distance_to(battle_agent(&battle, 1), 50, 1), 0, 1);
    battle_end(&battle);
}

TEST(a_goal_in_the_depth_of_a_wall_is_blocked) {
    Battle battle = battle_start("{'obstacles': [{'rect': [40, 0, 80, 100]}], 'spawns': [{'at': [5, 50], 'order': "
                                 "{'type': 'MOVE_TO', 'to': [50, 50]}}]}");
    battle_run_to(&battle, 300);
    assert_json(battle_event(&battle, 1, "move", 1), "{'state': 'ARRIVED', 'blocked': true}");
    battle_end(&battle);
}

TEST(one_that_is_steered_against_a_wall_or_the_edge_has_no_velocity) {
    Battle battle = battle_start("{'size': [40, 20], 'obstacles': [{'rect': [20, 0, 22, 20]}], 'spawns': ["
                                 "{'positions': [[15, 10], [35, 10]], 'order': {'type': 'STEER', 'direction': 0}}]}");
    battle_run_to(&battle, 60);
    for (int32_t id = 1; id <= 2; id++) assert_near(battle_agent(&battle, id).velocity[0], 0, 0.01);
    battle_end(&battle);
}

TEST(a_queued_hold_keeps_the_facing_of_the_walk_before_it) {
    Battle battle =
        battle_start("{'spawns': [{'at': [10, 10], 'order': {'type': 'MOVE_TO', 'to': [30, 10], 'facing': 90}}]}");
    battle_order(&battle, "'agents': [1], 'type': 'HOLD', 'queue': true");
    battle_run_to(&battle, 120);
    assert_int_equal(battle_agent(&battle, 1).order.type, MUSTER_ORDER_HOLD);
    assert_near(battle_agent(&battle, 1).facing, 90, 0.1);
    battle_end(&battle);
}

TEST(repeating_an_attack_that_is_in_vain_does_not_keep_an_agent_from_fighting) {
    Battle battle = battle_start("{'size': [60, 20], 'obstacles': [{'rect': [40, 0, 42, 20]}], 'archetypes': {'post': {"
                                 "'health': {'max': 1000}, " PASSIVE "}}, 'spawns': [{'at': [30, 10]},"
                                 "{'archetype': 'post', 'team': 1, 'positions': [[47, 10], [38, 12]]}]}");
    for (int32_t tick = 1; tick <= 300; tick++) {
        battle_order(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 2");
        battle_run_to(&battle, tick);
    }
    assert_true(battle_agent(&battle, 3).health <= 900 * (int64_t)MUSTER_POINT);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_follower_keeps_pace_round_a_wall_and_stops_when_its_leader_is_gone),
        cmocka_unit_test(an_escort_gathers_round_its_leader_fights_there_and_leaves_with_it),
        cmocka_unit_test(under_fog_an_enemy_is_followed_only_while_it_is_seen),
        cmocka_unit_test(steering_goes_by_the_direction_and_its_length),
        cmocka_unit_test(an_attack_on_ground_that_cannot_be_reached_ends),
        cmocka_unit_test(an_attack_on_the_ground_walks_into_range_and_goes_on_striking_there),
        cmocka_unit_test(one_that_was_walled_in_sets_out_again_after_a_fight),
        cmocka_unit_test(a_goal_in_the_depth_of_a_wall_is_blocked),
        cmocka_unit_test(one_that_is_steered_against_a_wall_or_the_edge_has_no_velocity),
        cmocka_unit_test(a_queued_hold_keeps_the_facing_of_the_walk_before_it),
        cmocka_unit_test(repeating_an_attack_that_is_in_vain_does_not_keep_an_agent_from_fighting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
