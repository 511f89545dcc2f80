/* Powers: what they cost, where they may be used, and what they do. */
#include "tests/core/support/gameplay.h"

/* Agent 1 of team 0 is at [10, 10]. 2 and 3 of team 1 are near [50, 50], and 4 is its tower, which team 0 cannot see.
 */
static Battle game(void) {
    return battle_start(
        "{'fog': true, 'maxAgents': 7, 'counters': {'gold': 50, 'wood': 1}, 'zones': {'yard': {'rect': [0, 0, 40, "
        "40]}}, 'obstacles': [{'rect': [20, 20, 24, 24]}],"
        " 'archetypes': {'default': {" PASSIVE "}, 'tower': {" PASSIVE
        ", 'move': {'speed': 0}, 'collider': {'radius': 1}}}, 'powers': {"
        "  'build': {'cost': {'gold': 10}, 'zone': 'yard', 'snap': 2, 'clearance': 1, 'effects': [{'spawn': "
        "{'archetype': 'tower'}}]},"
        "  'fire': {'cost': {'gold': 20, 'wood': 1}, 'select': {'radius': 3, 'relation': 'ENEMY'}, 'effects': "
        "[{'damage': {'amount': 30}}], 'fx': [{'subTypeIndex': 2}]},"
        "  'beg': {'teams': [1], 'cooldown': 1, 'effects': [{'add': {'counter': 'gold', 'amount': 2}}]}},"
        " 'spawns': [{'at': [10, 10]}, {'team': 1, 'positions': [[50, 50], [54, 50]]}, {'team': 1, 'archetype': "
        "'tower', 'at': [35, 35]}]}");
}

static void use(Battle *battle, const char *body) {
    battle_apply(battle, MUSTER_COMMAND_USE_POWER, "%s", body);
}

static void assert_refused(Battle *battle, const char *body, const char *field, const char *part) {
    assert_refusal(battle_refuse(battle, MUSTER_COMMAND_USE_POWER, body), field, part);
}

TEST(a_building_snaps_to_its_grid_and_needs_room_that_its_team_knows_of) {
    Battle battle = game();
    use(&battle, "{'name': 'build', 'at': [4.1, 5.9]}");
    assert_near(distance_to(battle_agent(&battle, 5), 5, 5), 0, 0);
    assert_refused(&battle, "{'name': 'build', 'at': [5.5, 4.5]}", "at", "building");
    assert_refused(&battle, "{'name': 'build', 'at': [21, 21]}", "at", "wall");
    assert_refused(&battle, "{'name': 'build', 'at': [41, 5]}", "at", "zone yard");
    assert_refused(&battle, "{'name': 'build', 'team': 1, 'at': [35, 35]}", "at", "building");
    use(&battle, "{'name': 'build', 'at': [7, 5]}");
    use(&battle, "{'name': 'build', 'at': [35, 35]}");
    assert_refused(&battle, "{'name': 'build', 'at': [9, 5]}", "", "limit");
    run_for(&battle, 1);
    assert_json(battle_event(&battle, 0, "counter", 0), "{'name': 'gold', 'team': 0, 'value': 20, 'tick': 1}");
    assert_null(battle_event(&battle, 0, "counter", 1));
    battle_end(&battle);
}

TEST(a_spell_lands_in_the_next_tick_for_its_team_and_needs_all_its_costs) {
    Battle battle = game();
    run_for(&battle, 1);
    use(&battle, "{'name': 'fire', 'at': [49, 50]}");
    assert_refused(&battle, "{'name': 'fire', 'at': [49, 50]}", "cost", "costs 1 wood, but team 0 has 0");
    run_for(&battle, 1);
    assert_health(&battle, 2, 70);
    assert_health(&battle, 3, 100);
    assert_near(team_totals(&battle, 0).damage, 30, 0);
    assert_near(muster_world_counter(battle.world, 0, 0), 30, 0);
    assert_json(battle_event(&battle, 1, "fx", 0), "{'tick': 2, 'spawnTransform': {'translation': [49, 50, 0]}}");
    battle_end(&battle);
}

TEST(a_power_has_owners_and_a_cooldown_and_ends_with_the_game) {
    Battle battle = game();
    assert_refused(&battle, "{'name': 'beg'}", "team", "does not have");
    assert_refused(&battle, "{'name': 'fir'}", "name", "did you mean \"fire\"");
    assert_refused(&battle, "{'name': 'fire'}", "at", "missing");
    assert_refused(&battle, "{'name': 'fire', 'at': [-1, 0]}", "at", "off the field");
    use(&battle, "{'name': 'beg', 'team': 1}");
    run_for(&battle, 19);
    assert_refused(&battle, "{'name': 'beg', 'team': 1}", "cooldown", "tick 20");
    run_for(&battle, 1);
    use(&battle, "{'name': 'beg', 'team': 1}");
    assert_near(muster_world_counter(battle.world, 0, 1), 54, 0);
    battle_apply(&battle, MUSTER_COMMAND_DECLARE_OUTCOME, "{}");
    assert_refused(&battle, "{'name': 'build', 'at': [5, 5]}", "", "ended");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_building_snaps_to_its_grid_and_needs_room_that_its_team_knows_of),
        cmocka_unit_test(a_spell_lands_in_the_next_tick_for_its_team_and_needs_all_its_costs),
        cmocka_unit_test(a_power_has_owners_and_a_cooldown_and_ends_with_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
