/* Tests of what a world takes from its allocator, and what it does when the allocator refuses. */
#include "tests/core/support/generator.h"

typedef struct {
    int64_t allocations, refuse_at;
    size_t bytes;
} Meter;

static void *metered(void *context, void *block, size_t old_size, size_t new_size) {
    Meter *meter = context;
    if (new_size > old_size && ++meter->allocations == meter->refuse_at) return NULL;
    meter->bytes += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static Battle metered_battle(Meter *meter, const char *text) {
    MusterScenario scenario = scenario_of(text);
    Battle battle = {.world = world_of(&scenario, &(MusterRuntime){.allocator = {metered, meter}})};
    muster_value_free(&muster_scenario_schema, &scenario);
    return battle;
}

TEST(a_steady_battle_with_a_churn_of_agents_and_hosts_allocates_nothing) {
    Meter meter = {0};
    Battle battle = metered_battle(
        &meter,
        "{'archetypes': {'default': {'health': {'max': 30}, 'hit': {'fx': [{'lifeSpan': 0.5, 'attached': true}]}}}, "
        "'spawns': ["
        "{'count': 50, 'columns': 1, 'spacing': 3, 'at': [99, 100], 'everyTicks': 64},"
        "{'count': 50, 'columns': 1, 'spacing': 3, 'at': [101, 100], 'everyTicks': 64, 'team': 1, 'facing': 180}]}");
    int64_t warm = 0, events = 0;
    /* The report's series grow for the first 200 seconds. */
    for (int32_t tick = 1; tick <= 6500; tick++) {
        if (tick == 4500) warm = meter.allocations;
        battle_apply(&battle, MUSTER_COMMAND_SPAWN_FX,
                     "{'hosts': [{'config': {'quantity': 20, 'lifeSpan': 1, 'niagaraAsset': 'n'}}]}");
        events += battle_skip_to(&battle, tick, MUSTER_EVENT_FX);
    }
    assert_true(events > 130000);
    assert_int_equal(meter.allocations, warm);
    battle_end(&battle);
    assert_int_equal(meter.bytes, 0);
}

TEST(memory_follows_the_agents_and_not_the_field_or_the_limits) {
    Meter meter = {0};
    Battle battle = metered_battle(
        &meter, "{'size': [16384, 16384], 'maxAgents': 50000000, 'obstacles': [{'rect': [8000, 10, 8001, 16000]}],"
                "'spawns': [{'count': 64, 'formation': 'SCATTER', 'order': {'type': 'MOVE_TO', 'to': [9, 9], "
                "'keepFormation': false}}]}");
    battle_skip_to(&battle, 50, 0);
    assert_in_range(meter.bytes, 1, 100 << 10);
    assert_int_equal(muster_world_summary(battle.world).memory_bytes, meter.bytes);
    battle_end(&battle);
}

/* A failure either changes nothing, so that trying again works, or spoils the world. Returns 0 for the latter. */
static uint64_t hash_after_a_refusal(Meter *meter, uint64_t seed) {
    Generator generator = {.state = seed, .crowd = 30};
    MusterScenario scenario = random_scenario(&generator);
    MusterRuntime runtime = {.allocator = {metered, meter}};
    MusterError error;
    MusterWorld *world = muster_world_create(&scenario, &runtime, &error);
    if (!world) world = world_of(&scenario, &runtime);
    for (int32_t tick = 1; tick <= 40 && !muster_world_is_spoiled(world); tick++) {
        MusterCommand command = random_command(&generator, world);
        if (!muster_world_apply(world, &command, NULL, &error) && error.status == MUSTER_OUT_OF_MEMORY)
            muster_world_apply(world, &command, NULL, &error);
        muster_command_free(&command);
        if (muster_world_step(world, &error)) continue;
        assert_int_equal(error.status, MUSTER_OUT_OF_MEMORY);
        assert_true(muster_world_is_spoiled(world) == (muster_world_step(world, &error) == NULL));
    }
    uint64_t hash = muster_world_is_spoiled(world) ? 0 : muster_world_hash(world);
    muster_world_destroy(world);
    muster_value_free(&muster_scenario_schema, &scenario);
    assert_int_equal(meter->bytes, 0);
    return hash;
}

TEST(whichever_allocation_fails_no_world_goes_on_wrong) {
    Meter all = {0};
    uint64_t expected = hash_after_a_refusal(&all, 7);
    int32_t unharmed = 0;
    for (int64_t refuse_at = 1; refuse_at <= all.allocations; refuse_at += 1 + refuse_at / 100) {
        uint64_t hash = hash_after_a_refusal(&(Meter){.refuse_at = refuse_at}, 7);
        assert_true(hash == expected || hash == 0);
        unharmed += hash == expected;
    }
    assert_true(unharmed > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_battle_with_a_churn_of_agents_and_hosts_allocates_nothing),
        cmocka_unit_test(memory_follows_the_agents_and_not_the_field_or_the_limits),
        cmocka_unit_test(whichever_allocation_fails_no_world_goes_on_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
