/* Agents fight only whom they can get at, and go on fighting. */
#include "tests/core/support/cases.h"

#define POST "'post': {'move': {'speed': 0}, " PASSIVE "}"

static void melee_through_wall(Case *c) {
    case_run_to(c, 600);
    assert_int_equal(c->hits_taken[1] + c->hits_taken[2], 0);
    assert_near(mean_displacement(c, 1, 2), 0, 0.5);
    assert_int_equal(case_agent(c, 1).anim_state, MUSTER_ANIM_IDLE);
}

TEST(a_wall_stops_blows) {
    for_each_variant("melee-through-wall", melee_through_wall);
}

static void shoot_wall(Case *c) {
    case_run_to(c, 400);
    assert_int_equal(c->hits_taken[1], 10);
}

TEST(a_shooter_steps_aside_for_a_clear_line) {
    for_each_variant("shoot-wall", shoot_wall);
}

static void unreachable(Case *c) {
    case_run_to(c, 600);
    assert_arrived(c, 1, 5, 1.1);
}

TEST(a_march_passes_an_enemy_out_of_reach) {
    for_each_variant("unreachable", unreachable);
}

static void round_a_corner(Case *c) {
    case_run_to(c, 400);
    assert_int_equal(c->hits_taken[14], 10);
}

TEST(an_enemy_out_of_reach_is_dropped_for_one_round_a_corner) {
    for_each_variant_of(
        "{'size': [40, 30], 'archetypes': {" POST ", 'default': {'trace': {'radius': 14}}},"
        "'pits': [{'rect': [0, 14, 40, 18]}], 'obstacles': [{'rect': [25, 7, 26, 14]}], 'spawns': [{'at': [20, 12]},"
        "{'archetype': 'post', 'team': 1, 'count': 12, 'columns': 12, 'spacing': 1, 'at': [20, 19]},"
        "{'archetype': 'post', 'team': 1, 'at': [31, 12]}]}",
        round_a_corner);
}

static void detour(Case *c) {
    case_run_to(c, 260);
    assert_arrived(c, 1, 1, 1);
}

TEST(a_march_is_not_drawn_into_a_detour_on_which_it_would_lose_its_target) {
    for_each_variant_of("{'size': [100, 20], 'archetypes': {" POST
                        "}, 'obstacles': [{'rect': [5, 10, 95, 14]}], 'spawns': ["
                        "{'at': [20, 9], 'order': {'type': 'ATTACK_MOVE', 'to': [80, 9]}}, {'archetype': 'post', "
                        "'team': 1, 'at': [40, 15]}]}",
                        detour);
}

static void on_hold(Case *c) {
    case_run_to(c, 300);
    assert_int_equal(c->hits_taken[3], 10);
    assert_int_equal(case_agent(c, 1).swing_state, MUSTER_SWING_IDLE);
}

TEST(one_on_hold_turns_from_a_target_behind_a_wall_to_one_that_it_can_hit) {
    for_each_variant_of(
        "{'size': [40, 20], 'archetypes': {" POST ", 'default': {'attack': {'mode': 'PROJECTILE', 'range': 9}}},"
        "'obstacles': [{'rect': [21, 8, 22, 12]}], 'spawns': [{'at': [20, 10], 'order': {'type': 'HOLD'}},"
        "{'archetype': 'post', 'team': 1, 'positions': [[24, 10], [12, 10]]}]}",
        on_hold);
}

static void big_building(Case *c) {
    case_run_to(c, 200);
    assert_true(c->hits_taken[13] > 0);
}

TEST(a_large_building_is_found_by_its_edge) {
    for_each_variant("big-building-unseen", big_building);
}

static void big_building_under_fog(Case *c) {
    case_run_to(c, 100);
    assert_true(c->hits_taken[2] > 1);
}

TEST(and_under_fog_too) {
    for_each_variant_of("{'fog': true, 'size': [60, 40], 'archetypes': {'keep': {'collider': {'radius': 15}, 'move': "
                        "{'speed': 0}, " PASSIVE "}},"
                        "'spawns': [{'at': [15.2, 20]}, {'archetype': 'keep', 'team': 1, 'at': [40, 20]}]}",
                        big_building_under_fog);
}

static void same_order(Case *c) {
    for (int32_t tick = 4; tick <= 200; tick += 4) {
        battle_order(&c->battle, "'agents': [1], 'type': 'HOLD'");
        case_run_to(c, tick);
    }
    assert_int_equal(c->hits_taken[2], 8);
}

TEST(the_same_order_again_does_not_cancel_aiming) {
    for_each_variant("same-order-cancels-aim", same_order);
}

static void ten_swings(Case *c) {
    battle_patch(&c->battle, "{'default': {'attack': {'fx': [{'bindToAnimIndex': 1, 'lifeSpan': -1}]}}}");
    battle_run_to(&c->battle, case_ticks(c, 200));
    int64_t second_clips = 0;
    for (int32_t i = 0; i < 10; i++) {
        const json_t *event = battle_event(&c->battle, 1, "animStateChange", i);
        assert_json(event, "{'newState': 'ATTACKING'}");
        second_clips += json_integer_value(json_object_get(json_object_get(event, "animData"), "index"));
    }
    assert_null(battle_event(&c->battle, 1, "animStateChange", 10));
    assert_in_range(second_clips, 1, 9);
    assert_int_equal(muster_world_summary(c->battle.world).networked_fx_hosts.active, second_clips);
}

TEST(each_swing_has_an_animation_and_a_clip_of_its_own) {
    for_each_variant("one-anim-for-ten-swings", ten_swings);
}

TEST(an_order_that_is_sent_in_every_tick_gives_the_same_battle_as_one_sent_once) {
    static const char *const orders[] = {
        "'type': 'MOVE_TO', 'to': [30, 20]",
        "'type': 'ATTACK_MOVE', 'to': [34, 20]",
        "'type': 'ATTACK_MOVE', 'to': [34, 20], 'keepFormation': false",
        "'type': 'ATTACK', 'targetId': 10",
        "'type': 'STOP'",
        "'type': 'HOLD', 'facing': 90",
        "'type': 'PATROL'",
        "'type': 'STEER', 'direction': [1, 0]",
        "'type': 'FOLLOW', 'targetId': 10",
        "'type': 'ATTACK_GROUND', 'to': [25, 20]",
        "'type': 'MOVE_TO', 'to': [30, 20], 'formation': 'WEDGE', 'matchSpeed': true",
        "'type': 'MOVE_TO', 'to': [30, 20], 'queue': true",
    };
    static const char scenario[] =
        "{'size': [40, 40], 'archetypes': {'default': {'health': {'locked': true}, 'attack': {'minAimTime': 0.3}}},"
        "'spawns': [{'count': 9, 'at': [16, 20]}, {'team': 1, 'count': 4, 'at': [24, 20]}]}";
    for (size_t i = 0; i < MUSTER_COUNT_OF(orders); i++) {
        Battle once = battle_start("%s", scenario), often = battle_start("%s", scenario);
        battle_order(&once, "'team': 0, %s", orders[i]);
        for (int32_t tick = 1; tick <= 200; tick++) {
            battle_order(&often, "'team': 0, %s", orders[i]);
            battle_skip_to(&often, tick, 0);
        }
        battle_skip_to(&once, 200, 0);
        if (muster_world_hash(once.world) != muster_world_hash(often.world)) fail_msg("%s", orders[i]);
        battle_end(&once);
        battle_end(&often);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_stops_blows),
        cmocka_unit_test(a_shooter_steps_aside_for_a_clear_line),
        cmocka_unit_test(a_march_passes_an_enemy_out_of_reach),
        cmocka_unit_test(an_enemy_out_of_reach_is_dropped_for_one_round_a_corner),
        cmocka_unit_test(a_march_is_not_drawn_into_a_detour_on_which_it_would_lose_its_target),
        cmocka_unit_test(one_on_hold_turns_from_a_target_behind_a_wall_to_one_that_it_can_hit),
        cmocka_unit_test(a_large_building_is_found_by_its_edge),
        cmocka_unit_test(and_under_fog_too),
        cmocka_unit_test(the_same_order_again_does_not_cancel_aiming),
        cmocka_unit_test(each_swing_has_an_animation_and_a_clip_of_its_own),
        cmocka_unit_test(an_order_that_is_sent_in_every_tick_gives_the_same_battle_as_one_sent_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
