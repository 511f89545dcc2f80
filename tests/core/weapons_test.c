/* What a weapon can aim at and do, and those who fly. */
#include "tests/core/support/cases.h"
#include "tests/core/support/gameplay.h"

TEST(a_healer_is_a_weapon_aimed_at_hurt_allies) {
    for (int shoots = 0; shoots < 2; shoots++) {
        Battle battle =
            battle_start("{'archetypes': {'default': {" PASSIVE
                         "}, 'medic': {'attack': {'mode': '%s', 'targets': {'relation': 'ALLY', 'healthBelow': 1}, "
                         "'effects': [{'heal': {'amount': 20}}]}}},"
                         "'spawns': [{'archetype': 'medic', 'at': [10, 10], 'health': 0.5}, {'positions': [[16, 10], "
                         "[10, 18]], 'health': 0.7}, {'team': 1, 'at': [8, 10], 'health': 0.5}]}",
                         shoots ? "PROJECTILE" : "DAMAGE");
        battle_run_to(&battle, 300);
        for (int32_t id = 1; id <= 4; id++) assert_health(&battle, id, id == 2 || id == 3 ? 100 : 50);
        assert_null(battle_event(&battle, 2, "hit", 0));
        assert_int_equal(battle_agent(&battle, 1).target_id, MUSTER_NOBODY);
        battle_end(&battle);
    }
}

TEST(blows_from_the_side_and_from_behind_do_more) {
    static const double losses[] = {20, 15, 10, 15};
    for (int turns = 0; turns < 4; turns++) {
        Battle battle = battle_start(
            "{'archetypes': {'default': {" PASSIVE
            "}, 'rogue': {'damage': {'flankMultiplier': 1.5, 'rearMultiplier': 2}}},"
            "'spawns': [{'archetype': 'rogue', 'at': [10, 10]}, {'team': 1, 'at': [12, 10], 'facing': %d}]}",
            90 * turns + 30);
        battle_run_to(&battle, 10);
        assert_health(&battle, 2, 100 - losses[turns]);
        battle_end(&battle);
    }
}

TEST(priorities_come_before_the_nearest) {
    Battle battle =
        battle_start("{'archetypes': {'default': {" PASSIVE "}, 'mage': {'tags': ['soft'], " PASSIVE
                     "}, 'hunter': {'trace': {'priorities': [{'healthBelow': 0.3}, {'tags': ['soft']}]}, 'damage': "
                     "{'amount': 100}}},"
                     "'spawns': [{'archetype': 'hunter', 'at': [20, 20]}, {'team': 1, 'at': [22, 20]}, {'archetype': "
                     "'mage', 'team': 1, 'at': [20, 24]}, {'team': 1, 'at': [14, 20], 'health': 0.2}]}");
    battle_run_to(&battle, 200);
    assert_true(battle_tick_of(&battle, 4, "death", "OUT_OF_HEALTH") <
                battle_tick_of(&battle, 3, "death", "OUT_OF_HEALTH"));
    assert_true(battle_tick_of(&battle, 3, "death", "OUT_OF_HEALTH") <
                battle_tick_of(&battle, 2, "death", "OUT_OF_HEALTH"));
    battle_end(&battle);
}

TEST(fliers_cross_walls_pits_and_walkers_in_a_line_but_keep_apart_from_each_other) {
    Battle battle =
        battle_start("{'size': [80, 20], 'obstacles': [{'rect': [20, 0, 25, 20]}], 'pits': [{'rect': [30, 0, 35, "
                     "20]}], 'archetypes': {'bird': {'move': {'flying': true}}},"
                     "'spawns': [{'at': [45, 10]}, {'archetype': 'bird', 'at': [10, 10], 'order': {'type': 'MOVE_TO', "
                     "'to': [70, 10]}}, {'archetype': 'bird', 'count': 2, 'positions': [[22, 3]]}]}");
    battle_run_to(&battle, 205);
    assert_near(distance_to(battle_agent(&battle, 1), 45, 10), 0, 0);
    assert_near(distance_to(battle_agent(&battle, 2), 70, 10), 0, 1);
    assert_near(distance_to(battle_agent(&battle, 3), 22, 3), 0.5, 0.02);
    battle_end(&battle);
}

TEST(a_shot_at_a_flier_passes_over_walls_and_walkers) {
    Battle battle = battle_start("{'obstacles': [{'rect': [15, 0, 16, 20]}], 'archetypes': {'default': {" PASSIVE
                                 "}, 'bird': {'move': {'flying': true}, " PASSIVE "},"
                                 "'flak': {'attack': {'mode': 'PROJECTILE', 'range': 9, 'targets': {'tags': "
                                 "['flying']}}, 'damage': {'radius': 3}}},"
                                 "'spawns': [{'archetype': 'flak', 'at': [10, 10]}, {'team': 1, 'positions': [[13, "
                                 "10], [18, 10]]}, {'archetype': 'bird', 'team': 1, 'at': [19, 10]}]}");
    battle_run_to(&battle, 20);
    for (int32_t id = 2; id <= 4; id++) assert_health(&battle, id, id == 4 ? 90 : 100);
    battle_end(&battle);
}

static void charge(Case *c) {
    battle_patch(&c->battle, "{'cav': {'damage': {'charge': {}}}}");
    battle_run_to(&c->battle, case_ticks(c, 100));
    int32_t thrown = 0;
    for (int32_t id = 19; id <= 218; id++) {
        const json_t *hit = battle_event(&c->battle, id, "hit", 0),
                     *launch = json_object_get(json_object_get(hit, "debuffInfo"), "launch");
        thrown += json_number_value(json_object_get(hit, "dmgDealt")) > 2 * 15 &&
                  json_number_value(json_object_get(launch, "speed")) > 5;
    }
    assert_in_range(thrown, 6, 60);
    double farthest = 0;
    for (int32_t id = 1; id <= 18; id++) farthest = fmax(farthest, case_agent(c, id).position[0]);
    assert_true(farthest > 35);
}

TEST(a_charge_hurts_and_throws_the_front_ranks_and_rides_into_them) {
    for_each_variant("cavalry-charge", charge);
}

TEST(a_charge_does_more_by_the_closing_speed_and_only_once) {
    Battle battle = battle_start("{'archetypes': {'post': {'move': {'speed': 0}, " PASSIVE
                                 "}, 'default': {'move': {'speed': 8}, 'damage': {'charge': {'amount': 2}}}},"
                                 "'spawns': [{'at': [10, 10], 'order': {'type': 'ATTACK', 'targetId': 2}}, "
                                 "{'archetype': 'post', 'team': 1, 'at': [40, 10]}]}");
    battle_run_to(&battle, 120);
    assert_json(battle_event(&battle, 2, "hit", 0), "{'dmgDealt': 26}");
    assert_json(battle_event(&battle, 2, "hit", 1), "{'dmgDealt': 10}");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healer_is_a_weapon_aimed_at_hurt_allies),
        cmocka_unit_test(blows_from_the_side_and_from_behind_do_more),
        cmocka_unit_test(priorities_come_before_the_nearest),
        cmocka_unit_test(fliers_cross_walls_pits_and_walkers_in_a_line_but_keep_apart_from_each_other),
        cmocka_unit_test(a_shot_at_a_flier_passes_over_walls_and_walkers),
        cmocka_unit_test(a_charge_hurts_and_throws_the_front_ranks_and_rides_into_them),
        cmocka_unit_test(a_charge_does_more_by_the_closing_speed_and_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
