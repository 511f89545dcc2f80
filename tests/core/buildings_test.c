/* Agents that cannot move are walls to those who can. */
#include "tests/core/support/battle.h"

#define TOWER "'tower': {'move': {'speed': 0}, 'collider': {'radius': 1}, 'health': {'max': 30}, " PASSIVE "}"

static void assert_all_arrived(const Battle *battle, int32_t count, double x, double y) {
    for (int32_t id = 1; id <= count; id++) {
        assert_true(battle_tick_of(battle, id, "move", "ARRIVED") > 0);
        assert_near(distance_to(battle_agent(battle, id), x, y), 0, 4);
    }
}

TEST(walkers_go_round_a_row_of_towers) {
    static const int tick_rates[] = {20, 7, 60};
    for (int variant = 0; variant < 6; variant++) {
        int tick_rate = tick_rates[variant / 2], from = variant % 2 ? 8 : 52, count = 5 + 2 * variant;
        Battle battle = battle_start(
            "{'size': [60, 50], 'tickRate': %d, 'archetypes': {" TOWER "}, 'spawns': [{'count': 5, 'at': [%d, 25],"
            " 'order': {'type': 'MOVE_TO', 'to': [%d, 25]}}, {'archetype': 'tower', 'count': %d, 'columns': 1,"
            " 'spacing': 2, 'at': [30, 25]}]}",
            tick_rate, from, 60 - from, count);
        battle_run_to(&battle, 20 * tick_rate);
        assert_all_arrived(&battle, 5, 60 - from, 25);
        battle_end(&battle);
    }
}

/* Ids 2 to 11 close the field. */
static Battle before_a_wall(const char *settings, const char *archetype, const char *order, int tower_team) {
    return battle_start("{%s'size': [60, 20], 'archetypes': {" TOWER
                        ", 'default': {%s}}, 'spawns': [{'at': [8, 9], 'order': {'type': '%s',"
                        " 'to': [52, 9]}}, {'archetype': 'tower', 'team': %d, 'count': 10, 'columns': 1, 'spacing': 2, "
                        "'at': [30, 10]}]}",
                        settings, archetype, order, tower_team);
}

TEST(one_who_is_walled_in_stops_and_goes_on_when_a_tower_goes) {
    Battle battle = before_a_wall("", "", "ATTACK_MOVE", 0);
    battle_run_to(&battle, 200);
    assert_json(battle_event(&battle, 1, "move", 1), "{'state': 'ARRIVED', 'blocked': true}");
    assert_near(battle_agent(&battle, 1).position[0], 28.5, 1.1);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [10]}");
    battle_run_to(&battle, 400);
    assert_near(distance_to(battle_agent(&battle, 1), 52, 9), 0, 1);
    battle_end(&battle);
}

TEST(an_attack_move_breaks_through_whatever_its_trace) {
    static const char *const traces[] = {"", "'trace': {'radius': 0.5}", PASSIVE};
    for (size_t i = 0; i < 2 * MUSTER_COUNT_OF(traces); i++) {
        Battle battle = before_a_wall(i % 2 ? "'fog': true, " : "", traces[i / 2], "ATTACK_MOVE", 1);
        battle_run_to(&battle, 1500);
        assert_near(distance_to(battle_agent(&battle, 1), 52, 9), 0, 1);
        assert_true(muster_world_summary(battle.world).teams[1].dead > 0);
        battle_end(&battle);
    }
}

TEST(an_attack_move_leaves_buildings_alone_while_a_way_is_open) {
    Battle battle = before_a_wall("", PASSIVE, "ATTACK_MOVE", 1);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [10]}");
    assert_int_equal(battle_skip_to(&battle, 300, MUSTER_EVENT_HIT), 0);
    assert_near(distance_to(battle_agent(&battle, 1), 52, 9), 0, 1);
    battle_end(&battle);
}

static Battle under_fog(const char *more_spawns) {
    return battle_start(
        "{'fog': true, 'size': [100, 40], 'archetypes': {" TOWER
        ", 'default': {'trace': {'radius': 5}}}, 'spawns': [{'at': [8, 20],"
        " 'order': {'type': 'MOVE_TO', 'to': [90, 20]}}, {'archetype': 'tower', 'team': 1, 'at': [98, 2]}%s]}",
        more_spawns);
}

TEST(under_fog_a_way_gives_no_unseen_building_away) {
    Battle open = under_fog("");
    Battle walled =
        under_fog(", {'archetype': 'tower', 'team': 1, 'count': 9, 'columns': 1, 'spacing': 2, 'at': [60, 20]}");
    for (int32_t tick = 1; battle_agent(&open, 1).position[0] < 53.5; tick++) {
        battle_run_to(&open, tick);
        battle_run_to(&walled, tick);
        MusterAgent agent = battle_agent(&open, 1);
        assert_near(distance_to(battle_agent(&walled, 1), agent.position[0], agent.position[1]), 0, 0);
    }
    battle_run_to(&walled, 600);
    assert_all_arrived(&walled, 1, 90, 20);
    battle_end(&open);
    battle_end(&walled);
}

TEST(under_fog_a_building_that_went_unseen_is_still_avoided) {
    Battle battle =
        under_fog(", {'archetype': 'tower', 'team': 1, 'at': [60, 20]}, {'at': [60, 24], 'order': {'type': 'SLEEP'}}");
    battle_run_to(&battle, 10);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [4]}");
    battle_run_to(&battle, 15);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [3]}");
    battle_run_to(&battle, 140);
    assert_true(fabsf(battle_agent(&battle, 1).position[1] - 20) > 0.5f);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walkers_go_round_a_row_of_towers),
        cmocka_unit_test(one_who_is_walled_in_stops_and_goes_on_when_a_tower_goes),
        cmocka_unit_test(an_attack_move_breaks_through_whatever_its_trace),
        cmocka_unit_test(an_attack_move_leaves_buildings_alone_while_a_way_is_open),
        cmocka_unit_test(under_fog_a_way_gives_no_unseen_building_away),
        cmocka_unit_test(under_fog_a_building_that_went_unseen_is_still_avoided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
