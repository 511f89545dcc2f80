/* Implements `muster diff`, which runs two replays or snapshots side by side and reports where they first differ. */
#include <inttypes.h>
#include <string.h>

#include "service/cli/command.h"
#include "service/cli/engine.h"
#include "service/cli/rerun.h"

typedef struct {
    EngineFlags engine;
    bool json;
} DiffFlags;

static const MusterField fields[] = {
    {ENGINE_THREADS_FLAG(DiffFlags)},
    {ENGINE_SIMD_FLAG(DiffFlags)},
    {JSON_FLAG(DiffFlags)},
};
static const MusterSchema schema = {SCHEMA_OF("DiffFlags", DiffFlags, fields)};

typedef struct {
    Rerun sides[2];
    int failed_side;
    MusterError error;
    bool differs;
    MusterDifference difference;
} Comparison;

static int32_t tick_of(const Comparison *comparison, int side) {
    return rerun_tick(&comparison->sides[side]);
}

static bool can_step(const Comparison *comparison, int side) {
    return tick_of(comparison, side) < comparison->sides[side].replay.final_tick;
}

static bool step(Comparison *comparison, int side) {
    comparison->failed_side = side;
    return rerun_step(&comparison->sides[side], &comparison->error) != NULL;
}

static bool apply_commands(Comparison *comparison) {
    for (int side = 0; side < 2; side++) {
        comparison->failed_side = side;
        if (!rerun_apply_commands(&comparison->sides[side], &comparison->error)) return false;
    }
    return true;
}

static bool states_differ(Comparison *comparison) {
    const MusterWorld *left = comparison->sides[0].world, *right = comparison->sides[1].world;
    comparison->differs =
        muster_world_hash(left) != muster_world_hash(right) && muster_world_diff(left, right, &comparison->difference);
    return comparison->differs;
}

/* Runs whichever side starts earlier up to the start of the other, as far as it goes. */
static bool align(Comparison *comparison) {
    for (int side = 0; side < 2; side++)
        while (tick_of(comparison, side) < tick_of(comparison, !side) && can_step(comparison, side))
            if (!step(comparison, side)) return false;
    return true;
}

/* A snapshot of tick T may have been taken before, between or after the commands that followed T. */
static bool compare_with_snapshot(Comparison *comparison, int side) {
    Rerun *rerun = &comparison->sides[side];
    comparison->failed_side = side;
    while (states_differ(comparison) && rerun_has_command(rerun))
        if (!rerun_apply_command(rerun, &comparison->error)) return false;
    return true;
}

static void compare_lengths(Comparison *comparison) {
    int32_t left = comparison->sides[0].replay.final_tick, right = comparison->sides[1].replay.final_tick;
    MusterDifference *difference = &comparison->difference;
    comparison->differs = left != right;
    *difference = (MusterDifference){.table = "replay", .id = MUSTER_NOBODY, .field = "finalTick"};
    snprintf(difference->left, sizeof difference->left, "%d", left);
    snprintf(difference->right, sizeof difference->right, "%d", right);
}

/* The first tick is compared only after its commands, which a starting snapshot may already hold. */
static bool compare_replays(Comparison *comparison) {
    for (;;) {
        if (!apply_commands(comparison)) return false;
        if (states_differ(comparison)) return true;
        if (!can_step(comparison, 0) || !can_step(comparison, 1)) break;
        if (!step(comparison, 0) || !step(comparison, 1)) return false;
        if (states_differ(comparison)) return true;
    }
    compare_lengths(comparison);
    return true;
}

static bool compare(Comparison *comparison, CliOperands paths, const MusterRuntime *runtime) {
    for (int side = 0; side < 2; side++) {
        comparison->failed_side = side;
        if (!rerun_open(&comparison->sides[side], paths.items[side], runtime, &comparison->error)) return false;
    }
    if (!align(comparison)) return false;
    for (int side = 0; side < 2; side++)
        if (comparison->sides[!side].is_lone_snapshot) return compare_with_snapshot(comparison, side);
    return compare_replays(comparison);
}

static int32_t last_common_tick(const Comparison *comparison) {
    return tick_of(comparison, tick_of(comparison, 1) < tick_of(comparison, 0));
}

static json_t *result_json(const Comparison *comparison) {
    const MusterDifference *difference = &comparison->difference;
    json_t *json = json_pack("{s:b,s:i}", "equal", !comparison->differs, "tick", last_common_tick(comparison));
    if (!comparison->differs) return json;
    return api_json_merge(json, json_pack("{s:s,s:I,s:s,s:s,s:s}", "table", difference->table, "id",
                                          (json_int_t)difference->id, "field", difference->field, "left",
                                          difference->left, "right", difference->right));
}

static void print_result(const Comparison *comparison) {
    const MusterDifference *difference = &comparison->difference;
    if (!comparison->differs) {
        printf("Equal at tick %d.\n", last_common_tick(comparison));
        return;
    }
    printf("First difference at tick %d: %s", last_common_tick(comparison), difference->table);
    if (difference->id != MUSTER_NOBODY) printf(", id %" PRId64, difference->id);
    printf(", field %s\n  A: %s\n  B: %s\n", difference->field, difference->left, difference->right);
}

static CliExit diff(const void *values, CliOperands operands) {
    const DiffFlags *flags = values;
    Comparison comparison = {0};
    if (strcmp(operands.items[0], "-") == 0 && strcmp(operands.items[1], "-") == 0) {
        muster_fail(&comparison.error, MUSTER_INVALID_ARGUMENT, "", "only one of A and B can be standard input");
        return cli_report(NULL, &comparison.error);
    }
    Engine engine;
    if (!engine_start(&engine, flags->engine, &comparison.error)) return cli_report(NULL, &comparison.error);
    CliExit status = CLI_DONE;
    if (!compare(&comparison, operands, &engine.runtime))
        status = cli_report(operands.items[comparison.failed_side], &comparison.error);
    else if (flags->json)
        status = cli_print_json(stdout, result_json(&comparison), API_JSON_COMPACT);
    else
        print_result(&comparison);
    for (int side = 0; side < 2; side++) rerun_close(&comparison.sides[side]);
    engine_stop(&engine);
    return status == CLI_DONE && comparison.differs ? CLI_FAILED : status;
}

const CliCommand cli_diff_command = {
    .name = "diff",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Finds the first tick, agent and field in which two worlds differ",
    .details = "Each of A and B is a snapshot or a replay; - is standard input. Two replays are run side by side. A "
               "replay is run up to the tick of a snapshot. Exits with 0 when they are equal, and 1 when not.",
    .flags = &schema,
    .run = diff,
};
