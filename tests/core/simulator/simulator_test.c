/* Random scenarios under random commands, with every invariant checked on every tick. Beside each world runs a twin on
 * other threads and instruction sets, which is now and then replaced by a copy of itself, and must never differ.
 *
 * SIMULATOR_SEEDS=5000 makes it a long search. */
#include "muster/report.h"
#include "service/platform/worker_pool.h"
#include "tests/core/simulator/checks.h"
#include "tests/core/support/generator.h"

static int32_t current_seed, current_tick;

void broken(const char *condition, int64_t id, const char *file, int line) {
    print_error("seed %d, tick %d, id %lld: not %s\n", current_seed, current_tick, (long long)id, condition);
    _fail(file, line);
}

static int compare_with_id(const void *id, const void *agent) {
    return *(const int32_t *)id - ((const MusterAgent *)agent)->unique_id;
}

const MusterAgent *census_find(Census census, int32_t id) {
    return bsearch(&id, census.items, (size_t)census.count, sizeof *census.items, compare_with_id);
}

void check_each_event(const MusterEvents *events, EventCheck *check, void *context) {
    for (int32_t i = 0; i < events->span_count; i++) {
        for (int32_t j = 0; j < events->spans[i].count; j++)
            check(context, events->spans[i].type, muster_span_event(&events->spans[i], j));
    }
}

typedef struct {
    Generator generator;
    MusterWorld *world, *twin;
    WorkerPool *pool;
    bool twin_has_local_hosts;
    Ledger *ledger;
    ReportSums *report_sums;
    Machines *machines;
    Renderer *renderers[2];
} Run;

static MusterRuntime other_runtime(Run *run) {
    MusterSimd simd;
    do simd = (MusterSimd)draw_int(&run->generator, MUSTER_SIMD_SCALAR, MUSTER_SIMD_COUNT - 1);
    while (!muster_simd_is_available(simd));
    return (MusterRuntime){.parallel_for = worker_pool_parallel_for(run->pool), .simd = simd};
}

static void replace_twin(Run *run, int32_t way) {
    MusterRuntime runtime = other_runtime(run);
    MusterSnapshot snapshot = {0};
    MusterError error;
    MusterWorld *copy = NULL;
    if (way > MUSTER_SNAPSHOT_CHECKPOINT) {
        copy = muster_world_clone(run->twin, &runtime, &error);
    } else if (muster_world_save(run->twin, (MusterSnapshotKind)way, &snapshot, &error)) {
        copy = muster_world_load(snapshot.bytes, snapshot.size, &runtime, &error);
    }
    if (!copy) fail_msg("seed %d, tick %d: %s %s", current_seed, current_tick, error.field, error.message);
    run->twin_has_local_hosts &= way != MUSTER_SNAPSHOT_LOCKSTEP;
    free(snapshot.bytes);
    muster_world_destroy(run->twin);
    run->twin = copy;
}

static MusterCommandType give_command(Run *run) {
    MusterCommand command = random_command(&run->generator, run->world);
    MusterError error;
    uint64_t hash = muster_world_hash(run->world);
    if (!muster_world_apply(run->world, &command, NULL, &error)) REQUIRE(muster_world_hash(run->world) == hash, 0);
    muster_world_apply(run->twin, &command, NULL, &error);
    muster_command_free(&command);
    return command.type;
}

static void compare_with_twin(Run *run, const MusterEvents *events) {
    ApiBuffer own = {0}, twins = {0};
    MusterEvents *copy = muster_events_copy(step(run->twin));
    MusterDifference difference;
    REQUIRE(muster_world_scenario(run->world)->rules == muster_world_scenario(run->twin)->rules, 0);
    if (muster_world_hash(run->world) != muster_world_hash(run->twin)) {
        REQUIRE(muster_world_diff(run->world, run->twin, &difference), 0);
        fail_msg("seed %d, tick %d: %s %lld has %s %s, and %s in the twin", current_seed, current_tick,
                 difference.table, (long long)difference.id, difference.field, difference.left, difference.right);
    }
    MusterReport report = muster_world_report(run->world), twins_report = muster_world_report(run->twin);
    for (int32_t i = 0; twins_report.clock.first_tick == 0 && i < report.cohort_count; i++)
        REQUIRE(report.cohorts[i].damage_dealt == twins_report.cohorts[i].damage_dealt, i);
    write_events(&own, events, run->twin_has_local_hosts);
    write_events(&twins, copy, run->twin_has_local_hosts);
    REQUIRE(own.size == twins.size && (own.size == 0 || memcmp(own.bytes, twins.bytes, own.size) == 0), 0);
    muster_events_free(copy);
    api_buffer_free(&own);
    api_buffer_free(&twins);
}

static void run_tick(Run *run) {
    bool is_refreshing = false;
    while (draw_int(&run->generator, 0, 3) == 0) is_refreshing |= give_command(run) == MUSTER_COMMAND_REFRESH_FX;
    /* A lockstep snapshot leaves out a refresh that is due, as it should. */
    if (draw_int(&run->generator, 0, 19) == 0) replace_twin(run, draw_int(&run->generator, is_refreshing, 2));

    Tick tick = {.world = run->world, .terrain_revision_before = muster_world_summary(run->world).terrain_revision};
    tick.before.items = all_agents(run->world, &tick.before.count);
    tick.events = step(run->world);
    tick.after.items = all_agents(run->world, &tick.after.count);
    REQUIRE(tick.after.count == 0 || tick.after.items[tick.after.count - 1].unique_id < MOST_IDS / 2, 0);
    ledger_check(run->ledger, &tick);
    report_check(run->report_sums, &tick);
    machines_check(run->machines, &tick);
    geometry_check(&tick);
    for (int i = 0; i < 2 && run->renderers[i]; i++) renderer_check(run->renderers[i], &tick);
    compare_with_twin(run, tick.events);
    free(tick.before.items);
    free(tick.after.items);
}

static void simulate(Machines *machines, int32_t seed, int32_t crowd, int32_t ticks) {
    MusterError error;
    Run run = {.generator = {.state = (uint64_t)seed, .crowd = crowd},
               .twin_has_local_hosts = true,
               .ledger = ledger_create(),
               .report_sums = report_sums_create(),
               .machines = machines};
    MusterScenario scenario = random_scenario(&run.generator);
    run.pool = worker_pool_create(2 + seed % 3, &error);
    MusterRuntime runtime = other_runtime(&run);
    run.world = world_of(&scenario, NULL);
    run.twin = world_of(&scenario, &runtime);
    run.renderers[0] = renderer_join(run.world);
    machines_forget_agents(machines);
    current_seed = seed;
    for (current_tick = 1; current_tick <= ticks; current_tick++) {
        if (current_tick == ticks / 2) run.renderers[1] = renderer_join(run.world);
        run_tick(&run);
    }
    for (int i = 0; i < 2; i++) renderer_free(run.renderers[i]);
    muster_world_destroy(run.world);
    muster_world_destroy(run.twin);
    worker_pool_destroy(run.pool);
    muster_value_free(&muster_scenario_schema, &scenario);
    free(run.ledger);
    free(run.report_sums);
}

static int32_t seed_count(void) {
    const char *text = getenv("SIMULATOR_SEEDS");
    return text ? (int32_t)strtol(text, NULL, 10) : 40;
}

TEST(small_worlds_keep_every_invariant_and_reach_every_state) {
    Machines *machines = machines_create();
    for (int32_t seed = 1; seed <= seed_count(); seed++) simulate(machines, seed, 23, 270);
    for (MusterEventType type = 0; type < MUSTER_EVENT_TYPE_COUNT; type++) {
        const MusterEnum *states = muster_event_kinds[type].states;
        for (int32_t i = 0; i < (states ? states->count : 1); i++) {
            if (machines_seen(machines, type, i) == 0)
                fail_msg("state %d of %s never came", i, muster_event_type_names.names[type]);
        }
    }
    free(machines);
}

TEST(worlds_of_several_chunks_do_too) {
    Machines *machines = machines_create();
    for (int32_t seed = 1; seed <= seed_count() / 20; seed++) simulate(machines, -seed * 3, 1301, 135);
    free(machines);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_keep_every_invariant_and_reach_every_state),
        cmocka_unit_test(worlds_of_several_chunks_do_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
