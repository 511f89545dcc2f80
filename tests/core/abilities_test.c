/* Abilities: orders to cast, their costs and times, autocasts and auras. */
#include "tests/core/support/gameplay.h"

#define FIREBALL                                                                                                       \
    "'range': 10, 'castTime': 1, 'cooldown': 5, 'energy': 40, 'select': {'relation': 'ENEMY', 'radius': 3}, "          \
    "'effects': [{'damage': {'amount': 30}}]"

/* Agent 1 is the mage at [10, 20]. 2 and 3 are enemies near [40, 20], and 4 is an ally among them. */
static Battle mage_with(const char *ability) {
    return battle_start(
        "{'statuses': {'stun': {'stun': true, 'duration': 1}, 'brave': {'duration': 1}}, 'archetypes': {'default': "
        "{" PASSIVE "},"
        "'mage': {" PASSIVE
        ", 'energy': {'max': 100}, 'abilities': {'a': {%s}}}}, 'spawns': [{'archetype': 'mage', 'at': [10, 20]},"
        "{'team': 1, 'positions': [[40, 20], [42, 20]]}, {'at': [40, 22], 'health': 0.5}]}",
        ability);
}

static MusterResult cast(Battle *battle, const char *aim) {
    return battle_order(battle, "'agents': [1], 'type': 'CAST', 'ability': 'a'%s", aim);
}

TEST(a_caster_walks_into_range_stands_casts_and_pays) {
    for (int at_target = 0; at_target < 2; at_target++) {
        Battle battle = mage_with(FIREBALL ", 'fx': [{'subTypeIndex': 1}]");
        cast(&battle, at_target ? ", 'targetId': 2" : ", 'to': [40, 20]");
        battle_run_to(&battle, 110);
        int32_t begin = battle_tick_of(&battle, 1, "ability", "BEGIN");
        assert_int_equal(battle_tick_of(&battle, 1, "ability", "CAST"), begin + 20);
        assert_json(battle_event(&battle, 1, "ability", 1), "{'name': 'a', 'to': [40, 20]}");
        assert_json(battle_event(&battle, 1, "fx", 0), "{'spawnTransform': {'translation': [40, 20, 0]}}");
        assert_near(battle_agent(&battle, 1).position[0], 30, 1.1);
        assert_health(&battle, 2, 70);
        assert_health(&battle, 3, 70);
        assert_health(&battle, 4, 50);
        assert_int_equal(battle_agent(&battle, 1).energy, 60 * MUSTER_POINT);
        assert_int_equal(battle_agent(&battle, 1).ability_ready_ticks[0], begin + 20 + 100);
        assert_int_equal(battle_agent(&battle, 1).order.type, MUSTER_UNSET);
        battle_end(&battle);
    }
}

TEST(an_order_that_cannot_be_cast_is_rejected_and_a_queued_one_waits) {
    Battle battle = mage_with("'cooldown': 2, 'energy': 40, 'select': {'relation': 'ALLY'}, 'effects': [{'heal': {}}]");
    assert_int_equal(cast(&battle, ", 'targetId': 2").rejected[0].reason, MUSTER_REJECT_INVALID_TARGET);
    assert_int_equal(battle_order(&battle, "'agents': [4], 'type': 'CAST', 'ability': 'a'").rejected[0].reason,
                     MUSTER_REJECT_NO_ABILITY);
    cast(&battle, "");
    run_for(&battle, 1);
    assert_int_equal(cast(&battle, "").rejected[0].reason, MUSTER_REJECT_ON_COOLDOWN);
    cast(&battle, ", 'queue': true");
    run_for(&battle, 100);
    assert_string_equal(battle_story(&battle, 1, "ability"), "1:CAST 41:CAST");
    assert_health(&battle, 4, 70);
    assert_int_equal(cast(&battle, "").rejected[0].reason, MUSTER_REJECT_NO_ENERGY);
    battle_end(&battle);
}

TEST(a_touch_spell_lands_on_its_target_alone) {
    Battle battle = mage_with("'effects': [{'heal': {}}]");
    cast(&battle, ", 'targetId': 4");
    battle_run_to(&battle, 130);
    assert_health(&battle, 4, 60);
    battle_end(&battle);
}

TEST(a_new_order_cancels_a_cast_at_no_cost_and_a_stun_puts_it_off) {
    Battle battle = mage_with(FIREBALL);
    cast(&battle, ", 'to': [15, 20]");
    run_for(&battle, 10);
    cast(&battle, ", 'to': [15, 20]");
    run_for(&battle, 4);
    battle_order(&battle, "'agents': [1], 'type': 'STOP'");
    run_for(&battle, 26);
    assert_string_equal(battle_story(&battle, 1, "ability"), "1:BEGIN 15:CANCELLED");
    assert_int_equal(battle_agent(&battle, 1).energy, 100 * MUSTER_POINT);
    cast(&battle, ", 'to': [15, 20]");
    put_on(&battle, 1, "{'status': 'stun'}");
    run_for(&battle, 60);
    assert_string_equal(battle_story(&battle, 1, "ability"),
                        "1:BEGIN 15:CANCELLED 41:BEGIN 42:CANCELLED 62:BEGIN 82:CAST");
    battle_end(&battle);
}

TEST(a_blink_and_a_summons_use_the_point_of_aim) {
    Battle battle = mage_with("'range': 8, 'effects': [{'spawn': {}}, {'teleport': {}}]");
    cast(&battle, ", 'to': [10, 27]");
    run_for(&battle, 1);
    assert_near(distance_to(battle_agent(&battle, 1), 10, 27), 0, 0);
    assert_near(distance_to(battle_agent(&battle, 5), 10, 27), 0, 0);
    assert_int_equal(battle_agent(&battle, 5).team, 0);
    battle_end(&battle);
}

TEST(an_autocast_waits_for_a_target_in_range) {
    Battle battle = mage_with(FIREBALL ", 'autocast': true");
    run_for(&battle, 40);
    assert_null(battle_event(&battle, 1, "ability", 0));
    battle_order(&battle, "'agents': [1], 'type': 'ATTACK_MOVE', 'to': [35, 20]");
    run_for(&battle, 400);
    assert_json(battle_event(&battle, 1, "ability", 1), "{'state': 'CAST', 'targetId': 2}");
    assert_health(&battle, 3, 40); /* It has energy for two. */
    assert_near(battle_agent(&battle, 1).position[0], 35, 1);
    battle_end(&battle);
}

TEST(an_aura_holds_its_status_without_a_break_while_its_bearer_walks_by) {
    Battle battle =
        mage_with("'autocast': true, 'select': {'relation': 'ALLY', 'radius': 14}, 'effects': [{'status': 'brave'}]");
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [90, 30]");
    run_for(&battle, 300);
    assert_in_range(battle_tick_of(&battle, 4, "status", "EXIT") - battle_tick_of(&battle, 4, "status", "ENTER"), 80,
                    120);
    assert_null(battle_event(&battle, 4, "status", 2));
    assert_null(battle_event(&battle, 2, "status", 0));
    assert_null(battle_event(&battle, 1, "status", 0));
    battle_end(&battle);
}

TEST(a_cooldown_stays_with_its_name_when_abilities_are_added) {
    Battle battle = mage_with("'cooldown': 9");
    cast(&battle, "");
    run_for(&battle, 1);
    battle_patch(&battle, "{'mage': {'abilities': {'A': {}}}}");
    assert_int_equal(cast(&battle, "").rejected[0].reason, MUSTER_REJECT_ON_COOLDOWN);
    assert_int_equal(battle_agent(&battle, 1).ability_ready_ticks[0], 2);
    battle_end(&battle);
}

TEST(a_spell_for_one_target_never_reaches_beyond_its_range) {
    Battle battle = mage_with("'range': 5, 'select': {'relation': 'ENEMY'}, 'effects': [{'damage': {}}]");
    cast(&battle, "");
    run_for(&battle, 30);
    assert_health(&battle, 2, 100);
    cast(&battle, ", 'to': [41.2, 19]");
    run_for(&battle, 200);
    assert_int_equal(team_totals(&battle, 0).damage, 10);
    battle_end(&battle);

    battle = mage_with("'range': 50, 'effects': [{'damage': {}}]");
    assert_int_equal(cast(&battle, ", 'to': [40, 20]").rejected[0].reason, MUSTER_REJECT_INVALID_TARGET);
    battle_end(&battle);
}

TEST(a_cone_and_a_line_start_at_the_caster) {
    static const char *const abilities[] = {
        "'range': 50, 'select': {'cone': [31, 20], 'relation': 'ENEMY'}, 'effects': [{'damage': {}}]",
        "'range': 50, 'select': {'line': [31, 1], 'relation': 'ENEMY'}, 'effects': [{'damage': {}}]"};
    for (int i = 0; i < 4; i++) {
        Battle battle = mage_with(abilities[i % 2]);
        cast(&battle, i < 2 ? ", 'to': [12, 20]" : ", 'to': [12, 21]");
        run_for(&battle, 1);
        assert_health(&battle, 2, i < 2 ? 90 : 100);
        assert_health(&battle, 3, 100);
        battle_end(&battle);
    }
}

TEST(a_spell_can_convert_pull_and_touch_its_caster_too) {
    Battle battle = mage_with("'range': 50, 'select': {'withoutStatuses': ['stun']}, 'effects': [{'convert': -1}, "
                              "{'launch': {'speed': -12}}], 'selfEffects': [{'status': 'brave'}]");
    put_on(&battle, 3, "{'status': 'stun'}");
    run_for(&battle, 1);
    assert_int_equal(cast(&battle, ", 'targetId': 3").rejected[0].reason, MUSTER_REJECT_INVALID_TARGET);
    cast(&battle, ", 'targetId': 2");
    run_for(&battle, 15);
    assert_int_equal(battle_agent(&battle, 2).team, 0);
    assert_near(battle_agent(&battle, 2).position[0], 37.6, 0.5);
    assert_int_equal(
        battle_apply(
            &battle, MUSTER_COMMAND_APPLY,
            "{'select': {'statuses': ['brave'], 'relation': 'SIDE'}, 'sourceId': 1, 'effects': [{'heal': {}}]}")
            .items->count,
        1);
    battle_end(&battle);
}

TEST(auras_go_on_beside_each_other_and_during_a_cast) {
    Battle battle = mage_with(
        "'castTime': 3}, 'b': {'autocast': true, 'cooldown': 0}, 'c': {'autocast': true, 'cooldown': 0, 'select': "
        "{'radius': 40, 'relation': 'ALLY'}, 'effects': [{'heal': {'amount': 0, 'percent': 0.01}}]");
    cast(&battle, "");
    run_for(&battle, 30);
    assert_health(&battle, 4, 80);
    battle_end(&battle);
}

TEST(a_cast_that_can_never_be_paid_leaves_the_queue_and_one_whose_target_escapes_is_cancelled) {
    Battle battle = mage_with("'energy': 101");
    cast(&battle, ", 'queue': true");
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [20, 20], 'queue': true");
    run_for(&battle, 60);
    assert_near(battle_agent(&battle, 1).position[0], 20, 1);
    battle_end(&battle);

    battle = mage_with("'range': 30, 'castTime': 3, 'effects': [{'damage': {}}]");
    cast(&battle, ", 'targetId': 2");
    battle_order(&battle, "'agents': [2], 'type': 'MOVE_TO', 'to': [90, 10]");
    run_for(&battle, 61);
    assert_json(battle_event(&battle, 1, "ability", 1), "{'state': 'CANCELLED'}");
    assert_health(&battle, 2, 100);
    battle_end(&battle);
}

TEST(a_blink_avoids_pits_and_immunity_covers_a_slowing_status) {
    Battle battle =
        battle_start("{'pits': [{'rect': [20, 5, 26, 15]}], 'statuses': {'chill': {'speed': 0.5}}, 'archetypes': "
                     "{'default': {'defence': {'immunity': {'slow': 0.5}}}}, 'spawns': [{'at': [10, 10]}]}");
    put_on(&battle, 1, "{'teleport': {'to': [23, 10]}}, {'status': 'chill'}");
    run_for(&battle, 80);
    assert_true(battle_agent(&battle, 1).alive);
    assert_near(battle_agent(&battle, 1).debuffs.speed_factor, 0.75, 0);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_caster_walks_into_range_stands_casts_and_pays),
        cmocka_unit_test(an_order_that_cannot_be_cast_is_rejected_and_a_queued_one_waits),
        cmocka_unit_test(a_touch_spell_lands_on_its_target_alone),
        cmocka_unit_test(a_new_order_cancels_a_cast_at_no_cost_and_a_stun_puts_it_off),
        cmocka_unit_test(a_blink_and_a_summons_use_the_point_of_aim),
        cmocka_unit_test(an_autocast_waits_for_a_target_in_range),
        cmocka_unit_test(an_aura_holds_its_status_without_a_break_while_its_bearer_walks_by),
        cmocka_unit_test(a_cooldown_stays_with_its_name_when_abilities_are_added),
        cmocka_unit_test(a_spell_for_one_target_never_reaches_beyond_its_range),
        cmocka_unit_test(a_cone_and_a_line_start_at_the_caster),
        cmocka_unit_test(a_spell_can_convert_pull_and_touch_its_caster_too),
        cmocka_unit_test(auras_go_on_beside_each_other_and_during_a_cast),
        cmocka_unit_test(a_cast_that_can_never_be_paid_leaves_the_queue_and_one_whose_target_escapes_is_cancelled),
        cmocka_unit_test(a_blink_avoids_pits_and_immunity_covers_a_slowing_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
