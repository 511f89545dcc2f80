/* Slows, damage over time, launches and falls. */
#include "tests/core/support/battle.h"

/* `count` attackers hit agent 1, at [50, 50], once: at tick 8, from the left. */
static Battle afflict(const char *debuffs, int count, const char *victim, const char *world) {
    return battle_start("{%s 'archetypes': {'v': {" PASSIVE
                        ", 'health': {'max': 1000}, 'defence': {%s}}, 'a': {'debuffs': {%s},"
                        "'damage': {'type': 'POISON'}, 'attack': {'range': 8, 'cooldown': 1000, 'angleTolerance': 90}, "
                        "'chase': {'enable': false}}}, 'spawns': ["
                        "{'archetype': 'v', 'positions': [[50, 50]]}, {'archetype': 'a', 'team': 1, 'count': %d, "
                        "'columns': 9, 'at': [45, 50]}]}",
                        world, victim, debuffs, count);
}

TEST(slows_multiply_and_wear_off) {
    Battle battle = afflict("'slow': {'duration': 2}", 2, "'immunity': {'slow': 0.2}", "");
    battle_run_to(&battle, 8);
    assert_json(battle_event(&battle, 1, "hit", 0), "{'debuffInfo': {'slow': {'strength': 0.4, 'duration': 2}}}");
    assert_int_equal(battle_agent(&battle, 1).debuffs.slow_stacks, 2);
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [190, 50]");
    battle_run_to(&battle, 48);
    assert_near(battle_agent(&battle, 1).velocity[0], 6 * 0.6 * 0.6, 1e-4);
    battle_run_to(&battle, 52);
    assert_near(battle_agent(&battle, 1).velocity[0], 6, 1e-4);
    assert_int_equal(battle_agent(&battle, 1).debuffs.slow_stacks, 0);
    battle_end(&battle);
}

TEST(damage_over_time_stacks_and_sums_to_its_total) {
    Battle battle = afflict("'damageOverTime': {'total': 20, 'segments': 3}", 2, "'immunity': {'poison': 0.5}", "");
    battle_run_to(&battle, 100);
    assert_string_equal(battle_story(&battle, 1, "hit"), "8(2) 8(3) 18(2) 18(3) 28(2) 28(3) 38(2) 38(3)");
    assert_json(battle_event(&battle, 1, "hit", 0),
                "{'debuffInfo': {'damageOverTime': {'total': 10, 'segments': 3, 'interval': 0.5}}}");
    assert_json(battle_event(&battle, 1, "hit", 2), "{'causerKind': 'DEBUFF', 'dmgDealt': 3.3333, 'debuffInfo': {}}");
    assert_int_equal(battle_agent(&battle, 1).health, 970 * MUSTER_POINT);
    assert_int_equal(battle_agent(&battle, 2).statistics.total_damage, 15 * MUSTER_POINT);
    battle_end(&battle);
}

TEST(damage_over_time_kills_once) {
    Battle battle = afflict("'damageOverTime': {'total': 3000}", 1, "", "");
    battle_run_to(&battle, 100);
    assert_string_equal(battle_story(&battle, 1, "hit"), "8(2) 18(2) 28(2)");
    assert_string_equal(battle_story(&battle, 1, "death"), "28:OUT_OF_HEALTH(2)");
    battle_end(&battle);
}

TEST(full_immunity_applies_nothing) {
    Battle battle = afflict("'launch': {}, 'slow': {}, 'damageOverTime': {}", 1,
                            "'immunity': {'poison': 1, 'slow': 1, 'launch': 1}", "");
    battle_run_to(&battle, 40);
    assert_json(battle_event(&battle, 1, "hit", 0), "{'dmgDealt': 0, 'debuffInfo': {}}");
    assert_null(battle_event(&battle, 1, "hit", 1));
    assert_near(distance_to(battle_agent(&battle, 1), 50, 50), 0, 0);
    battle_end(&battle);
}

TEST(a_launch_throws_its_victim_away_and_up) {
    Battle battle = afflict("'launch': {'speed': 10, 'upSpeed': 10}", 1, "", "");
    battle_run_to(&battle, 18);
    assert_json(battle_event(&battle, 1, "hit", 0), "{'debuffInfo': {'launch': {'speed': 10, 'upSpeed': 10}}}");
    assert_near(battle_agent(&battle, 1).position[0], 55, 1e-3);
    assert_near(battle_agent(&battle, 1).position[2], 2.5, 1e-3);
    battle_run_to(&battle, 60);
    assert_string_equal(battle_story(&battle, 1, "animStateChange"), "8:BEING_HIT 9:FALLING 28:IDLE");
    assert_near(distance_to(battle_agent(&battle, 1), 61.5, 50), 0, 0.3);
    assert_near(battle_agent(&battle, 1).position[2], 0, 0);
    battle_end(&battle);
}

TEST(no_launch_passes_through_a_wall) {
    Battle battle = afflict("'launch': {'speed': 100000}", 1, "", "'obstacles': [{'rect': [90, 0, 90.01, 200]}],");
    battle_skip_to(&battle, 40, 0);
    assert_near(battle_agent(&battle, 1).position[0], 89.5, 0.01);
    battle_end(&battle);
}

TEST(who_is_launched_over_a_pit_dies_below_kill_z) {
    Battle battle = afflict("'launch': {}", 1, "", "'killZ': -9.9, 'pits': [{'rect': [52.5, 0, 80, 200]}],");
    battle_run_to(&battle, 60);
    assert_string_equal(battle_story(&battle, 1, "death"), "30:KILL_Z(2)");
    assert_string_equal(battle_story(&battle, 1, "animStateChange"), "8:BEING_HIT 11:FALLING 30:DYING");
    assert_string_equal(battle_story(&battle, 1, "hit"), "8(2)");
    battle_end(&battle);
}

TEST(who_is_put_over_a_pit_falls_by_nobodys_hand) {
    Battle battle = battle_start("{'gravity': 10, 'killZ': -19, 'pits': [{'circle': [100, 100, 5]}], 'spawns': [{}]}");
    battle_run_to(&battle, 60);
    assert_json(battle_event(&battle, 1, "death", 0), "{'tick': 39, 'state': 'KILL_Z', 'instigatorId': -1}");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slows_multiply_and_wear_off),
        cmocka_unit_test(damage_over_time_stacks_and_sums_to_its_total),
        cmocka_unit_test(damage_over_time_kills_once),
        cmocka_unit_test(full_immunity_applies_nothing),
        cmocka_unit_test(a_launch_throws_its_victim_away_and_up),
        cmocka_unit_test(no_launch_passes_through_a_wall),
        cmocka_unit_test(who_is_launched_over_a_pit_dies_below_kill_z),
        cmocka_unit_test(who_is_put_over_a_pit_falls_by_nobodys_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
