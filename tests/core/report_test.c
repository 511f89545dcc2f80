/* The report outlives corpses and snapshots, needs no events, and stays small. The simulator checks its sums. */
#include "muster/report.h"
#include "tests/core/support/gameplay.h"

static MusterWorld *reloaded(const MusterWorld *world, MusterSnapshotKind kind) {
    MusterSnapshot snapshot;
    MusterError error;
    assert_true(muster_world_save(world, kind, &snapshot, &error));
    MusterWorld *copy = muster_world_load(snapshot.bytes, snapshot.size, NULL, &error);
    assert_non_null(copy);
    free(snapshot.bytes);
    return copy;
}

/* A wasp stings once and is gone, and its poison kills long afterwards. */
TEST(damage_is_credited_after_its_dealer_has_gone_and_through_snapshots) {
    for (int32_t rules = 1; rules <= 2; rules++) {
        Battle battle =
            battle_start("{'rules': %d, 'size': [64, 32], 'archetypes': {'default': {" PASSIVE
                         ", 'events': []}, 'wasp': {'events': [], 'attack': {'mode': 'SUICIDE'},"
                         " 'death': {'despawnDelay': 0}, 'debuffs': {'damageOverTime': {'total': 120}}}},"
                         " 'spawns': [{'archetype': 'wasp', 'at': [9, 5.5]}, {'team': 1, 'at': [10.5, 5.5]}]}",
                         rules);
        battle_run_to(&battle, 20);
        MusterWorld *copy = reloaded(battle.world, MUSTER_SNAPSHOT_CHECKPOINT),
                    *shared = reloaded(battle.world, MUSTER_SNAPSHOT_LOCKSTEP);
        for (int32_t i = 0; i < 200; i++) step(copy);
        MusterReport report = muster_world_report(copy);
        assert_true(report.cohort_count == 2 && report.engagement_count == 1 && report.death_cell_count == 2);
        assert_true(report.cohorts[0].damage_dealt == 100 * MUSTER_POINT && report.cohorts[0].kills == 1 &&
                    report.cohorts[0].lost == 1);
        assert_int_equal(report.death_cells[1].key, (MUSTER_DEATH_GRID_SIDE + 5) * MUSTER_DEATH_GRID_SIDE + 10);
        assert_int_equal(muster_world_report(shared).clock.first_tick, rules == 1 ? 20 : 0);
        muster_world_destroy(copy);
        muster_world_destroy(shared);
        battle_end(&battle);
    }
}

TEST(the_series_cover_a_long_battle_evenly_in_bounded_memory) {
    Battle battle = battle_start("{'tickRate': 1, 'counters': {'n': 0}, 'triggers': [{'when': {'tick': 0}, 'repeat': "
                                 "0, 'do': [{'add': {'counter': 'n'}}]}]}");
    size_t early_bytes = 0;
    for (int32_t tick = 1; tick <= 100000; tick++) {
        step(battle.world);
        if (tick == 1000) early_bytes = muster_world_summary(battle.world).memory_bytes;
    }
    assert_int_equal(muster_world_summary(battle.world).memory_bytes, early_bytes);
    MusterReport report = muster_world_report(battle.world);
    int32_t times = 0;
    for (const MusterSample *sample = report.samples; sample < report.samples + report.sample_count; sample++) {
        if (sample->kind != MUSTER_TRACK_COUNTER) continue;
        assert_int_equal(sample->tick, ++times * report.clock.interval);
        assert_int_equal(sample->value, (int64_t)sample->tick * MUSTER_POINT);
    }
    assert_in_range(times, MUSTER_MAX_SAMPLE_TIMES / 2, MUSTER_MAX_SAMPLE_TIMES);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_credited_after_its_dealer_has_gone_and_through_snapshots),
        cmocka_unit_test(the_series_cover_a_long_battle_evenly_in_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
