/* Sleep, patrol, reinforcing and returning to a goal. */
#include "tests/core/support/battle.h"

static Battle one(const char *sections) {
    return battle_start("{'archetypes': {'a': {%s}, 'post': {" PASSIVE
                        "}, 'sniper': {'trace': {'radius': 40}, 'attack': {'range': 40}}},"
                        "'spawns': [{'archetype': 'a', 'positions': [[50, 50]]}]}",
                        sections);
}

static void add(Battle *battle, const char *archetype, int team, int x, int y) {
    battle_apply(battle, MUSTER_COMMAND_SPAWN,
                 "{'spawns': [{'archetype': '%s', 'team': %d, 'at': [%d, %d], 'facing': 180}]}", archetype, team, x, y);
}

TEST(sleep_ends_on_an_order_and_begins_on_one) {
    Battle battle = one("'sleep': {}");
    battle_run_to(&battle, 4);
    battle_order(&battle, "'agents': [1], 'type': 'WAKE'");
    battle_run_to(&battle, 8);
    battle_order(&battle, "'agents': [1], 'type': 'SLEEP'");
    battle_run_to(&battle, 12);
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [60, 50]");
    battle_run_to(&battle, 14);
    assert_string_equal(battle_story(&battle, 1, "sleep"), "1:ENTER 5:EXIT 9:ENTER 13:EXIT");
    assert_string_equal(battle_story(&battle, 1, "animStateChange"), "1:SLEEPING 5:IDLE 9:SLEEPING 13:MOVE");
    battle_end(&battle);
}

static void assert_sleep_near(const char *sections, const char *enemy, int x, const char *expected) {
    Battle battle = one(sections);
    add(&battle, enemy, 1, x, 50);
    battle_run_to(&battle, 20);
    assert_string_equal(battle_story(&battle, 1, "sleep"), expected);
    battle_end(&battle);
}

TEST(sleep_ends_on_a_hit_or_an_enemy_if_it_may) {
    assert_sleep_near("'sleep': {}", "sniper", 80, "1:ENTER 8:EXIT");
    assert_sleep_near("'sleep': {'wakeOnHit': false}", "sniper", 80, "1:ENTER");
    assert_sleep_near("'sleep': {}", "post", 55, "1:ENTER 1:EXIT");
    assert_sleep_near("'sleep': {'canTrace': false}", "post", 55, "1:ENTER");
    assert_sleep_near("'sleep': {'enable': false}", "post", 55, "");
}

static double event_distance(const json_t *event, double x, double y) {
    const json_t *position = json_object_get(json_object_get(event, "selfEntity"), "position");
    return hypot(json_number_value(json_array_get(position, 0)) - x,
                 json_number_value(json_array_get(position, 1)) - y);
}

static int64_t event_tick(const json_t *event) {
    return json_integer_value(json_object_get(event, "tick"));
}

TEST(a_patrol_walks_and_waits_in_its_ring) {
    Battle battle = one("'patrol': {'wait': 1}");
    battle_run_to(&battle, 1000);
    assert_json(battle_event(&battle, 1, "patrol", 0), "{'tick': 1, 'state': 'ENTER'}");
    assert_json(battle_event(&battle, 1, "patrol", 1), "{'tick': 1, 'state': 'PATROLLING'}");
    for (int32_t i = 2; i < 20; i += 2) {
        const json_t *waiting = battle_event(&battle, 1, "patrol", i),
                     *walking = battle_event(&battle, 1, "patrol", i + 1);
        assert_json(waiting, "{'state': 'WAITING'}");
        assert_json(walking, "{'state': 'PATROLLING'}");
        assert_near(event_distance(waiting, 50, 50), 7.5, 3.5);
        assert_int_equal(event_tick(walking) - event_tick(waiting), 20);
    }
    assert_string_equal(battle_story(&battle, 1, "move"), "");
    battle_end(&battle);
}

TEST(a_patrol_gives_up_on_a_far_point_and_exits_on_an_order) {
    Battle battle = one("'patrol': {'maxMovingTime': 0.5, 'wait': 0.25, 'speedMultiplier': 0.25}");
    battle_run_to(&battle, 18);
    assert_near(hypotf(battle_agent(&battle, 1).velocity[0], battle_agent(&battle, 1).velocity[1]), 1.5, 1e-3);
    battle_order(&battle, "'agents': [1], 'type': 'STOP'");
    battle_run_to(&battle, 40);
    battle_order(&battle, "'agents': [1], 'type': 'PATROL'");
    battle_run_to(&battle, 41);
    assert_string_equal(battle_story(&battle, 1, "patrol"),
                        "1:ENTER 1:PATROLLING 11:WAITING 16:PATROLLING 19:EXIT 41:ENTER 41:PATROLLING");
    battle_end(&battle);
}

TEST(a_patrol_exits_for_a_target_and_resumes_after_it) {
    Battle battle = one("'patrol': {}, 'trace': {'radius': 30}, 'damage': {'amount': 100}");
    battle_run_to(&battle, 3);
    add(&battle, "post", 1, 60, 50);
    battle_run_to(&battle, 100);
    assert_int_equal(battle_tick_of(&battle, 1, "patrol", "EXIT"), battle_tick_of(&battle, 1, "trace", "FOUND"));
    assert_json(battle_event(&battle, 1, "patrol", 3), "{'state': 'ENTER'}");
    assert_int_equal(event_tick(battle_event(&battle, 1, "patrol", 3)),
                     battle_tick_of(&battle, 1, "attack", "COOLING"));
    battle_end(&battle);
}

TEST(reinforcing_brings_the_idle_to_an_ally_who_is_hit) {
    Battle battle = one("'reinforce': {}");
    add(&battle, "post", 0, 64, 50);
    add(&battle, "sniper", 1, 100, 50);
    add(&battle, "a", 0, 48, 56);
    add(&battle, "a", 0, 52, 44);
    battle_order(&battle, "'agents': [5], 'type': 'HOLD'");
    battle_run_to(&battle, 9);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [3]}");
    battle_run_to(&battle, 100);
    assert_string_equal(battle_story(&battle, 1, "reinforce"), "8:ENTER(2) 48:EXIT(2)");
    assert_near(distance_to(battle_agent(&battle, 1), 64, 50), 2, 1);
    assert_string_equal(battle_story(&battle, 4, "reinforce"), "");
    assert_string_equal(battle_story(&battle, 5, "reinforce"), "");
    battle_end(&battle);
}

static int32_t first_ally_within(const Battle *battle, MusterAgent helper, int32_t ally_count, double radius) {
    for (int32_t id = 1; id <= ally_count; id++) {
        MusterAgent ally = battle_agent(battle, id);
        if (distance_to(helper, ally.position[0], ally.position[1]) <= radius) return id;
    }
    return 0;
}

TEST(each_helper_answers_the_hurt_ally_of_lowest_id_in_its_radius) {
    enum { ALLIES = 80, FIRST_HELPER = 2 * ALLIES + 1, HELPERS = 3000 };
    Battle battle = battle_start("{'size': [300, 160], 'archetypes': {'post': {" PASSIVE "}, 'a': {" PASSIVE
                                 ", 'reinforce': {'radius': 9}}},"
                                 "'spawns': [{'archetype': 'post', 'count': %d, 'area': [40, 30, 260, 130]},"
                                 "{'archetype': 'post', 'team': 1, 'count': %d, 'area': [0, 0, 300, 160]},"
                                 "{'archetype': 'a', 'count': %d, 'area': [0, 0, 300, 160]}]}",
                                 ALLIES, ALLIES, HELPERS);
    battle_run_to(&battle, 5);
    battle_apply(&battle, MUSTER_COMMAND_APPLY,
                 "{'select': {'archetypes': ['post']}, 'effects': [{'damage': {'amount': 1}}]}");
    battle_run_to(&battle, 6);
    int32_t answered = 0;
    for (int32_t id = FIRST_HELPER; id < FIRST_HELPER + HELPERS; id++) {
        int32_t ally = first_ally_within(&battle, battle_agent(&battle, id), ALLIES, 9);
        char story[32] = "";
        if (ally > 0) snprintf(story, sizeof story, "6:ENTER(%d)", ally);
        assert_string_equal(battle_story(&battle, id, "reinforce"), story);
        answered += ally > 0;
    }
    assert_in_range(answered, HELPERS / 10, HELPERS / 2);
    battle_end(&battle);
}

TEST(an_agent_thrown_off_its_goal_returns) {
    Battle battle = one(PASSIVE);
    battle_patch(&battle, "{'sniper': {'attack': {'mode': 'SUICIDE'}, 'debuffs': {'launch': {}}}}");
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [50, 50]");
    add(&battle, "sniper", 1, 70, 50);
    battle_run_to(&battle, 100);
    assert_string_equal(battle_story(&battle, 1, "move"), "1:MOVING 1:ARRIVED 10:RETURNING 45:ARRIVED");
    assert_near(distance_to(battle_agent(&battle, 1), 50, 50), 0, 1);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sleep_ends_on_an_order_and_begins_on_one),
        cmocka_unit_test(sleep_ends_on_a_hit_or_an_enemy_if_it_may),
        cmocka_unit_test(a_patrol_walks_and_waits_in_its_ring),
        cmocka_unit_test(a_patrol_gives_up_on_a_far_point_and_exits_on_an_order),
        cmocka_unit_test(a_patrol_exits_for_a_target_and_resumes_after_it),
        cmocka_unit_test(reinforcing_brings_the_idle_to_an_ally_who_is_hit),
        cmocka_unit_test(each_helper_answers_the_hurt_ally_of_lowest_id_in_its_radius),
        cmocka_unit_test(an_agent_thrown_off_its_goal_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
