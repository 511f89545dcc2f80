/* Statuses: their times, their stacks and each of their modifiers. */
#include "tests/core/support/gameplay.h"

#include <stdio.h>

/* Agent 1 strikes agent 2 for 10 in ticks 8, 28, 48 and so on. */
static Battle sparring(const char *status) {
    return battle_start(
        "{'statuses': {'s': {%s}}, 'archetypes': {'post': {'health': {'max': 1000}, 'defence': {'armor': 2}, " PASSIVE
        "}, 'default': {'damage': {'amount': 12}}},"
        "'spawns': [{'at': [10, 10]}, {'archetype': 'post', 'team': 1, 'at': [12, 10]}]}",
        status);
}

static double loss_in_four_seconds(const char *status, int32_t bearer, int stacks) {
    Battle battle = sparring(status);
    while (stacks-- > 0) put_on(&battle, bearer, "{'status': 's'}");
    battle_run_to(&battle, 80);
    double loss = 1000 - (double)battle_agent(&battle, 2).health / MUSTER_POINT;
    battle_end(&battle);
    return loss;
}

TEST(each_modifier_changes_a_fight_by_its_factor) {
    assert_near(loss_in_four_seconds("'speed': 3", 1, 1), 4 * 10, 0);
    assert_near(loss_in_four_seconds("'damage': 1.1", 1, 1), 4 * (13.2 - 2), 1e-9);
    assert_near(loss_in_four_seconds("'damage': 2, 'maxStacks': 2", 1, 3), 4 * (48 - 2), 0);
    assert_near(loss_in_four_seconds("'attackSpeed': 2", 1, 1), 8 * 10, 0);
    assert_near(loss_in_four_seconds("'attackSpeed': 0", 1, 1), 0, 0);
    assert_near(loss_in_four_seconds("'damageTaken': 0.5", 2, 1), 4 * 5, 0);
    assert_near(loss_in_four_seconds("'armor': 3, 'maxStacks': 5", 2, 2), 4 * 4, 0);
    assert_near(loss_in_four_seconds("'stun': true, 'duration': 2.5", 1, 1), 2 * 10, 0);
}

TEST(a_status_has_its_effects_at_each_interval_and_for_each_stack) {
    Battle battle = battle_start("{'statuses': {'s': {'duration': 2, 'interval': 0.5, 'maxStacks': 2, 'effects': "
                                 "[{'damage': {'amount': 3}}]}}, 'spawns': [{}]}");
    put_on(&battle, 1, "{'status': 's'}");
    battle_run_to(&battle, 24);
    assert_health(&battle, 1, 94);
    put_on(&battle, 1, "{'status': 's'}");
    battle_run_to(&battle, 100);
    assert_string_equal(battle_story(&battle, 1, "status"), "1:ENTER 65:EXIT");
    assert_health(&battle, 1, 94 - 4 * 6);
    battle_end(&battle);
}

TEST(a_status_exits_on_a_cleanse_a_death_or_a_despawn_and_its_fx_end_with_it) {
    Battle battle = battle_start(
        "{'statuses': {'s': {'duration': -1, 'fx': [{'attached': true, 'lifeSpan': -1}]}}, 'spawns': [{'count': 3}]}");
    battle_apply(&battle, MUSTER_COMMAND_APPLY, "{'select': {}, 'effects': [{'status': 's'}]}");
    run_for(&battle, 200);
    assert_int_equal(muster_world_summary(battle.world).networked_fx_hosts.active, 3);
    put_on(&battle, 1, "{'cleanse': 's'}");
    put_on(&battle, 2, "{'damage': {'amount': 100}}");
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [3]}");
    run_for(&battle, 1);
    for (int32_t id = 1; id <= 3; id++) assert_string_equal(battle_story(&battle, id, "status"), "1:ENTER 201:EXIT");
    assert_int_equal(muster_world_summary(battle.world).networked_fx_hosts.active, 0);
    battle_end(&battle);
}

TEST(a_walker_is_hastened_stunned_and_frightened_and_then_goes_on) {
    Battle battle = battle_start("{'statuses': {'haste': {'speed': 1.5, 'duration': 1}, 'stun': {'stun': true, "
                                 "'duration': 1}, 'fear': {'flee': true, 'duration': 1}},"
                                 "'archetypes': {'default': {'move': {'acceleration': 1e6}}}, 'spawns': [{'at': [10, "
                                 "50], 'order': {'type': 'MOVE_TO', 'to': [60, 50]}}]}");
    static const struct {
        const char *body;
        double metres;
    } steps[] = {{"{'status': 'haste'}", 9}, {"{'status': 'stun'}", 0}, {"{'status': 'fear'}", -6}};
    for (size_t i = 0; i < MUSTER_COUNT_OF(steps); i++) {
        put_on(&battle, 1, steps[i].body);
        run_for(&battle, 1);
        double from = battle_agent(&battle, 1).position[0];
        run_for(&battle, 20);
        assert_near(battle_agent(&battle, 1).position[0] - from, steps[i].metres, 0.01);
    }
    run_for(&battle, 200);
    assert_near(distance_to(battle_agent(&battle, 1), 60, 50), 0, 1);
    battle_end(&battle);
}

TEST(sight_widens_a_trace) {
    Battle battle =
        battle_start("{'statuses': {'s': {'sight': 2}}, 'spawns': [{'at': [10, 10]}, {'team': 1, 'at': [28, 10]}]}");
    run_for(&battle, 20);
    assert_int_equal(battle_agent(&battle, 1).target_id, MUSTER_NOBODY);
    put_on(&battle, 1, "{'status': 's'}");
    run_for(&battle, 12);
    assert_int_equal(battle_agent(&battle, 1).target_id, 2);
    battle_end(&battle);
}

TEST(a_ninth_status_takes_the_place_of_the_one_that_would_end_first) {
    Battle battle = battle_start("{'statuses': {'a': {}, 'b': {}, 'c': {'duration': 1}, 'd': {}, 'e': {}, 'f': {}, "
                                 "'g': {}, 'h': {}, 'i': {}}, 'spawns': [{}]}");
    for (int name = 'a'; name <= 'i'; name++) {
        char effect[32];
        (void)snprintf(effect, sizeof effect, "{'status': '%c'}", name);
        put_on(&battle, 1, effect);
    }
    run_for(&battle, 1);
    assert_json(battle_event(&battle, 1, "status", 8), "{'state': 'EXIT', 'name': 'c'}");
    assert_int_equal(battle_agent(&battle, 1).status_count, MUSTER_MAX_STATUSES_HELD);
    battle_end(&battle);
}

TEST(a_status_that_feeds_itself_gains_one_stack_a_tick) {
    Battle battle = battle_start(
        "{'statuses': {'s': {'interval': 0, 'maxStacks': 1000, 'effects': [{'status': 's'}]}}, 'spawns': [{}]}");
    put_on(&battle, 1, "{'status': 's'}");
    run_for(&battle, 50);
    assert_int_equal(battle_agent(&battle, 1).statuses[0].stacks, 50);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_modifier_changes_a_fight_by_its_factor),
        cmocka_unit_test(a_status_has_its_effects_at_each_interval_and_for_each_stack),
        cmocka_unit_test(a_status_exits_on_a_cleanse_a_death_or_a_despawn_and_its_fx_end_with_it),
        cmocka_unit_test(a_walker_is_hastened_stunned_and_frightened_and_then_goes_on),
        cmocka_unit_test(sight_widens_a_trace),
        cmocka_unit_test(a_ninth_status_takes_the_place_of_the_one_that_would_end_first),
        cmocka_unit_test(a_status_that_feeds_itself_gains_one_stack_a_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
