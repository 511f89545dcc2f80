/* Tests of hashes, diffs, and snapshots that cannot be trusted. The simulator checks that a world loaded from a valid
 * snapshot goes on like the original. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tests/core/support/generator.h"

static uint64_t hash_of(const char *scenario) {
    Battle battle = battle_start("%s", scenario);
    uint64_t hash = muster_world_hash(battle.world);
    battle_end(&battle);
    return hash;
}

TEST(the_hash_sees_all_that_matters_and_nothing_else) {
    uint64_t plain = hash_of("{'archetypes': {'a': {}, 'b': {}}, 'spawns': [{}]}");
    assert_int_equal(
        plain, hash_of("{'id': 'x', 'description': 'y', 'running': true, 'speed': 3, 'durable': false, 'maxAgents': 9,"
                       "'archetypes': {'b': {'score': 1}, 'a': {}}, 'spawns': [{'at': [100, 100]}]}"));
    static const char *const others[] = {
        "{'seed': 2, 'archetypes': {'a': {}, 'b': {}}, 'spawns': [{}]}",
        "{'archetypes': {'a': {}, 'b': {'defence': {'immunity': {'ice': 0.1}}}}, 'spawns': [{}]}",
        "{'archetypes': {'a': {}, 'b': {'hit': {'fx': [{}]}}}, 'spawns': [{}]}",
        "{'archetypes': {'a': {}, 'b': {}}, 'spawns': [{'facing': 0.001}]}",
        "{'archetypes': {'a': {}, 'b': {}}, 'spawns': [{'order': {'type': 'HOLD'}}]}",
        "{'archetypes': {'a': {}, 'b': {}}, 'spawns': [{}, {'atTick': 9}]}",
        "{'archetypes': {'a': {}, 'b': {}}, 'spawns': [{}], 'pits': [{'circle': [1, 1, 1]}]}",
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(others); i++) assert_int_not_equal(plain, hash_of(others[i]));
}

TEST(a_diff_names_the_first_agent_and_field) {
    Battle left = battle_start("{'spawns': [{'positions': [[1, 1], [5, 5], [9, 9]]}]}");
    Battle right = battle_start("{'spawns': [{'positions': [[1, 1], [5, 5.5], [8, 9]]}]}");
    MusterDifference difference;
    assert_false(muster_world_diff(left.world, left.world, &difference));
    assert_true(muster_world_diff(left.world, right.world, &difference));
    assert_string_equal(difference.table, "agents");
    assert_int_equal(difference.id, 2);
    assert_string_equal(difference.field, "y");
    assert_string_equal(difference.right, "5.5");
    battle_end(&left);
    battle_end(&right);
}

TEST(a_waves_receiver_is_reported_and_kept_in_checkpoints_alone) {
    Battle battle = battle_start("{'spawns': [{}, {'count': 3, 'atTick': 1, 'receiver': 'scouts'}]}");
    assert_int_equal(muster_world_hash(battle.world), hash_of("{'spawns': [{}, {'count': 3, 'atTick': 1}]}"));
    for (MusterSnapshotKind kind = 0; kind <= MUSTER_SNAPSHOT_CHECKPOINT; kind++) {
        MusterSnapshot snapshot;
        assert_true(muster_world_save(battle.world, kind, &snapshot, &(MusterError){0}));
        assert_int_equal(memmem(snapshot.bytes, snapshot.size, "scouts", 6) != NULL,
                         kind == MUSTER_SNAPSHOT_CHECKPOINT);
        free(snapshot.bytes);
    }
    MusterEvents *events = muster_events_copy(step(battle.world));
    assert_int_equal(step(battle.world)->group_count, 0);
    battle_end(&battle);
    assert_true(events->group_count == 1 && events->groups[0].first_id == 2 && events->groups[0].count == 3);
    assert_string_equal(events->groups[0].receiver, "scouts");
    muster_events_free(events);
}

static MusterSnapshot busy_snapshot(uint64_t seed) {
    Generator generator = {.state = seed, .crowd = 12};
    MusterScenario scenario = random_scenario(&generator);
    MusterWorld *world = world_of(&scenario, NULL);
    for (int tick = 0; tick < 50; tick++) step(world);
    MusterSnapshot snapshot;
    MusterError error;
    assert_true(muster_world_save(world, MUSTER_SNAPSHOT_CHECKPOINT, &snapshot, &error));
    muster_world_destroy(world);
    muster_value_free(&muster_scenario_schema, &scenario);
    return snapshot;
}

static void assert_refused(MusterSnapshot snapshot, size_t size, const char *reason) {
    MusterError error;
    assert_null(muster_world_load(snapshot.bytes, size, NULL, &error));
    assert_int_equal(error.status, MUSTER_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, reason));
}

TEST(a_truncated_flipped_or_newer_snapshot_is_refused_with_the_reason) {
    MusterSnapshot snapshot = busy_snapshot(1);
    assert_refused(snapshot, 3, "not a Muster snapshot");
    assert_refused(snapshot, 12, "truncated");
    assert_refused(snapshot, snapshot.size - 1, "truncated");
    snapshot.bytes[snapshot.size / 2] ^= 4;
    assert_refused(snapshot, snapshot.size, "checksum");
    snapshot.bytes[8]++;
    assert_refused(snapshot, snapshot.size, "newer version");
    free(snapshot.bytes);
}

static bool survives_edit(Generator *generator, MusterSnapshot valid) {
    static const uint8_t telling[] = {0, 1, 2, 0x7F, 0x80, 0xFF};
    uint8_t *bytes = memcpy(malloc(valid.size), valid.bytes, valid.size);
    for (int edits = draw_int(generator, 1, 3); edits > 0; edits--) {
        bytes[draw_int(generator, 24, (int32_t)valid.size - 9)] = telling[draw_int(generator, 0, sizeof telling - 1)];
    }
    uint64_t checksum = XXH3_64bits(bytes, valid.size - sizeof checksum);
    memcpy(bytes + valid.size - sizeof checksum, &checksum, sizeof checksum);
    MusterError error;
    MusterWorld *world = muster_world_load(bytes, valid.size, NULL, &error);
    free(bytes);
    if (!world) return false;
    ApiBuffer text = {0};
    for (int tick = 0; tick < 8; tick++) write_events(&text, step(world), true);
    free(all_agents(world, &(int32_t){0}));
    api_buffer_free(&text);
    muster_world_destroy(world);
    return true;
}

TEST(a_forged_snapshot_is_refused_or_runs_safely) {
    int32_t survivors = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        MusterSnapshot snapshot = busy_snapshot(seed);
        Generator generator = {.state = seed};
        for (int i = 0; i < 250; i++) survivors += survives_edit(&generator, snapshot);
        free(snapshot.bytes);
    }
    assert_in_range(survivors, 100, 1400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_sees_all_that_matters_and_nothing_else),
        cmocka_unit_test(a_diff_names_the_first_agent_and_field),
        cmocka_unit_test(a_waves_receiver_is_reported_and_kept_in_checkpoints_alone),
        cmocka_unit_test(a_truncated_flipped_or_newer_snapshot_is_refused_with_the_reason),
        cmocka_unit_test(a_forged_snapshot_is_refused_or_runs_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
