/* The swing and its timing. */
#include "tests/core/support/battle.h"

/* Agent 1 stands two metres from agent 2, who does nothing. */
static Battle duel(const char *sections, int facing) {
    return battle_start("{'archetypes': {'a': {%s}, 'post': {" PASSIVE
                        ", 'move': {'speed': 40, 'acceleration': 1e6}}}, 'spawns': ["
                        "{'archetype': 'a', 'positions': [[50, 50]], 'facing': %d},"
                        "{'archetype': 'post', 'team': 1, 'positions': [[52, 50]]}]}",
                        sections, facing);
}

TEST(a_swing_keeps_its_times) {
    Battle battle = duel("'attack': {'minAimTime': 0.1, 'timeOfHit': 0.25, 'duration': 0.5, 'cooldown': 0.3}", 0);
    battle_run_to(&battle, 21);
    assert_string_equal(battle_story(&battle, 1, "attack"),
                        "1:AIMING 3:BEGIN 8:HIT 13:COOLING 19:COMPLETE 19:AIMING 21:BEGIN");
    assert_json(battle_event(&battle, 1, "attack", 1), "{'attackTargetId': 2, 'dmgResults': []}");
    assert_json(battle_event(&battle, 1, "attack", 2),
                "{'attackTargetId': 2, 'dmgResults': [{'damagedId': 2, 'dmgDealt': 10, 'health': 90}]}");
    assert_json(
        battle_event(&battle, 2, "hit", 0),
        "{'tick': 8, 'instigatorId': 1, 'causerKind': 'AGENT', 'causerId': 1, 'isCritical': false, 'isKill': false,"
        "'dmgDealt': 10, 'health': 90, 'hitDirection': [1, 0, 0], 'hitLocation': [51.5, 50, 0], 'debuffInfo': {}}");
    assert_json(battle_event(&battle, 1, "statisticsChange", 0),
                "{'tick': 8, 'statistics': {'totalDamage': 10, 'totalDamageTaken': 0, 'totalKills': 0, 'totalScore': "
                "0, 'totalTime': 0.4}}");
    assert_string_equal(battle_story(&battle, 2, "statisticsChange"), "8");
    battle_end(&battle);
}

TEST(it_turns_to_its_target_before_it_begins) {
    Battle battle = duel("'move': {'turnSpeed': 200}", 90);
    battle_run_to(&battle, 10);
    assert_string_equal(battle_story(&battle, 1, "attack"), "1:AIMING 9:BEGIN");
    battle_end(&battle);
}

TEST(a_swing_that_takes_no_time_comes_once_a_tick) {
    Battle battle = duel("'attack': {'timeOfHit': 0, 'duration': 0}", 0);
    battle_run_to(&battle, 3);
    assert_string_equal(battle_story(&battle, 2, "hit"), "1(1) 2(1) 3(1)");
    battle_end(&battle);
}

TEST(aiming_ends_when_the_target_leaves_or_is_gone) {
    Battle battle = duel("'attack': {'minAimTime': 5}, 'chase': {'enable': false}", 0);
    battle_run_to(&battle, 3);
    battle_order(&battle, "'agents': [2], 'type': 'MOVE_TO', 'to': [56, 50]");
    battle_run_to(&battle, 10);
    battle_order(&battle, "'agents': [2], 'type': 'MOVE_TO', 'to': [52, 50]");
    battle_run_to(&battle, 20);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [2]}");
    battle_run_to(&battle, 30);
    assert_string_equal(battle_story(&battle, 1, "attack"), "1:AIMING 4:OUT_OF_RANGE 12:AIMING 21:INVALID_TARGET");
    assert_json(battle_event(&battle, 1, "attack", 1), "{'attackTargetId': 2, 'dmgResults': []}");
    assert_json(battle_event(&battle, 1, "attack", 3), "{'attackTargetId': 2, 'dmgResults': []}");
    battle_end(&battle);
}

static void assert_results_after_flight_to(double x, const char *expected) {
    Battle battle = duel("'move': {'acceptanceRadius': 0}", 0);
    battle_run_to(&battle, 1);
    battle_patch(&battle, "{'post': {'move': {'acceptanceRadius': 0}}}");
    battle_order(&battle, "'agents': [2], 'type': 'MOVE_TO', 'to': [%g, 50]", x);
    battle_run_to(&battle, 20);
    assert_json(battle_event(&battle, 1, "attack", 2), expected);
    assert_near(distance_to(battle_agent(&battle, 1), 50, 50), 0, 0);
    battle_end(&battle);
}

TEST(a_swing_lands_within_the_tolerance_and_the_attacker_stands_meanwhile) {
    assert_results_after_flight_to(56.9, "{'tick': 8, 'state': 'HIT', 'dmgResults': [{'damagedId': 2}]}");
    assert_results_after_flight_to(57.1, "{'tick': 8, 'state': 'HIT', 'dmgResults': []}");
}

TEST(an_order_cancels_aiming_but_never_shortens_a_swing) {
    Battle battle = duel("'attack': {'minAimTime': 0.2, 'cooldown': 1}", 0);
    battle_run_to(&battle, 2);
    battle_order(&battle, "'agents': [1], 'type': 'HOLD'");
    battle_run_to(&battle, 8);
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [10, 50]");
    battle_run_to(&battle, 60);
    assert_string_equal(battle_story(&battle, 1, "attack"),
                        "1:AIMING 3:INVALID_TARGET 3:AIMING 7:BEGIN 14:HIT 27:COOLING 47:COMPLETE");
    assert_string_equal(battle_story(&battle, 2, "hit"), "14(1)");
    assert_string_equal(battle_story(&battle, 1, "move"), "27:MOVING");
    battle_end(&battle);
}

TEST(a_suicide_attack_kills_the_attacker_at_the_hit) {
    Battle battle = duel("'attack': {'mode': 'SUICIDE'}", 0);
    battle_run_to(&battle, 40);
    assert_string_equal(battle_story(&battle, 1, "attack"), "1:AIMING 1:BEGIN 8:HIT");
    assert_string_equal(battle_story(&battle, 1, "death"), "8:SUICIDE_ATTACK(1)");
    assert_string_equal(battle_story(&battle, 1, "hit"), "");
    assert_string_equal(battle_story(&battle, 2, "hit"), "8(1)");
    battle_end(&battle);
}

TEST(times_follow_the_tick_rate) {
    Battle battle =
        battle_start("{'tickRate': 10, 'archetypes': {'default': {'attack': {'cooldown': 0.001}}}, 'spawns': ["
                     "{'positions': [[9, 10]]}, {'team': 1, 'positions': [[11, 10]]}]}");
    battle_run_to(&battle, 12);
    assert_string_equal(battle_story(&battle, 1, "attack"),
                        "1:AIMING 1:BEGIN 5:HIT 11:COOLING 12:COMPLETE 12:AIMING 12:BEGIN");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swing_keeps_its_times),
        cmocka_unit_test(it_turns_to_its_target_before_it_begins),
        cmocka_unit_test(a_swing_that_takes_no_time_comes_once_a_tick),
        cmocka_unit_test(aiming_ends_when_the_target_leaves_or_is_gone),
        cmocka_unit_test(a_swing_lands_within_the_tolerance_and_the_attacker_stands_meanwhile),
        cmocka_unit_test(an_order_cancels_aiming_but_never_shortens_a_swing),
        cmocka_unit_test(a_suicide_attack_kills_the_attacker_at_the_hit),
        cmocka_unit_test(times_follow_the_tick_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
