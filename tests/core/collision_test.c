/* Pushing, and crowds in the open. */
#include "tests/core/support/crowd.h"

static void assert_parted(const char *left, const char *right, double left_x, double right_x) {
    Battle battle =
        battle_start("{'archetypes': {'l': {%s}, 'r': {%s}}, 'spawns': ["
                     "{'archetype': 'l', 'positions': [[50, 50]]}, {'archetype': 'r', 'positions': [[50.2, 50]]}]}",
                     left, right);
    battle_run_to(&battle, 1);
    assert_near(distance_to(battle_agent(&battle, 1), left_x, 50), 0, 1e-3);
    assert_near(distance_to(battle_agent(&battle, 2), right_x, 50), 0, 1e-3);
    battle_end(&battle);
}

TEST(two_circles_part_by_mass_in_one_tick) {
    assert_parted("", "", 49.6, 50.6);
    assert_parted("", "'collider': {'mass': 3}", 49.4, 50.4);
    assert_parted("", "'move': {'speed': 0}", 49.2, 50.2);
    assert_parted("'move': {'speed': 0}", "'move': {'speed': 0}", 50, 50.2);
    assert_parted("'collider': {'radius': 10, 'mass': 1e6}", "'collider': {'radius': 0.05}", 50, 60.05);
}

TEST(a_corpse_does_not_collide) {
    Battle battle = battle_start(
        "{'archetypes': {'brief': {'death': {'lifeSpan': 0}}}, 'spawns': [{'archetype': 'brief'}, {'atTick': 2}]}");
    battle_run_to(&battle, 9);
    assert_near(distance_to(battle_agent(&battle, 2), 100, 100), 0, 0);
    battle_end(&battle);
}

TEST(the_edge_of_the_field_is_a_wall) {
    Battle battle = battle_start("{'size': [20, 20], 'spawns': [{'order': {'type': 'MOVE_TO', 'to': [0, 20]}}]}");
    battle_patch(&battle, "{'default': {'move': {'acceptanceRadius': 0}}}");
    run_to_rest(&battle, 400);
    assert_near(distance_to(battle_agent(&battle, 1), 0.5, 19.5), 0, 0.02);
    battle_end(&battle);
}

TEST(two_who_meet_head_on_pass_each_other) {
    Battle battle = battle_start("{'spawns': [{'at': [20, 50], 'order': {'type': 'MOVE_TO', 'to': [40, 50]}},"
                                 "{'at': [40, 50], 'order': {'type': 'MOVE_TO', 'to': [20, 50]}}]}");
    run_to_rest(&battle, 320);
    assert_near(distance_to(battle_agent(&battle, 1), 40, 50), 0, 1);
    assert_near(distance_to(battle_agent(&battle, 2), 20, 50), 0, 1);
    battle_end(&battle);
}

TEST(a_walker_gets_past_a_stranger_who_has_arrived_in_its_way) {
    Battle battle = battle_start(
        "{'archetypes': {'rock': {'move': {'speed': 0}}}, 'spawns': [{'at': [20, 50], 'order': {'type': 'MOVE_TO', "
        "'to': [60, 50]}},"
        "{'at': [30, 50], 'order': {'type': 'MOVE_TO', 'to': [30, 50]}}, {'archetype': 'rock', 'at': [59, 52]},"
        "{'archetype': 'rock', 'at': [45, 50]}, {'count': 500, 'at': [150, 150]}]}");
    run_to_rest(&battle, 500);
    assert_near(distance_to(battle_agent(&battle, 1), 60, 50), 0, 1);
    battle_end(&battle);
}

TEST(two_armies_pass_through_each_other) {
    Battle battle = battle_start(
        "{'spawns': [{'count': 400, 'at': [40, 100], 'spacing': 2, 'order': {'type': 'MOVE_TO', 'to': [160, 100]}},"
        "{'count': 400, 'at': [160, 100], 'spacing': 2, 'order': {'type': 'MOVE_TO', 'to': [40, 100]}}]}");
    run_to_rest(&battle, 2500);
    for (int32_t id = 1; id <= 800; id++) assert_near(battle_agent(&battle, id).position[0], id <= 400 ? 160 : 40, 30);
    battle_end(&battle);
}

/* A worker's range counts as a pile by its mean number of contacts, which bystanders bring down. */
static Battle pile(int32_t rules, const char *orders[2], int32_t bystanders) {
    return battle_start("{'rules': %d, 'size': [300, 300], 'archetypes': {'default': {" PASSIVE "},"
                        "'heavy': {'collider': {'radius': 0.8, 'mass': 3}, " PASSIVE "}}, 'spawns': ["
                        "{'count': 40, 'area': [20, 20, 22, 22], 'order': {%s}},"
                        "{'count': 20, 'area': [20, 20, 22, 22], 'order': {%s}, 'archetype': 'heavy'},"
                        "{'count': 20, 'area': [20, 20, 22, 22], 'order': {%s}, 'team': 1},"
                        "{'count': %d, 'at': [200, 200], 'spacing': 3, 'team': 2}]}",
                        rules, orders[0], orders[1], orders[1], bystanders);
}

static void assert_same_pile(int32_t rules, const char *orders[2]) {
    Battle alone = pile(rules, orders, 1), watched = pile(rules, orders, 1500);
    battle_skip_to(&alone, 12, 0);
    battle_skip_to(&watched, 12, 0);
    for (int32_t id = 1; id <= 80; id++) {
        MusterAgent expected = battle_agent(&watched, id);
        assert_near(distance_to(battle_agent(&alone, id), expected.position[0], expected.position[1]), 0, 0);
    }
    battle_end(&alone);
    battle_end(&watched);
}

TEST(a_pile_is_pushed_as_its_pairs_would_be) {
    const char *orders[] = {"'type': 'STOP'", "'type': 'HOLD'", "'type': 'MOVE_TO', 'to': [90, 21]",
                            "'type': 'MOVE_TO', 'to': [1, 30]"};
    for (int32_t rules = 1; rules <= 2; rules++) {
        for (size_t i = 0; i < 16; i++) assert_same_pile(rules, (const char *[]){orders[i / 4], orders[i % 4]});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_circles_part_by_mass_in_one_tick),
        cmocka_unit_test(a_corpse_does_not_collide),
        cmocka_unit_test(the_edge_of_the_field_is_a_wall),
        cmocka_unit_test(two_who_meet_head_on_pass_each_other),
        cmocka_unit_test(a_walker_gets_past_a_stranger_who_has_arrived_in_its_way),
        cmocka_unit_test(two_armies_pass_through_each_other),
        cmocka_unit_test(a_pile_is_pushed_as_its_pairs_would_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
