/* Each unit of examples/smac.json does what its figures say. That world runs 16 ticks a second. */
#include "tests/core/support/gameplay.h"

#include <stdio.h>

/* Agent 1 is the unit under test, at [10, 20]. The others are spawned after it, and neither look nor strike. */
static Battle duel(const char *unit, const char *others) {
    MusterScenario scenario = scenario_in_file("examples/smac.json");
    int32_t spawn_count = scenario.spawns.count;
    scenario.spawns.count = 0;
    for (MusterArchetype *each = scenario.archetypes.items;
         each < scenario.archetypes.items + scenario.archetypes.count; each++) {
        each->trace.seek = false;
        each->trace.enable = strcmp(each->name, unit) == 0;
    }
    Battle battle = {.world = world_of(&scenario, NULL), .events = json_array()};
    scenario.spawns.count = spawn_count;
    muster_value_free(&muster_scenario_schema, &scenario);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'archetype': '%s', 'at': [10, 20]}, %s]}", unit, others);
    return battle;
}

static int32_t tick_of_hit(const Battle *battle, int32_t id, int32_t index) {
    return (int32_t)json_integer_value(json_object_get(battle_event(battle, id, "hit", index), "tick"));
}

TEST(each_weapon_has_its_damage_and_its_period) {
    static const struct {
        const char *unit, *victim;
        double damage;
        int32_t strikes, period;
    } rows[] = {
        {"marine", "hydralisk", 6, 1, 14},
        {"marine", "medivac", 6 - 1, 1, 14},
        {"marauder", "hydralisk", 10, 1, 24},
        {"marauder", "spineCrawler", 10 + 10 - 2, 1, 24},
        {"zealot", "marauder", 8 - 1, 2, 19},
        {"stalker", "marine", 13, 1, 30},
        {"stalker", "marauder", 13 + 5 - 1, 1, 30},
        {"colossus", "hydralisk", 10 + 5, 2, 24},
        {"zergling", "marauder", 5 - 1, 1, 11},
        {"hydralisk", "marine", 12, 1, 13},
        {"spineCrawler", "marauder", 25 + 5 - 1, 1, 30},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(rows); i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "{'archetype': '%s', 'team': 1, 'at': [13, 20]}", rows[i].victim);
        Battle battle = duel(rows[i].unit, text);
        battle_run_to(&battle, 64);
        (void)snprintf(text, sizeof text, "{'dmgDealt': %g}", rows[i].damage);
        assert_json(battle_event(&battle, 2, "hit", 0), text);
        assert_int_equal(tick_of_hit(&battle, 2, rows[i].strikes - 1), tick_of_hit(&battle, 2, 0));
        assert_int_equal(tick_of_hit(&battle, 2, rows[i].strikes) - tick_of_hit(&battle, 2, 0), rows[i].period);
        battle_end(&battle);
    }
}

TEST(a_shield_goes_first_has_no_armour_and_comes_back_after_ten_seconds) {
    Battle battle = duel("marine", "{'archetype': 'zealot', 'team': 1, 'at': [14, 20]}");
    battle_run_to(&battle, 120);
    assert_json(battle_event(&battle, 2, "hit", 0), "{'shieldDealt': 6, 'dmgDealt': 0, 'health': 100}");
    assert_json(battle_event(&battle, 2, "hit", 8), "{'shieldDealt': 2, 'dmgDealt': 3, 'health': 97}");
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [1]}");
    battle_run_to(&battle, tick_of_hit(&battle, 2, 8) + 160);
    assert_shield(&battle, 2, 0);
    run_for(&battle, 48);
    assert_shield(&battle, 2, 6);
    run_for(&battle, 1000);
    assert_shield(&battle, 2, 50);
    assert_health(&battle, 2, 97);
    assert_near(team_totals(&battle, 0).shield_damage, 50, 0);
    battle_end(&battle);
}

TEST(only_some_weapons_reach_a_flier) {
    Battle battle = duel("zealot", "{'archetype': 'medivac', 'team': 1, 'at': [10, 20]}");
    battle_run_to(&battle, 64);
    assert_health(&battle, 2, 150);
    assert_near(distance_to(battle_agent(&battle, 2), 10, 20), 0, 0);
    assert_int_equal(battle_order(&battle, "'agents': [1], 'type': 'ATTACK', 'targetId': 2").rejected[0].reason,
                     MUSTER_REJECT_INVALID_TARGET);
    battle_end(&battle);
}

TEST(a_medivac_heals_nine_a_second_for_a_third_of_that_in_energy) {
    Battle battle = duel("medivac", "{'archetype': 'marauder', 'at': [13, 20], 'health': 0.2}, {'archetype': "
                                    "'stalker', 'at': [9, 20], 'health': 0.5}");
    battle_run_to(&battle, 64);
    assert_health(&battle, 2, 25 + 4 * 9);
    assert_health(&battle, 3, 40);
    assert_near(battle_agent(&battle, 1).energy / 1e6, 50 - 4 * 3 + 4 * 0.5625, 1e-6);
    run_for(&battle, 200);
    assert_health(&battle, 2, 125);
    assert_near(team_totals(&battle, 0).healing, 100, 0);
    battle_end(&battle);
}

TEST(a_medivac_flies_over_walls_to_the_hurt) {
    Battle battle = duel("medivac", "{'archetype': 'marine', 'at': [20, 20], 'health': 0.2}");
    battle_apply(&battle, MUSTER_COMMAND_EDIT_TERRAIN, "{'add': {'obstacles': [{'rect': [11, 0, 18, 40]}]}}");
    battle_run_to(&battle, 160);
    assert_health(&battle, 2, 45);
    assert_in_range(battle_agent(&battle, 1).position[0], 12, 17);
    battle_end(&battle);
}

TEST(a_colossus_burns_a_line) {
    Battle battle = duel(
        "colossus",
        "{'archetype': 'marine', 'team': 1, 'positions': [[15, 20], [17, 20.4], [19.9, 20], [17, 21.5], [21, 20]]},"
        "{'archetype': 'medivac', 'team': 3, 'at': [16, 20]}, {'archetype': 'marine', 'team': 2, 'at': [13, 20]}");
    battle_run_to(&battle, 8);
    for (int32_t id = 2; id <= 6; id++) assert_health(&battle, id, id <= 4 ? 45 - 2 * 15 : 45);
    assert_health(&battle, 7, 150);
    assert_health(&battle, 8, 45);
    battle_end(&battle);
}

TEST(a_baneling_bursts_once_whether_it_strikes_or_is_killed) {
    for (int is_killed = 0; is_killed < 2; is_killed++) {
        Battle battle = duel("baneling", "{'archetype': 'marine', 'team': 1, 'positions': [[12, 20], [16, 20]]}, "
                                         "{'archetype': 'marauder', 'team': 1, 'at': [11, 21.5]}");
        if (is_killed) put_on(&battle, 1, "{'damage': {'amount': 99}}");
        battle_run_to(&battle, 32);
        assert_false(battle_agent(&battle, 1).alive);
        assert_health(&battle, 2, 45 - 35);
        assert_health(&battle, 3, 45);
        assert_health(&battle, 4, 125 - 15);
        battle_end(&battle);
    }
}

TEST(the_zerg_heal_by_themselves) {
    Battle battle = duel("marine", "{'archetype': 'zergling', 'at': [30, 20], 'health': 0.2}");
    battle_run_to(&battle, 160);
    assert_health(&battle, 2, 7 + 2.734);
    assert_null(battle_event(&battle, 2, "heal", 0));
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_weapon_has_its_damage_and_its_period),
        cmocka_unit_test(a_shield_goes_first_has_no_armour_and_comes_back_after_ten_seconds),
        cmocka_unit_test(only_some_weapons_reach_a_flier),
        cmocka_unit_test(a_medivac_heals_nine_a_second_for_a_third_of_that_in_energy),
        cmocka_unit_test(a_medivac_flies_over_walls_to_the_hurt),
        cmocka_unit_test(a_colossus_burns_a_line),
        cmocka_unit_test(a_baneling_bursts_once_whether_it_strikes_or_is_killed),
        cmocka_unit_test(the_zerg_heal_by_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
