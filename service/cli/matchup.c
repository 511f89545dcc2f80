/* Implements `muster matchup`, which runs a scenario over many seeds, once for each value of a sweep, and prints the
 * win rates. */
#include "service/matchup/matchup.h"

#include <string.h>

#include "api/events/receiver.h"
#include "api/support/names.h"
#include "service/cli/command.h"
#include "service/cli/engine.h"
#include "service/cli/matchup_tables.h"
#include "service/cli/progress.h"
#include "service/cli/rerun.h"
#include "service/cli/sweep.h"
#include "service/platform/files.h"

enum { LONGEST_PATH_BYTES = 4096, LONGEST_SWEEP_BYTES = 65536, PROGRESS_STEPS = 1000 };

enum { MATCHUP_TABLE_TEAMS, MATCHUP_TABLE_RUNS, MATCHUP_TABLE_ARCHETYPES };

typedef struct {
    int32_t runs, max_ticks;
    int64_t seed;
    char *against_path, *sweep;
    EngineFlags engine;
    int32_t tick, table;
    bool json, csv;
} MatchupFlags;

static bool check_flags(const void *value, MusterError *error) {
    const MatchupFlags *flags = value;
    if (flags->table != MATCHUP_TABLE_TEAMS && (flags->json || flags->sweep || flags->against_path))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "table",
                           "is for one scenario as CSV; --json has all tables of a sweep or comparison");
    return !(flags->json && flags->csv) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "csv", "cannot go with --json; give one of the two");
}

static const MusterEnum tables = {(const char *const[]){"teams", "runs", "archetypes"}, 3};

static const MusterField fields[] = {
    {MATCHUP_RUNS_FIELD(MatchupFlags)},
    {MATCHUP_MAX_TICKS_FIELD(MatchupFlags)},
    {ENGINE_SEED_FLAG(MatchupFlags)},
    {FIELD_TEXT(MatchupFlags, against_path, "against", LONGEST_PATH_BYTES), .unit = "FILE",
     .help = "Runs this version too, on the same seeds, and prints the difference."},
    {FIELD_TEXT(MatchupFlags, sweep, "sweep", LONGEST_SWEEP_BYTES), .unit = "PATH=A,B",
     .help = "Runs a matchup for each value of one field, such as spawns[0].count=40,50,60."},
    {ENGINE_THREADS_FLAG(MatchupFlags)},
    {ENGINE_SIMD_FLAG(MatchupFlags)},
    {JSON_FLAG(MatchupFlags)},
    {FIELD_BOOL(MatchupFlags, csv, "csv"), .help = "Prints the table as comma-separated values."},
    {FIELD(MatchupFlags, table, "table", MUSTER_FIELD_ENUM), .names = &tables,
     .help = "Prints a row for each run or each archetype instead, as comma-separated values."},
    {FIELD_OPTIONAL_INT(MatchupFlags, tick, "tick", 0, MUSTER_LAST_TICK),
     .help = "For a replay: the runs go on from this tick. Default: its last."},
};
static const MusterSchema schema = {SCHEMA_OF("MatchupFlags", MatchupFlags, fields), .check = check_flags};

typedef struct {
    const MatchupFlags *flags;
    const char *path;
    Engine engine;
    json_t *document;
    MusterScenario against;
    json_t *sweep;
    const char *swept_path; /* The field that is swept, or NULL when there is only one matchup. */
    const json_t *swept_values;
    Matchup *matchups[SWEEP_MAX_VALUES];
    size_t matchup_count;
    MusterError error;
    const char *blamed_path; /* The file that the error is about, if any. */
} MatchupSeries;

static bool decode_scenario(MatchupSeries *series, const char *path, const json_t *json, MusterScenario *scenario) {
    json_t *warnings = json_array();
    series->blamed_path = path;
    bool ok = api_decode_simulation(json, scenario, &(ApiDecodeOptions){.warnings = warnings}, &series->error);
    if (ok && series->matchup_count == 0) cli_report_warnings(path, warnings);
    json_decref(warnings);
    return ok;
}

static json_t *read_document(MatchupSeries *series, const char *path) {
    series->blamed_path = path;
    return file_read_json(path, (ApiJsonLimits){0}, &series->error);
}

static bool read_against(MatchupSeries *series) {
    const char *path = series->flags->against_path;
    if (!path) return true;
    json_t *json = read_document(series, path);
    MusterScenario against;
    bool ok = json && decode_scenario(series, path, json, &against);
    if (ok) series->against = against;
    json_decref(json);
    return ok;
}

static bool read_sweep(MatchupSeries *series) {
    if (!series->flags->sweep) return true;
    series->sweep = sweep_parse(series->flags->sweep, &series->error);
    series->swept_path = json_string_value(json_object_get(series->sweep, "path"));
    series->swept_values = json_object_get(series->sweep, "values");
    return series->sweep;
}

/* The error's field starts with `scenario` or `against`. This replaces that with the name of the file, and returns
 * false. */
static bool blame_file(MatchupSeries *series) {
    char *field = series->error.field;
    size_t length = strcspn(field, ".");
    series->blamed_path =
        strncmp(field, "against", strlen("against")) == 0 ? series->flags->against_path : series->path;
    const char *rest = field + length + (field[length] == '.');
    memmove(field, rest, strlen(rest) + 1);
    return false;
}

static bool add_plan(MatchupSeries *series, const MatchupPlan *plan) {
    Matchup *matchup =
        matchup_create(plan, &series->engine.runtime, worker_pool_thread_count(series->engine.pool), &series->error);
    if (matchup) series->matchups[series->matchup_count++] = matchup;
    return matchup;
}

static bool add_matchup(MatchupSeries *series) {
    const MatchupFlags *flags = series->flags;
    MusterScenario scenario;
    if (!decode_scenario(series, series->path, series->document, &scenario)) return false;
    bool sweeps_seed = series->swept_path && api_names_match(series->swept_path, "seed");
    if (flags->seed != MUSTER_UNSET && !sweeps_seed) scenario.seed = flags->seed;
    MatchupPlan plan = {&scenario, flags->against_path ? &series->against : NULL, flags->runs,
                        .max_ticks = flags->max_ticks};
    bool is_added = add_plan(series, &plan);
    muster_value_free(&muster_scenario_schema, &scenario);
    return is_added || blame_file(series);
}

static bool run_to_start(Rerun *rerun, const MatchupFlags *flags, MusterError *error) {
    int32_t tick = flags->tick == MUSTER_UNSET ? rerun->replay.final_tick : flags->tick;
    if (flags->sweep || flags->against_path)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                           "is a state, but --sweep and --against need a scenario; give one");
    if (tick < rerun_tick(rerun) || tick > rerun->replay.final_tick)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--tick", "is %d, but the file has only the ticks %d to %d",
                           tick, rerun_tick(rerun), rerun->replay.final_tick);
    while (rerun_tick(rerun) < tick) {
        if (!rerun_step(rerun, error)) return false;
    }
    return (flags->tick != MUSTER_UNSET || rerun_apply_commands(rerun, error)) &&
           (flags->seed == MUSTER_UNSET ||
            muster_world_apply(rerun->world, &(MusterCommand){MUSTER_COMMAND_RESEED, .seed = flags->seed}, NULL,
                               error));
}

static bool add_matchup_from_state(MatchupSeries *series, ApiBuffer *contents) {
    Rerun rerun;
    bool ok = rerun_open_contents(&rerun, contents, &series->engine.runtime, &series->error) &&
              run_to_start(&rerun, series->flags, &series->error);
    MatchupPlan plan = {.runs = series->flags->runs, series->flags->max_ticks, rerun.world};
    ok = ok && add_plan(series, &plan);
    rerun_close(&rerun);
    return ok;
}

/* All matchups are created before any runs, so that a bad last value does not waste the others' time. */
static bool add_matchups(MatchupSeries *series) {
    ApiBuffer contents = {0};
    series->blamed_path = series->path;
    if (!file_read(series->path, FILE_MAX_BYTES, &contents, &series->error)) return false;
    if (rerun_can_open(&contents)) return add_matchup_from_state(series, &contents);
    series->document = file_parse_json(&contents, (ApiJsonLimits){0}, &series->error);
    api_buffer_free(&contents);
    if (!series->document) return false;
    if (series->flags->tick != MUSTER_UNSET)
        return muster_fail(&series->error, MUSTER_INVALID_ARGUMENT, "--tick",
                           "needs a replay, but this is a scenario; leave it out");
    if (!series->sweep || !json_is_object(series->document)) return add_matchup(series);
    for (size_t i = 0; i < json_array_size(series->swept_values); i++) {
        const json_t *value = json_array_get(series->swept_values, i);
        if (!sweep_set(series->document, series->swept_path, value, &series->error) || !add_matchup(series))
            return false;
    }
    return true;
}

static bool play(MatchupSeries *series) {
    Progress progress = progress_start(PROGRESS_STEPS, true);
    MatchupState state = MATCHUP_RUNNING;
    for (size_t i = 0; i < series->matchup_count && state != MATCHUP_FAILED; i++) {
        while ((state = matchup_advance(series->matchups[i], &series->error)) == MATCHUP_RUNNING) {
            double share = ((double)i + matchup_progress(series->matchups[i])) / (double)series->matchup_count;
            progress_draw(&progress, (int32_t)(share * PROGRESS_STEPS), "%.1f%% of the runs", share * 100);
        }
    }
    progress_finish(&progress);
    return state != MATCHUP_FAILED || blame_file(series);
}

static json_t *list_results(const MatchupSeries *series) {
    json_t *results = json_array();
    for (size_t i = 0; i < series->matchup_count; i++) {
        MatchupResult result = matchup_result(series->matchups[i]);
        json_t *head = json_pack("{s:O*}", "value", json_array_get(series->swept_values, i));
        results = api_json_append(results, api_json_merge(head, matchup_result_json(&result)));
    }
    return results;
}

static CliExit print_results(const MatchupSeries *series) {
    json_t *results = list_results(series);
    CliExit status = CLI_DONE;
    if (!results || series->flags->json) {
        json_t *json = series->sweep ? json_pack("{s:s,s:O}", "path", series->swept_path, "results", results)
                                     : json_incref(json_array_get(results, 0));
        status = cli_print_json(stdout, json, API_JSON_COMPACT);
    } else if (series->flags->table != MATCHUP_TABLE_TEAMS) {
        matchup_print_details(stdout, json_array_get(results, 0), series->flags->table == MATCHUP_TABLE_RUNS);
    } else if (series->flags->csv) {
        matchup_print_csv(stdout, series->swept_path, results);
    } else {
        matchup_print_table(stdout, series->swept_path, results);
    }
    if (results && !series->flags->json)
        matchup_print_seed_note(series->flags->csv || series->flags->table ? stderr : stdout, results);
    json_decref(results);
    return status;
}

static CliExit run(const void *values, CliOperands operands) {
    MatchupSeries series = {.flags = values, .path = operands.items[0]};
    if (!engine_start(&series.engine, series.flags->engine, &series.error)) return cli_report(NULL, &series.error);
    bool ok = read_sweep(&series) && read_against(&series) && add_matchups(&series) && play(&series);
    CliExit status = ok ? print_results(&series) : cli_report(series.blamed_path, &series.error);
    for (size_t i = 0; i < series.matchup_count; i++) matchup_destroy(series.matchups[i]);
    muster_value_free(&muster_scenario_schema, &series.against);
    json_decref(series.document);
    json_decref(series.sweep);
    engine_stop(&series.engine);
    return status;
}

const CliCommand cli_matchup_command = {
    .name = "matchup",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Runs a scenario over many seeds, and prints who wins how often",
    .details = "FILE is a scenario, or a snapshot or replay to go on from; - is standard input.",
    .flags = &schema,
    .run = run,
};
