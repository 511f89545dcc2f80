/* Tests of an FX host's life and position, and of the cues that start one. */
#include "tests/core/support/hosts.h"

TEST(a_host_spawns_after_its_delay_and_ends_after_its_life_span) {
    Battle battle = battle_start("{}");
    battle_run_to(&battle, 4);
    add_host(&battle, "'delay': 0.5, 'lifeSpan': 1, 'subTypeIndex': 3", "'position': [7, 8, 9], 'launchSpeed': 12");
    add_host(&battle, "'lifeSpan': 0", "");
    add_host(&battle, "'lifeSpan': -1", "");
    assert_int_equal(add_host(&battle, "'enable': false", ""), MUSTER_NOBODY);
    battle_run_to(&battle, 14);
    assert_false(host_of(&battle, 1).is_active);
    battle_run_to(&battle, 200);
    assert_string_equal(battle_story(&battle, 1, "fx"), "15:SPAWN 35:DESTROY");
    assert_string_equal(battle_story(&battle, 2, "fx"), "5:SPAWN 5:DESTROY");
    assert_json(battle_event(&battle, 1, "fx", 0),
                "{'ownerUniqueId': -1, 'attachToId': -1, 'subTypeIndex': 3, 'launchSpeed': 12,"
                "'spawnTransform': {'translation': [7, 8, 9]}, 'components': []}");
    assert_json(battle_event(&battle, 1, "fx", 1), "{'reason': 'LIFE_SPAN'}");
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN_FX, "{'hosts': [3]}");
    battle_run_to(&battle, 210);
    assert_json(battle_event(&battle, 3, "fx", 1), "{'tick': 201, 'operation': 'DESTROY', 'reason': 'DESPAWNED'}");
    battle_end(&battle);
}

TEST(a_host_that_never_spawned_ends_in_silence) {
    Battle battle = battle_start("{'spawns': [{}]}");
    add_host(&battle, "'delay': 1", "");
    add_host(&battle, "'delay': 1, 'attached': true", "'attachToId': 1");
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN_FX, "{'hosts': [1]}");
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'team': 0}");
    assert_int_equal(battle_skip_to(&battle, 50, MUSTER_EVENT_FX), 0);
    assert_int_equal(muster_world_summary(battle.world).networked_fx_hosts.active, 0);
    battle_end(&battle);
}

static void assert_release(const char *method, const char *expected) {
    Battle battle = battle_start("{}");
    battle_apply(
        &battle, MUSTER_COMMAND_SPAWN_FX,
        "{'hosts': [{'config': {'lifeSpan': 0, 'niagaraAsset': 'n', 'cascadeAsset': 'c', 'cascadePoolMethod': '%s'}}]}",
        method);
    battle_run_to(&battle, 1);
    const json_t *components = json_object_get(battle_event(&battle, 1, "fx", 1), "components");
    assert_json(json_array_get(components, 0),
                "{'system': 'NIAGARA', 'asset': 'n', 'release': ['DEACTIVATE', 'RELEASE_TO_POOL']}");
    assert_json(json_array_get(components, 1), expected);
    battle_end(&battle);
}

TEST(components_are_released_by_their_pool_method) {
    assert_release("MANUAL_RELEASE", "{'system': 'CASCADE', 'asset': 'c', 'release': ['RELEASE_TO_POOL']}");
    assert_release("MANUAL_RELEASE_ON_COMPLETE", "{'release': ['DEACTIVATE']}");
    assert_release("NONE", "{'release': ['DEACTIVATE', 'DESTROY']}");
}

TEST(an_attached_host_is_its_parent_times_its_offset) {
    const double half = sqrt(0.5);
    Battle battle = battle_start("{'spawns': [{'at': [50, 50], 'facing': 90}]}");
    add_host(&battle,
             "'attached': true, 'transform': {'translation': [2, 1, 3], 'rotation': [1, 0, 0, 1], 'scale': [2, 2, 2]}",
             "'attachToId': 1");
    add_host(&battle, "'transform': {'translation': [2, 1, 3]}", "'ownerId': 1");
    battle_order(&battle, "'team': 0, 'type': 'MOVE_TO', 'to': [10, 50]");
    battle_run_to(&battle, 20);
    MusterFxTransforms transforms = transforms_of(&battle, 1);
    assert_parts(transforms.spawn.translation, battle_agent(&battle, 1).position[0] - 2, 49, 3);
    assert_parts(transforms.spawn.rotation, 0, half, half, 0);
    assert_parts(transforms.spawn.scale, 2, 2, 2);
    assert_parts(transforms.spawn_event_parent.rotation, 0, 0, half, half);
    assert_parts(transforms.spawn_event_world.translation, 49, 52, 3);
    assert_parts(transforms.spawn_event_world.rotation, 0.5, 0.5, 0.5, 0.5);
    assert_parts(transforms.initial_relative.translation, 2, 1, 3);
    assert_parts(transforms_of(&battle, 2).spawn.translation, 49, 52, 3);
    battle_end(&battle);
}

TEST(a_cpu_host_closes_part_of_the_way_each_tick) {
    Battle battle = battle_start("{'spawns': [{'at': [50, 50]}]}");
    add_host(&battle, "'attached': true, 'subTypeIndex': 0, 'interpMode': 'CPU', 'interpSpeed': 4", "'attachToId': 1");
    add_host(&battle, "'attached': true, 'interpMode': 'CPU'", "'attachToId': 1");
    battle_run_to(&battle, 1);
    battle_order(&battle, "'team': 0, 'type': 'MOVE_TO', 'to': [150, 50]");
    double x = 50;
    for (int32_t tick = 2; tick < 30; tick++) {
        battle_run_to(&battle, tick);
        x += (battle_agent(&battle, 1).position[0] - x) * 0.2;
        assert_parts(transforms_of(&battle, 1).spawn.translation, x, 50, 0);
        assert_parts(transforms_of(&battle, 2).spawn.translation, battle_agent(&battle, 1).position[0], 50, 0);
    }
    battle_end(&battle);
}

TEST(a_host_does_not_follow_the_next_agent_in_its_parents_slot) {
    Battle battle = battle_start("{'spawns': [{'at': [50, 50]}]}");
    add_host(&battle, "'attached': true", "'attachToId': 1");
    add_host(&battle, "'attached': true, 'despawnWhenNoParent': false", "'attachToId': 1");
    battle_run_to(&battle, 5);
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [1]}");
    battle_run_to(&battle, 6);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'at': [9, 9]}]}");
    battle_run_to(&battle, 9);
    assert_int_equal(battle_agent(&battle, 2).slot, 0);
    assert_json(battle_event(&battle, 1, "fx", 1), "{'tick': 6, 'operation': 'DESTROY', 'reason': 'NO_PARENT'}");
    assert_parts(transforms_of(&battle, 2).spawn.translation, 50, 50, 0);
    assert_int_equal(host_of(&battle, 2).attach_to_id, MUSTER_NOBODY);
    battle_end(&battle);
}

TEST(each_list_of_an_archetype_starts_its_hosts) {
    Battle battle =
        battle_start("{'archetypes': {'a': {'appear': {'delay': 0.1, 'fx': [{'subTypeIndex': 1}]}, 'attack': {'fx': "
                     "[{'subTypeIndex': 2, 'quantity': 2, 'spawnOrigin': 'AT_TARGET'}]}},"
                     "'v': {" PASSIVE ", 'health': {'max': 10}, 'sleep': {'fx': [{'subTypeIndex': 3}]}, 'hit': {'fx': "
                     "[{'subTypeIndex': 4}]}, 'death': {'fx': [{'subTypeIndex': 5}]}},"
                     "'p': {'patrol': {'fx': [{'subTypeIndex': 6}]}}}, 'spawns': [{'archetype': 'a', 'at': [50, 50]}, "
                     "{'archetype': 'v', 'team': 1, 'at': [52, 50]}, {'archetype': 'p'}]}");
    battle_run_to(&battle, 12);
    assert_json(battle_event(&battle, 1, "fx", 0), "{'tick': 1, 'subTypeIndex': 3, 'ownerUniqueId': 2}");
    assert_json(battle_event(&battle, 2, "fx", 0), "{'tick': 1, 'subTypeIndex': 6, 'ownerUniqueId': 3}");
    assert_json(battle_event(&battle, 3, "fx", 0),
                "{'tick': 3, 'subTypeIndex': 1, 'spawnTransform': {'translation': [50, 50, 0]}}");
    for (int64_t id = 4; id <= 5; id++) {
        assert_json(
            battle_event(&battle, id, "fx", 0),
            "{'tick': 10, 'subTypeIndex': 2, 'ownerUniqueId': 1, 'spawnTransform': {'translation': [52, 50, 0]}}");
    }
    assert_json(battle_event(&battle, 6, "fx", 0), "{'tick': 10, 'subTypeIndex': 4}");
    assert_json(battle_event(&battle, 7, "fx", 0), "{'tick': 10, 'subTypeIndex': 5}");
    battle_end(&battle);
}

TEST(a_bound_fx_starts_only_with_its_clip) {
    Battle battle = battle_start(
        "{'archetypes': {'a': {'attack': {'cooldown': 0.05, 'fx': [{'bindToAnimIndex': 5, 'lifeSpan': -1}]},"
        "'animations': {'attacking': [{'index': 4}, {'index': 5}]}}, 'post': {" PASSIVE
        ", 'health': {'locked': true}}},"
        "'spawns': [{'archetype': 'a', 'at': [50, 50]}, {'archetype': 'post', 'team': 1, 'at': [52, 50]}]}");
    int32_t hosts = 0;
    for (int32_t swing = 0; swing < 20; swing++) {
        battle_run_to(&battle, 21 * swing + 10);
        hosts +=
            json_integer_value(json_object_get(
                json_object_get(battle_event(&battle, 1, "animStateChange", 2 * swing), "animData"), "index")) == 5;
        assert_int_equal(muster_world_summary(battle.world).networked_fx_hosts.active, hosts);
    }
    assert_in_range(hosts, 1, 19);
    battle_end(&battle);
}

TEST(spawn_rates_follow_the_population) {
    static const struct {
        int living;
        double rate;
    } cases[] = {{0, 0.9}, {100, 0.9}, {150, 0.7}, {200, 0.5}, {300, 0.1}, {900, 0.1}};
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        Battle battle = battle_start("{'spawns': [{'count': %d}]}", cases[i].living);
        add_host(&battle, "'quantity': 20000, 'spawnProbability': [100, 0.9, 300, 0.1]", "");
        assert_near((double)battle_skip_to(&battle, 3, MUSTER_EVENT_FX) / 20000, cases[i].rate, 0.012);
        battle_end(&battle);
    }
}

TEST(a_refresh_announces_each_active_host_once_and_is_in_no_hash) {
    Battle battle = battle_start("{}");
    add_host(&battle, "'niagaraAsset': 'n'", "");
    add_host(&battle, "'delay': 1", "");
    battle_run_to(&battle, 2);
    uint64_t hash = muster_world_hash(battle.world);
    battle_apply(&battle, MUSTER_COMMAND_REFRESH_FX, "{}");
    assert_int_equal(muster_world_hash(battle.world), hash);
    battle_run_to(&battle, 30);
    assert_string_equal(battle_story(&battle, 1, "fx"), "1:SPAWN 3:REFRESH");
    assert_string_equal(battle_story(&battle, 2, "fx"), "21:SPAWN");
    assert_json(battle_event(&battle, 1, "fx", 1), "{'pairedFxEntity': 1, 'components': [{'asset': 'n'}]}");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_spawns_after_its_delay_and_ends_after_its_life_span),
        cmocka_unit_test(a_host_that_never_spawned_ends_in_silence),
        cmocka_unit_test(components_are_released_by_their_pool_method),
        cmocka_unit_test(an_attached_host_is_its_parent_times_its_offset),
        cmocka_unit_test(a_cpu_host_closes_part_of_the_way_each_tick),
        cmocka_unit_test(a_host_does_not_follow_the_next_agent_in_its_parents_slot),
        cmocka_unit_test(each_list_of_an_archetype_starts_its_hosts),
        cmocka_unit_test(a_bound_fx_starts_only_with_its_clip),
        cmocka_unit_test(spawn_rates_follow_the_population),
        cmocka_unit_test(a_refresh_announces_each_active_host_once_and_is_in_no_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
