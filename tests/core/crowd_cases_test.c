/* Walkers get past each other. */
#include "tests/core/support/cases.h"
#include "tests/core/support/crowd.h"

static void right_angle(Case *c) {
    case_run_to(c, 300);
    assert_arrived(c, 1, 1, 1);
    assert_arrived(c, 2, 1, 1);
}

TEST(two_who_cross_at_right_angles_both_arrive) {
    for_each_variant("right-angle", right_angle);
}

static void edge_head_on(Case *c) {
    case_run_to(c, 250);
    assert_arrived(c, 1, 2, 1.5);
    assert_arrived(c, 3, 2, 1.5);
}

TEST(pairs_pass_at_the_edge_of_the_field) {
    for_each_variant("edge-head-on", edge_head_on);
}

static void corridor(Case *c) {
    case_run_to(c, 1200);
    assert_arrived(c, 1, 20, 1.5);
    assert_arrived(c, 21, 20, 1.5);
}

TEST(friends_pass_in_a_corridor) {
    for_each_variant("corridor", corridor);
}

static void counterflow(Case *c) {
    case_run_to(c, 6000);
    assert_arrived(c, 1, 100, 1);
    assert_arrived(c, 101, 100, 1);
}

TEST(two_hundred_pedestrians_pass_in_two_metres) {
    for_each_variant("counterflow", counterflow);
}

static void single_file(Case *c) {
    case_run_to(c, 900);
    assert_arrived(c, 1, 4, 1.5);
    assert_arrived(c, 5, 4, 1.5);
    assert_near(deepest_overlap(&c->battle), 0, 0.05);
}

TEST(friends_pass_in_single_file) {
    for_each_variant_of(
        "{'size': [40, 9], 'obstacles': [{'rect': [10, 0, 30, 4]}, {'rect': [10, 5, 30, 9]}], 'spawns': ["
        "{'count': 4, 'at': [5, 4.5], 'order': {'type': 'MOVE_TO', 'to': [35, 4.5]}},"
        "{'count': 4, 'at': [35, 4.5], 'order': {'type': 'MOVE_TO', 'to': [5, 4.5]}}]}",
        single_file);
}

static void idle_friends(Case *c) {
    case_run_to(c, 600);
    assert_arrived(c, 1, 5, 1.1);
    case_run_to(c, 1200);
    /* They fill the lane from wall to wall, so some of them end in each other's places. */
    assert_near(mean_displacement(c, 6, 12), 0, 1.5);
}

TEST(idle_friends_make_way_in_a_lane) {
    for_each_variant("idle-friends", idle_friends);
}

static void idle_in_the_open(Case *c) {
    case_run_to(c, 110);
    assert_true(mean_displacement(c, 26, 25) > 0.3);
    case_run_to(c, 600);
    assert_arrived(c, 1, 25, 1.1);
    assert_near(mean_displacement(c, 26, 25), 0, 0.25);
}

TEST(idle_friends_go_back_to_their_places) {
    for_each_variant_of("{'size': [60, 20], 'spawns': ["
                        "{'count': 25, 'at': [8, 10], 'order': {'type': 'MOVE_TO', 'to': [52, 10]}},"
                        "{'count': 25, 'at': [30, 10]}]}",
                        idle_in_the_open);
}

static void tower_row(Case *c) {
    case_run_to(c, 400);
    assert_arrived(c, 1, 5, 1.1);
}

TEST(walkers_go_round_towers) {
    for_each_variant("tower-row", tower_row);
}

static void formation_wall(Case *c) {
    for (int32_t tick = 10; tick <= 300; tick += 10) {
        case_run_to(c, tick);
        for (int32_t id = 1; id <= 49; id++) assert_true(case_agent(c, id).position[1] < 30);
    }
    assert_arrived(c, 1, 49, 6.5);
}

TEST(a_formation_keeps_to_its_side_of_a_wall) {
    for_each_variant("formation-wall", formation_wall);
}

static void held_friends(Case *c) {
    for (int32_t tick = 100; tick <= 1500; tick += 100) {
        case_run_to(c, tick);
        assert_near(mean_displacement(c, 121, 120), 0, tick < 1500 ? 1.5 : 0.3);
    }
    assert_arrived(c, 1, 120, 1.5);
}

TEST(those_on_hold_keep_their_station) {
    for_each_variant("march-through-held-friends", held_friends);
}

static void pile(Case *c) {
    case_run_to(c, 600);
    double path = 0;
    while (muster_world_tick(c->battle.world) < case_ticks(c, 700)) {
        muster_world_agents(c->battle.world, 0, c->at_start + 1, 200);
        step(c->battle.world);
        path += mean_displacement(c, 1, 200);
    }
    assert_near(path / 100, 0, 0.01);
    int32_t counts[MUSTER_ANIM_STATE_COUNT] = {0};
    for (int32_t id = 1; id <= 200; id++) counts[case_agent(c, id).anim_state]++;
    assert_in_range(counts[MUSTER_ANIM_MOVE], 0, 2);
    assert_in_range(counts[MUSTER_ANIM_ATTACKING], 12, 25);

    battle_apply(&c->battle, MUSTER_COMMAND_DESPAWN, "{'agents': [201]}");
    case_run_to(c, 1200);
    assert_arrived(c, 1, 200, 14);
}

TEST(rear_ranks_stand) {
    for_each_variant("pile-on-building", pile);
}

static void through_archers(Case *c) {
    case_run_to(c, 400);
    assert_int_not_equal(case_agent(c, 1).swing_state, MUSTER_SWING_IDLE);
}

TEST(swordsmen_go_through_their_own_archers) {
    for_each_variant_of("{'size': [40, 8], 'archetypes': {'archer': {'trace': {'radius': 20}, 'attack': {'range': 18}},"
                        "'post': {'health': {'locked': true}, 'move': {'speed': 0}, " PASSIVE "}}, 'spawns': ["
                        "{'at': [4, 4], 'order': {'type': 'ATTACK_MOVE', 'to': [30, 4]}},"
                        "{'archetype': 'archer', 'count': 8, 'columns': 1, 'spacing': 1, 'at': [15, 4]},"
                        "{'archetype': 'post', 'team': 1, 'at': [30, 4]}]}",
                        through_archers);
}

/* The free walk of each of these takes 50 m at 6 m/s. */
static void blocks(Case *c) {
    case_run_to(c, (int32_t)(2.5 * 20 * 50 / 6));
    assert_arrived(c, 1, 100, 1.5);
    assert_arrived(c, 101, 100, 1.5);
}

#define BLOCKS(other)                                                                                                  \
    "{'size': [80, 80], 'archetypes': {'default': {" PASSIVE "}}, 'spawns': [{'count': 100, 'at': [15, 40],"           \
    "'order': {'type': 'MOVE_TO', 'to': [65, 40]}}, {'count': 100, " other "}]}"

TEST(blocks_of_a_hundred_cross_within_two_and_a_half_free_walks) {
    for_each_variant_of(BLOCKS("'at': [40, 15], 'order': {'type': 'MOVE_TO', 'to': [40, 65]}"), blocks);
    for_each_variant_of(BLOCKS("'at': [65, 40], 'order': {'type': 'MOVE_TO', 'to': [15, 40]}"), blocks);
    for_each_variant_of(BLOCKS("'team': 1, 'at': [65, 40], 'order': {'type': 'MOVE_TO', 'to': [15, 40]}"), blocks);
}

enum { RING_COUNT = 250, RING_RADIUS = 50 };

static void ring(Case *c) {
    case_run_to(c, (int32_t)(2.5 * 20 * 2 * RING_RADIUS / 6));
    for (int32_t id = 1; id <= RING_COUNT; id++) assert_arrived(c, id, 1, 1.1);
}

TEST(a_ring_swaps_sides_within_two_and_a_half_free_walks) {
    ApiBuffer text = {0};
    api_buffer_append_text(&text, "{'size': [120, 120], 'spawns': [");
    for (int32_t i = 0; i < RING_COUNT; i++) {
        double x = RING_RADIUS * cos(2 * acos(-1) * i / RING_COUNT),
               y = RING_RADIUS * sin(2 * acos(-1) * i / RING_COUNT);
        api_buffer_printf(&text, "{'at': [%f, %f], 'order': {'type': 'MOVE_TO', 'to': [%f, %f]}}%s", 60 + x, 60 + y,
                          60 - x, 60 - y, i + 1 < RING_COUNT ? "," : "]}");
    }
    char *scenario = api_buffer_take_text(&text);
    for_each_variant_of(scenario, ring);
    free(scenario);
}

static void held_gate(Case *c) {
    case_run_to(c, 400);
    assert_near(mean_displacement(c, 1, 6), 0, 0.05);
    for (int32_t id = 7; id <= 16; id++) assert_true(case_agent(c, id).position[0] < 40);
}

TEST(a_line_on_hold_shuts_a_gate_to_enemies) {
    for_each_variant_of(
        "{'size': [80, 50], 'obstacles': [{'rect': [39, 0, 41, 22]}, {'rect': [39, 28, 41, 50]}],"
        "'archetypes': {'default': {'health': {'locked': true}}}, 'spawns': ["
        "{'team': 1, 'count': 6, 'at': [40, 25], 'columns': 1, 'spacing': 1, 'order': {'type': 'HOLD'}},"
        "{'count': 10, 'at': [25, 25], 'order': {'type': 'MOVE_TO', 'to': [65, 25]}}]}",
        held_gate);
}

static void held_line(Case *c) {
    case_run_to(c, 600);
    assert_near(mean_displacement(c, 1, 12), 0, 0.05);
    int32_t through = 0;
    for (int32_t id = 13; id <= 72; id++) through += case_agent(c, id).position[0] > 30;
    assert_int_equal(through, 0);
}

static void driven_line(Case *c) {
    case_run_to(c, 400);
    assert_true(mean_displacement(c, 1, 12) > 0.5);
    battle_apply(&c->battle, MUSTER_COMMAND_DESPAWN, "{'team': 0}");
    case_run_to(c, 800);
    assert_near(mean_displacement(c, 1, 12), 0, 0.3);
}

#define LINE_AGAINST(attacker)                                                                                         \
    "{'size': [60, 12], 'archetypes': {'guard': {'health': {'locked': true}, 'damage': {'amount': 0}}, 'default': "    \
    "{" attacker                                                                                                       \
    "}}, 'spawns': [{'archetype': 'guard', 'team': 1, 'count': 12, 'at': [30, 6], 'columns': 1, 'spacing': 1,"         \
    "'order': {'type': 'HOLD'}}, {'count': 60, 'at': [10, 6], 'order': {'type': 'ATTACK_MOVE', 'to': [50, 6]}}]}"

TEST(a_line_on_hold_stands_against_a_deep_crowd_that_fights_it) {
    for_each_variant_of(LINE_AGAINST(""), held_line);
}

TEST(a_line_on_hold_goes_back_once_those_who_drove_or_threw_it_are_gone) {
    for_each_variant_of(LINE_AGAINST("'collider': {'mass': 20}"), driven_line);
    for_each_variant_of(LINE_AGAINST("'debuffs': {'launch': {'speed': 8}}"), driven_line);
}

static int32_t count_fighters(Case *c) {
    case_run_to(c, 900);
    int32_t count = 0;
    for (int32_t id = 2; id <= 101; id++) count += case_agent(c, id).swing_state != MUSTER_SWING_IDLE;
    return count;
}

static void siege_ring(Case *c) {
    assert_in_range(count_fighters(c), 42, 62);
}

static void firing_line(Case *c) {
    assert_in_range(count_fighters(c), 90, 100);
}

#define HUNDRED_AGAINST(radius, range)                                                                                 \
    "{'size': [80, 50], 'archetypes': {'default': {'attack': {'range': " range                                         \
    "}}, 'keep': {'health': {'locked': true},"                                                                         \
    "'collider': {'radius': " radius "}, 'move': {'speed': 0}, " PASSIVE                                               \
    "}}, 'spawns': [{'archetype': 'keep', 'team': 1,"                                                                  \
    "'at': [55, 25]}, {'count': 100, 'at': [15, 25], 'order': {'type': 'ATTACK', 'targetId': 1}}]}"

TEST(attackers_surround_a_large_target) {
    for_each_variant_of(HUNDRED_AGAINST("8", "0.5"), siege_ring);
}

TEST(archers_step_up_until_all_can_shoot) {
    for_each_variant_of(HUNDRED_AGAINST("0.5", "15"), firing_line);
}

static void line_in_corridor(Case *c) {
    case_run_to(c, 400);
    for (int32_t id = 1; id <= 20; id++) assert_near(case_agent(c, id).position[1], 25, 2);
}

TEST(a_formation_does_not_split_across_thick_walls) {
    for_each_variant_of(
        "{'size': [80, 50], 'obstacles': [{'rect': [30, 0, 50, 23]}, {'rect': [30, 27, 50, 50]}], 'spawns': ["
        "{'count': 20, 'at': [15, 25], 'order': {'type': 'MOVE_TO', 'to': [40, 25], 'formation': 'LINE'}}]}",
        line_in_corridor);
}

static void goal_in_rock(Case *c) {
    case_run_to(c, 400);
    assert_in_range(c->blocked_count, 25, 30); /* One that is pushed off its place arrives again. */
}

TEST(a_group_that_is_sent_into_a_rock_is_blocked) {
    for_each_variant_of("{'size': [80, 50], 'obstacles': [{'rect': [50, 20, 60, 30]}], 'spawns': ["
                        "{'count': 25, 'at': [15, 25], 'order': {'type': 'MOVE_TO', 'to': [55, 25]}}]}",
                        goal_in_rock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_who_cross_at_right_angles_both_arrive),
        cmocka_unit_test(pairs_pass_at_the_edge_of_the_field),
        cmocka_unit_test(friends_pass_in_a_corridor),
        cmocka_unit_test(two_hundred_pedestrians_pass_in_two_metres),
        cmocka_unit_test(friends_pass_in_single_file),
        cmocka_unit_test(idle_friends_make_way_in_a_lane),
        cmocka_unit_test(idle_friends_go_back_to_their_places),
        cmocka_unit_test(walkers_go_round_towers),
        cmocka_unit_test(a_formation_keeps_to_its_side_of_a_wall),
        cmocka_unit_test(those_on_hold_keep_their_station),
        cmocka_unit_test(rear_ranks_stand),
        cmocka_unit_test(swordsmen_go_through_their_own_archers),
        cmocka_unit_test(blocks_of_a_hundred_cross_within_two_and_a_half_free_walks),
        cmocka_unit_test(a_ring_swaps_sides_within_two_and_a_half_free_walks),
        cmocka_unit_test(a_line_on_hold_shuts_a_gate_to_enemies),
        cmocka_unit_test(a_line_on_hold_stands_against_a_deep_crowd_that_fights_it),
        cmocka_unit_test(a_line_on_hold_goes_back_once_those_who_drove_or_threw_it_are_gone),
        cmocka_unit_test(attackers_surround_a_large_target),
        cmocka_unit_test(archers_step_up_until_all_can_shoot),
        cmocka_unit_test(a_formation_does_not_split_across_thick_walls),
        cmocka_unit_test(a_group_that_is_sent_into_a_rock_is_blocked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
