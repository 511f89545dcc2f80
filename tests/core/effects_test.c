/* Effects, as commands and deaths deliver them. */
#include "tests/core/support/gameplay.h"

#define IDLE "'default': {" PASSIVE "}"

TEST(effects_land_in_the_next_tick_and_credit_their_source) {
    Battle battle =
        battle_start("{'archetypes': {'default': {'defence': {'armor': 2}, " PASSIVE
                     "}}, 'spawns': [{'at': [5, 5]}, {'team': 1, 'positions': [[20, 20], [22, 20], [26, 20]]}]}");
    MusterResults results =
        battle_apply(&battle, MUSTER_COMMAND_APPLY,
                     "{'select': {'circle': [21, 20, 3]}, 'sourceId': 1, 'effects': [{'damage': {'amount': 30}}]}");
    assert_int_equal(results.items[0].count, 2);
    assert_health(&battle, 2, 100);
    run_for(&battle, 5);
    assert_json(battle_event(&battle, 2, "hit", 0),
                "{'tick': 1, 'causerKind': 'EFFECT', 'instigatorId': 1, 'dmgDealt': 28, 'hitDirection': [-1, 0, 0]}");
    assert_null(battle_event(&battle, 2, "hit", 1));
    assert_health(&battle, 4, 100);
    assert_int_equal(battle_agent(&battle, 1).statistics.total_damage, 56 * MUSTER_POINT);
    battle_end(&battle);
}

TEST(damage_lands_before_healing_and_the_dead_are_not_healed) {
    Battle battle = battle_start("{'spawns': [{'count': 2}]}");
    put_on(&battle, 1, "{'heal': {'amount': 50}}, {'damage': {'amount': 30}}");
    put_on(&battle, 2, "{'heal': {'amount': 50}}, {'damage': {'amount': 100}}");
    run_for(&battle, 1);
    assert_json(battle_event(&battle, 1, "heal", 0), "{'amount': 30, 'health': 100, 'instigatorId': -1}");
    assert_false(battle_agent(&battle, 2).alive);
    assert_null(battle_event(&battle, 2, "heal", 0));
    assert_near(team_totals(&battle, 0).health, 100, 0);
    battle_end(&battle);
}

TEST(a_teleport_ends_at_a_free_place_and_stays_there) {
    Battle battle = battle_start("{'obstacles': [{'rect': [50, 40, 60, 60]}], 'spawns': [{'at': [5, 5], 'order': "
                                 "{'type': 'MOVE_TO', 'to': [8, 5]}}]}");
    run_for(&battle, 40);
    put_on(&battle, 1, "{'teleport': {'to': [51, 50]}}");
    run_for(&battle, 60);
    assert_near(distance_to(battle_agent(&battle, 1), 49.5, 50), 0, 0.05);
    assert_int_equal(battle_apply(&battle, MUSTER_COMMAND_APPLY,
                                  "{'select': {'circle': [50, 50, 2]}, 'effects': [{'launch': {'speed': 10}}]}")
                         .items[0]
                         .count,
                     1);
    run_for(&battle, 20);
    assert_near(battle_agent(&battle, 1).position[0], 47.6, 0.3);
    battle_end(&battle);
}

TEST(a_transform_keeps_the_id_and_the_share_of_health) {
    Battle battle = battle_start(
        "{'archetypes': {'ogre': {'health': {'max': 400}, 'shield': {'max': 9}}}, 'spawns': [{'health': 0.25}]}");
    put_on(&battle, 1, "{'transform': 'ogre'}");
    run_for(&battle, 2);
    assert_json(battle_event(&battle, 1, "transform", 0),
                "{'selfEntity': {'archetype': 'ogre'}, 'previousArchetype': 'default', 'previousTeam': 0}");
    assert_health(&battle, 1, 100);
    assert_shield(&battle, 1, 9);
    battle_end(&battle);
}

TEST(a_convert_stops_a_fight_and_can_decide_the_battle) {
    Battle battle = battle_start("{'spawns': [{'at': [10, 10]}, {'team': 1, 'at': [12, 10], 'facing': 180}]}");
    run_for(&battle, 12);
    put_on(&battle, 2, "{'convert': 0}");
    run_for(&battle, 100);
    assert_health(&battle, 1, 90);
    assert_health(&battle, 2, 90);
    assert_int_equal(team_totals(&battle, 0).alive, 2);
    assert_int_equal(muster_world_summary(battle.world).outcome.tick, 13);
    battle_end(&battle);
}

TEST(a_death_splits_in_two_a_tick_later_and_keeps_the_battle_open) {
    Battle battle = battle_start(
        "{'archetypes': {" IDLE ", 'slime': {" PASSIVE
        ", 'death': {'despawnDelay': 0, 'effects': [{'spawn': {'count': 2}}, {'fx': {'subTypeIndex': 3}}]}}},"
        "'spawns': [{'at': [5, 5]}, {'archetype': 'slime', 'team': 1, 'at': [30, 30]}]}");
    put_on(&battle, 2, "{'damage': {'amount': 100}}");
    run_for(&battle, 1);
    assert_int_equal(team_totals(&battle, 1).alive, 0);
    run_for(&battle, 5);
    assert_int_equal(team_totals(&battle, 1).alive, 2);
    assert_near(distance_to(battle_agent(&battle, 4), 30, 30), 0.75, 0.01);
    assert_json(battle_event(&battle, 1, "fx", 0),
                "{'tick': 2, 'operation': 'SPAWN', 'subTypeIndex': 3, 'spawnTransform': {'translation': [30, 30, 0]}}");
    assert_int_equal(muster_world_summary(battle.world).outcome.tick, 0);
    battle_end(&battle);
}

TEST(a_chain_of_blasts_advances_one_link_a_tick) {
    Battle battle = battle_start(
        "{'archetypes': {'default': {'death': {'select': {'radius': 2}, 'effects': [{'damage': {'amount': 100}}]}}},"
        "'spawns': [{'count': 10, 'columns': 10}]}");
    put_on(&battle, 1, "{'damage': {'amount': 100}}");
    run_for(&battle, 12);
    for (int32_t id = 1; id <= 10; id++) assert_int_equal(battle_tick_of(&battle, id, "death", "OUT_OF_HEALTH"), id);
    assert_int_equal(team_totals(&battle, 0).friendly_kills, 9);
    assert_near(team_totals(&battle, 0).friendly_damage, 900, 0);
    battle_end(&battle);
}

TEST(a_death_that_spawns_what_dies_at_once_is_bounded_by_the_limit) {
    Battle battle = battle_start("{'maxAgents': 300, 'archetypes': {'default': {'death': {'lifeSpan': 0, "
                                 "'despawnDelay': 0, 'effects': [{'spawn': {'count': 2}}]}}}, 'spawns': [{}]}");
    assert_int_equal(battle_skip_to(&battle, 7, MUSTER_EVENT_DEATH), 1 + 2 + 4 + 8);
    assert_in_range(battle_skip_to(&battle, 207, MUSTER_EVENT_DEATH), 1000, 100 * 300);
    assert_true(muster_world_summary(battle.world).skipped_agents > 0);
    battle_end(&battle);
}

TEST(effects_that_are_still_to_land_are_in_a_snapshot) {
    Battle battle = battle_start("{'spawns': [{}]}");
    uint64_t before = muster_world_hash(battle.world);
    put_on(&battle, 1, "{'damage': {'amount': 7}}");
    assert_true(muster_world_hash(battle.world) != before);
    MusterSnapshot snapshot;
    MusterError error;
    assert_true(muster_world_save(battle.world, MUSTER_SNAPSHOT_LOCKSTEP, &snapshot, &error));
    muster_world_destroy(battle.world);
    battle.world = muster_world_load(snapshot.bytes, snapshot.size, NULL, &error);
    free(snapshot.bytes);
    run_for(&battle, 3);
    assert_health(&battle, 1, 93);
    battle_end(&battle);
}

TEST(a_fall_counts_for_the_team_that_launched) {
    Battle battle = battle_start("{'killZ': -3, 'pits': [{'rect': [13, 0, 40, 40]}], 'archetypes': {" IDLE
                                 ", 'ogre': {'debuffs': {'launch': {}}}},"
                                 "'spawns': [{'archetype': 'ogre', 'at': [10, 10]}, {'team': 1, 'at': [12, 10]}]}");
    run_for(&battle, 60);
    assert_int_equal(team_totals(&battle, 0).kills, 0);
    assert_int_equal(team_totals(&battle, 0).fall_kills, 1);
    battle_end(&battle);
}

TEST(unknown_names_are_refused_with_the_nearest) {
    Battle battle = battle_start(
        "{'statuses': {'burning': {}}, 'archetypes': {'ogre': {'abilities': {'stomp': {}}}}, 'spawns': [{}]}");
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_APPLY, "{'select': {}, 'effects': [{'status': 'burnin'}]}"),
                   "effects[0].status", "\"burning\"");
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_APPLY, "{'select': {}, 'effects': [{'transform': 'orge'}]}"),
                   "effects[0].transform", "\"ogre\"");
    assert_refusal(
        battle_refuse(&battle, MUSTER_COMMAND_ORDER, "{'orders': [{'team': 0, 'type': 'CAST', 'ability': 'stamp'}]}"),
        "orders[0].ability", "\"stomp\"");
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_SET_ARCHETYPES,
                                 "{'archetypes': {'imp': {'attack': {'effects': [{'status': 'wet'}]}}}}"),
                   "archetypes.imp.attack.effects[0].status", "define it under statuses");
    battle_end(&battle);
}

TEST(an_ability_stays_while_an_effect_that_names_it_has_yet_to_land) {
    Battle battle = battle_start("{'archetypes': {'ogre': {'abilities': {'stomp': {}}}}, 'spawns': [{}]}");
    put_on(&battle, 1, "{'spawn': {'archetype': 'ogre', 'order': {'type': 'CAST', 'ability': 'stomp'}}}");
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_SET_ARCHETYPES, "{'archetypes': {'ogre': {}}}"), "archetypes",
                   "run a tick first");
    run_for(&battle, 1);
    battle_apply(&battle, MUSTER_COMMAND_SET_ARCHETYPES, "{'archetypes': {'ogre': {}}}");
    battle_end(&battle);
}

TEST(the_first_rules_refuse_effects_until_the_world_moves_on) {
    Battle battle = battle_start("{'rules': 1, 'spawns': [{}]}");
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_APPLY, "{'select': {}, 'effects': [{'heal': {}}]}"), "effects",
                   "needs rules 2");
    battle_apply(&battle, MUSTER_COMMAND_SET_RULES, "{'rules': 2}");
    put_on(&battle, 1, "{'damage': {}}, {'heal': {}}");
    run_for(&battle, 1);
    assert_non_null(battle_event(&battle, 1, "heal", 0));
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_land_in_the_next_tick_and_credit_their_source),
        cmocka_unit_test(damage_lands_before_healing_and_the_dead_are_not_healed),
        cmocka_unit_test(a_teleport_ends_at_a_free_place_and_stays_there),
        cmocka_unit_test(a_transform_keeps_the_id_and_the_share_of_health),
        cmocka_unit_test(a_convert_stops_a_fight_and_can_decide_the_battle),
        cmocka_unit_test(a_death_splits_in_two_a_tick_later_and_keeps_the_battle_open),
        cmocka_unit_test(a_chain_of_blasts_advances_one_link_a_tick),
        cmocka_unit_test(a_death_that_spawns_what_dies_at_once_is_bounded_by_the_limit),
        cmocka_unit_test(effects_that_are_still_to_land_are_in_a_snapshot),
        cmocka_unit_test(a_fall_counts_for_the_team_that_launched),
        cmocka_unit_test(unknown_names_are_refused_with_the_nearest),
        cmocka_unit_test(an_ability_stays_while_an_effect_that_names_it_has_yet_to_land),
        cmocka_unit_test(the_first_rules_refuse_effects_until_the_world_moves_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
