/* Orders, and who refuses them. */
#include "tests/core/support/battle.h"

/* Agent 1 at [20, 50], and a weak enemy at [40, 52] who does nothing. */
static Battle field(void) {
    return battle_start("{'archetypes': {'post': {" PASSIVE ", 'health': {'max': 20}}}, 'spawns': ["
                        "{'positions': [[20, 50]]}, {'archetype': 'post', 'team': 1, 'positions': [[40, 52]]}]}");
}

TEST(move_to_ignores_enemies_until_it_arrives) {
    Battle battle = field();
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [46, 50]");
    battle_run_to(&battle, 85);
    assert_string_equal(battle_story(&battle, 1, "move"), "1:MOVING 85:ARRIVED");
    assert_string_equal(battle_story(&battle, 1, "trace"), "85:BEGIN 85:FOUND(2)");
    assert_near(distance_to(battle_agent(&battle, 1), 46, 50), 0.85, 0.15);
    battle_end(&battle);
}

TEST(attack_move_fights_on_the_way_and_goes_on) {
    Battle battle = field();
    battle_order(&battle, "'agents': [1], 'type': 'ATTACK_MOVE', 'to': [70, 50]");
    battle_run_to(&battle, 300);
    assert_in_range(battle_tick_of(&battle, 2, "death", NULL), 60, battle_tick_of(&battle, 1, "move", "ARRIVED"));
    assert_null(battle_event(&battle, 1, "move", 2));
    assert_near(distance_to(battle_agent(&battle, 1), 70, 50), 0, 1);
    battle_end(&battle);
}

TEST(attack_goes_after_a_target_out_of_sight_and_ends_with_it) {
    Battle battle = field();
    battle_order(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 2");
    battle_run_to(&battle, 1);
    assert_string_equal(battle_story(&battle, 1, "trace"), "1:FOUND(2)");
    assert_int_equal(battle_agent(&battle, 1).order.target_id, 2);
    battle_run_to(&battle, 120);
    assert_false(battle_agent(&battle, 2).alive);
    assert_int_equal(battle_agent(&battle, 1).order.type, MUSTER_UNSET);
    battle_end(&battle);
}

TEST(stop_ends_a_walk) {
    Battle battle = field();
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [20, 150]");
    battle_run_to(&battle, 20);
    battle_order(&battle, "'team': 0, 'type': 'STOP'");
    battle_run_to(&battle, 100);
    assert_near(distance_to(battle_agent(&battle, 1), 20, 56), 0, 0.01);
    assert_string_equal(battle_story(&battle, 1, "move"), "1:MOVING");
    battle_end(&battle);
}

TEST(hold_never_walks_and_prefers_who_is_in_reach) {
    Battle battle = battle_start("{'archetypes': {'post': {" PASSIVE
                                 "}, 'default': {'trace': {'sortMode': 'FARTHEST'}}}, 'spawns': ["
                                 "{'positions': [[20, 50]], 'order': {'type': 'HOLD'}},"
                                 "{'archetype': 'post', 'team': 1, 'positions': [[27, 50]]},"
                                 "{'archetype': 'post', 'team': 1, 'positions': [[20, 52]], 'atTick': 30}]}");
    battle_run_to(&battle, 60);
    assert_near(distance_to(battle_agent(&battle, 1), 20, 50), 0, 0);
    assert_string_equal(battle_story(&battle, 2, "hit"), "");
    assert_in_range(battle_tick_of(&battle, 3, "hit", NULL), 37, 50);
    battle_end(&battle);
}

TEST(a_group_keeps_its_formation_on_the_way_and_at_the_goal) {
    Battle battle = battle_start(
        "{'spawns': [{'count': 9, 'at': [20, 20], 'spacing': 3, 'order': {'type': 'MOVE_TO', 'to': [100, 60]}}]}");
    for (int32_t tick = 100; tick <= 400; tick += 100) {
        battle_skip_to(&battle, tick, 0);
        MusterAgent middle = battle_agent(&battle, 5);
        for (int32_t i = 0; i < 9; i++) {
            int32_t right = i % 3 - 1, up = i / 3 - 1;
            assert_near(distance_to(battle_agent(&battle, i + 1), middle.position[0] + 3.0 * right,
                                    middle.position[1] + 3.0 * up),
                        0, 0.01);
        }
    }
    assert_near(distance_to(battle_agent(&battle, 5), 100, 60), 0, 1);
    battle_end(&battle);
}

static void assert_rejected(Battle *battle, const char *order, MusterRejectReason reason) {
    MusterResult result = battle_order(battle, "%s", order);
    assert_int_equal(result.count, 0);
    assert_int_equal(result.rejected_count, 1);
    assert_int_equal(result.rejected[0].reason, reason);
}

TEST(an_order_that_cannot_be_followed_is_rejected_with_its_reason) {
    Battle battle = battle_start("{'archetypes': {'rock': {'move': {'speed': 0}, 'attack': {'enable': false}}, "
                                 "'brief': {'death': {'lifeSpan': 0}}},"
                                 "'spawns': [{'count': 2, 'at': [9, 9]}, {'archetype': 'rock', 'team': 1}, "
                                 "{'archetype': 'brief', 'team': 1, 'at': [50, 9]}]}");
    battle_run_to(&battle, 1);
    assert_rejected(&battle, "'agents': [99], 'type': 'STOP'", MUSTER_REJECT_NOT_FOUND);
    assert_rejected(&battle, "'agents': [4], 'type': 'STOP'", MUSTER_REJECT_DEAD);
    assert_rejected(&battle, "'team': 1, 'type': 'MOVE_TO', 'to': [1, 1]", MUSTER_REJECT_IMMOVABLE);
    assert_rejected(&battle, "'agents': [3], 'type': 'ATTACK', 'targetId': 1", MUSTER_REJECT_CANNOT_ATTACK);
    assert_rejected(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 2", MUSTER_REJECT_FRIENDLY_TARGET);
    assert_rejected(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 4", MUSTER_REJECT_INVALID_TARGET);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [2]}");
    assert_rejected(&battle, "'agents': [2], 'type': 'STOP'", MUSTER_REJECT_DESPAWNING);
    battle_end(&battle);
}

TEST(one_bad_order_refuses_the_whole_command) {
    Battle battle = field();
    MusterError error =
        battle_refuse(&battle, MUSTER_COMMAND_ORDER,
                      "{'orders': [{'team': 0, 'type': 'HOLD'}, {'team': 1, 'type': 'MOVE_TO', 'to': [201, 5]}]}");
    assert_string_equal(error.field, "orders[1].to");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(move_to_ignores_enemies_until_it_arrives),
        cmocka_unit_test(attack_move_fights_on_the_way_and_goes_on),
        cmocka_unit_test(attack_goes_after_a_target_out_of_sight_and_ends_with_it),
        cmocka_unit_test(stop_ends_a_walk),
        cmocka_unit_test(hold_never_walks_and_prefers_who_is_in_reach),
        cmocka_unit_test(a_group_keeps_its_formation_on_the_way_and_at_the_goal),
        cmocka_unit_test(an_order_that_cannot_be_followed_is_rejected_with_its_reason),
        cmocka_unit_test(one_bad_order_refuses_the_whole_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
