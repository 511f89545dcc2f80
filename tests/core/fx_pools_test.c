/* The pools of FX hosts, their limits, and keeping local hosts apart. */
#include "tests/core/support/generator.h"
#include "tests/core/support/hosts.h"

TEST(a_reused_slot_keeps_only_its_paired_entity) {
    Battle battle = battle_start("{'spawns': [{}]}");
    add_host(&battle, "'lifeSpan': 0.1, 'attached': true, 'niagaraAsset': 'n'", "'ownerId': 1, 'launchSpeed': 5");
    MusterFxHost first = host_of(&battle, 1);
    battle_run_to(&battle, 5);
    MusterFxHost local = host_of(&battle, add_host(&battle, "'lockstepNetworked': false", ""));
    assert_true(local.id == MUSTER_LOCAL_HOST_BIT && !local.is_pooled && !first.is_pooled);
    assert_int_equal(add_host(&battle, "", "'position': [1, 2]"), 2);
    battle_run_to(&battle, 6);
    assert_true(host_of(&battle, 2).is_pooled && host_of(&battle, 2).paired_fx_entity == first.paired_fx_entity);
    assert_json(battle_event(&battle, 2, "fx", 0),
                "{'ownerUniqueId': -1, 'attachToId': -1, 'launchSpeed': 0, 'components': [],"
                "'spawnEventParentTransform': {'translation': [1, 2, 0]}}");
    assert_json(json_array_get(battle.events, json_array_size(battle.events) - 1), "{'hostId': 1073741824}");
    battle_end(&battle);
}

TEST(an_idle_slot_expires_with_its_paired_entity) {
    Battle battle = battle_start("{'poolIdleLifeSpan': 1}");
    add_host(&battle, "'lifeSpan': 0.1", "");
    battle_run_to(&battle, 22);
    MusterPool pool = muster_world_summary(battle.world).networked_fx_hosts;
    assert_true(pool.active == 0 && pool.idle == 1 && pool.next_expiry_tick == 23);
    battle_run_to(&battle, 23);
    assert_int_equal(muster_world_summary(battle.world).networked_fx_hosts.idle, 0);
    MusterFxHost next = host_of(&battle, add_host(&battle, "", ""));
    assert_true(!next.is_pooled && next.paired_fx_entity == 2);
    battle_end(&battle);
}

TEST(a_request_past_the_limit_is_refused_and_a_trigger_is_skipped) {
    Battle battle =
        battle_start("{'maxFxHosts': 10, 'archetypes': {'default': {'appear': {'fx': [{'quantity': 1000000}]}}}}");
    MusterError error = battle_refuse(&battle, MUSTER_COMMAND_SPAWN_FX,
                                      "{'hosts': [{'config': {'quantity': 6}}, {'config': {'quantity': 5}}]}");
    assert_int_equal(error.status, MUSTER_LIMIT_EXCEEDED);
    assert_string_equal(error.field, "hosts[1].config.quantity");
    assert_string_equal(battle_refuse(&battle, MUSTER_COMMAND_SPAWN_FX, "{'hosts': [{}, {'attachToId': 7}]}").field,
                        "hosts[1].attachToId");
    add_host(&battle, "'quantity': 10, 'lockstepNetworked': false", "");
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{}]}");
    assert_int_equal(battle_skip_to(&battle, 1, MUSTER_EVENT_FX), 20);
    assert_int_equal(muster_world_summary(battle.world).skipped_fx_hosts, 999990);
    battle_end(&battle);
}

TEST(ids_step_over_the_other_pools_range) {
    const int64_t range = MUSTER_LOCAL_HOST_BIT;
    assert_int_equal(muster_next_host_id(range - 1), 2 * range);
    assert_int_equal(muster_next_host_id(2 * range - 1), 3 * range);
    assert_int_equal(muster_next_host_id(range), range + 1);
}

static void disable_local_configs(const MusterSchema *schema, void *value);

static void disable_in_field(const MusterField *field, void *place) {
    if (field->schema == &muster_fx_config_schema)
        ((MusterFxConfig *)place)->enable &= ((MusterFxConfig *)place)->lockstep_networked;
    if (field->schema) disable_local_configs(field->schema, place);
    MusterList list = field->item ? muster_list_at(place) : (MusterList){0};
    for (int32_t i = 0; i < list.count; i++)
        disable_in_field(field->item, (char *)list.items + (size_t)i * muster_field_size(field->item));
}

static void disable_local_configs(const MusterSchema *schema, void *value) {
    for (int32_t i = 0; i < schema->field_count; i++)
        disable_in_field(&schema->fields[i], (char *)value + schema->fields[i].offset);
}

static void apply_to_both(MusterWorld *with, MusterWorld *without, MusterCommand command) {
    MusterError error;
    muster_world_apply(with, &command, NULL, &error);
    disable_local_configs(muster_command_schema(command.type), &command);
    muster_world_apply(without, &command, NULL, &error);
    muster_command_free(&command);
}

TEST(local_hosts_change_no_hash_and_no_networked_event) {
    int64_t local_hosts = 0;
    for (uint64_t seed = 100; seed < 115; seed++) {
        Generator generator = {.state = seed, .crowd = 20};
        MusterScenario scenario = random_scenario(&generator);
        MusterWorld *with = world_of(&scenario, NULL);
        disable_local_configs(&muster_scenario_schema, &scenario);
        MusterWorld *without = world_of(&scenario, NULL);
        ApiBuffer seen[2] = {{0}, {0}};
        for (int32_t tick = 1; tick <= 100; tick++) {
            if (tick % 2) apply_to_both(with, without, random_command(&generator, with));
            write_events(&seen[0], step(with), false);
            write_events(&seen[1], step(without), true);
            assert_int_equal(muster_world_hash(with), muster_world_hash(without));
            local_hosts += muster_world_summary(with).local_fx_hosts.active;
        }
        assert_int_equal(seen[0].size, seen[1].size);
        assert_memory_equal(seen[0].bytes, seen[1].bytes, seen[0].size);
        for (int i = 0; i < 2; i++) api_buffer_free(&seen[i]);
        muster_world_destroy(with);
        muster_world_destroy(without);
        muster_value_free(&muster_scenario_schema, &scenario);
    }
    assert_true(local_hosts > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reused_slot_keeps_only_its_paired_entity),
        cmocka_unit_test(an_idle_slot_expires_with_its_paired_entity),
        cmocka_unit_test(a_request_past_the_limit_is_refused_and_a_trigger_is_skipped),
        cmocka_unit_test(ids_step_over_the_other_pools_range),
        cmocka_unit_test(local_hosts_change_no_hash_and_no_networked_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
