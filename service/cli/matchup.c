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
#include "service/cli/sweep.h"
#include "service/platform/files.h"

enum { LONGEST_PATH_BYTES = 4096, LONGEST_SWEEP_BYTES = 65536, PROGRESS_STEPS = 1000 };

typedef struct {
    int32_t runs, max_ticks;
    int64_t seed;
    char *against_path, *sweep;
    EngineFlags engine;
    bool json, csv;
} MatchupFlags;

static bool check_flags(const void *value, MusterError *error) {
    const MatchupFlags *flags = value;
    return !(flags->json && flags->csv) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "csv", "cannot go with --json; give one of the two");
}

static const MusterField fields[] = {
    {MATCHUP_RUNS_FIELD(MatchupFlags)},
    {MATCHUP_MAX_TICKS_FIELD(MatchupFlags)},
    {ENGINE_SEED_FLAG(MatchupFlags)},
    {.name = "against",
     .kind = MUSTER_FIELD_TEXT,
     .flags = MUSTER_FIELD_OPTIONAL,
     .offset = offsetof(MatchupFlags, against_path),
     .max = LONGEST_PATH_BYTES,
     .unit = "FILE",
     .help = "Runs this version too, on the same seeds, and prints the difference."},
    {.name = "sweep",
     .kind = MUSTER_FIELD_TEXT,
     .flags = MUSTER_FIELD_OPTIONAL,
     .offset = offsetof(MatchupFlags, sweep),
     .max = LONGEST_SWEEP_BYTES,
     .unit = "PATH=A,B",
     .help = "Runs a matchup for each value of one field, such as spawns[0].count=40,50,60."},
    {ENGINE_THREADS_FLAG(MatchupFlags)},
    {ENGINE_SIMD_FLAG(MatchupFlags)},
    {.name = "json",
     .kind = MUSTER_FIELD_BOOL,
     .offset = offsetof(MatchupFlags, json),
     .help = "Prints the result as one JSON object."},
    {.name = "csv",
     .kind = MUSTER_FIELD_BOOL,
     .offset = offsetof(MatchupFlags, csv),
     .help = "Prints the table as comma-separated values."},
};
static const MusterSchema schema = {"MatchupFlags", sizeof(MatchupFlags), fields,
                                    .field_count = MUSTER_COUNT_OF(fields), .check = check_flags};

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
} Study;

static bool decode_scenario(Study *study, const char *path, const json_t *json, MusterScenario *scenario) {
    json_t *warnings = json_array();
    study->blamed_path = path;
    bool ok = api_decode_simulation(json, scenario, &(ApiDecodeOptions){.warnings = warnings}, &study->error);
    if (ok && study->matchup_count == 0) cli_report_warnings(path, warnings);
    json_decref(warnings);
    return ok;
}

static json_t *read_document(Study *study, const char *path) {
    study->blamed_path = path;
    return file_read_json(path, (ApiJsonLimits){0}, &study->error);
}

static bool read_against(Study *study) {
    const char *path = study->flags->against_path;
    if (!path) return true;
    json_t *json = read_document(study, path);
    MusterScenario against;
    bool ok = json && decode_scenario(study, path, json, &against);
    if (ok) study->against = against;
    json_decref(json);
    return ok;
}

static bool read_sweep(Study *study) {
    if (!study->flags->sweep) return true;
    study->sweep = sweep_parse(study->flags->sweep, &study->error);
    study->swept_path = json_string_value(json_object_get(study->sweep, "path"));
    study->swept_values = json_object_get(study->sweep, "values");
    return study->sweep;
}

/* The error's field starts with `scenario` or `against`. This replaces that with the name of the file, and returns
 * false. */
static bool blame_file(Study *study) {
    char *field = study->error.field;
    size_t length = strcspn(field, ".");
    study->blamed_path = strncmp(field, "against", strlen("against")) == 0 ? study->flags->against_path : study->path;
    const char *rest = field + length + (field[length] == '.');
    memmove(field, rest, strlen(rest) + 1);
    return false;
}

static bool add_matchup(Study *study) {
    const MatchupFlags *flags = study->flags;
    MusterScenario scenario;
    if (!decode_scenario(study, study->path, study->document, &scenario)) return false;
    bool sweeps_seed = study->swept_path && api_names_match(study->swept_path, "seed");
    if (flags->seed != MUSTER_UNSET && !sweeps_seed) scenario.seed = flags->seed;
    MatchupPlan plan = {&scenario, flags->against_path ? &study->against : NULL, flags->runs, flags->max_ticks};
    Matchup *matchup =
        matchup_create(&plan, &study->engine.runtime, worker_pool_thread_count(study->engine.pool), &study->error);
    muster_value_free(&muster_scenario_schema, &scenario);
    if (!matchup) return blame_file(study);
    study->matchups[study->matchup_count++] = matchup;
    return true;
}

/* All matchups are created before any runs, so that a bad last value does not waste the others' time. */
static bool add_matchups(Study *study) {
    study->document = read_document(study, study->path);
    if (!study->document) return false;
    if (!study->sweep || !json_is_object(study->document)) return add_matchup(study);
    for (size_t i = 0; i < json_array_size(study->swept_values); i++) {
        const json_t *value = json_array_get(study->swept_values, i);
        if (!sweep_set(study->document, study->swept_path, value, &study->error) || !add_matchup(study)) return false;
    }
    return true;
}

static bool play(Study *study) {
    Progress progress = progress_start(PROGRESS_STEPS, true);
    MatchupState state = MATCHUP_RUNNING;
    for (size_t i = 0; i < study->matchup_count && state != MATCHUP_FAILED; i++) {
        while ((state = matchup_advance(study->matchups[i], &study->error)) == MATCHUP_RUNNING) {
            double share = ((double)i + matchup_progress(study->matchups[i])) / (double)study->matchup_count;
            progress_draw(&progress, (int32_t)(share * PROGRESS_STEPS), "%.1f%% of the runs", share * 100);
        }
    }
    progress_finish(&progress);
    return state != MATCHUP_FAILED || blame_file(study);
}

static json_t *list_results(const Study *study) {
    json_t *results = json_array();
    for (size_t i = 0; i < study->matchup_count; i++) {
        MatchupResult result = matchup_result(study->matchups[i]);
        json_t *head = json_pack("{s:O*}", "value", json_array_get(study->swept_values, i));
        results = api_json_append(results, api_json_merge(head, matchup_result_json(&result)));
    }
    return results;
}

static CliExit print_results(const Study *study) {
    json_t *results = list_results(study);
    CliExit status = CLI_DONE;
    if (!results || study->flags->json) {
        json_t *json = study->sweep ? json_pack("{s:s,s:O}", "path", study->swept_path, "results", results)
                                    : json_incref(json_array_get(results, 0));
        status = cli_print_json(stdout, json, API_JSON_COMPACT);
    } else if (study->flags->csv) {
        matchup_print_csv(stdout, study->swept_path, results);
    } else {
        matchup_print_table(stdout, study->swept_path, results);
    }
    json_decref(results);
    return status;
}

static CliExit run(const void *values, CliOperands operands) {
    Study study = {.flags = values, .path = operands.items[0]};
    if (!engine_start(&study.engine, study.flags->engine, &study.error)) return cli_report(NULL, &study.error);
    bool ok = read_sweep(&study) && read_against(&study) && add_matchups(&study) && play(&study);
    CliExit status = ok ? print_results(&study) : cli_report(study.blamed_path, &study.error);
    for (size_t i = 0; i < study.matchup_count; i++) matchup_destroy(study.matchups[i]);
    muster_value_free(&muster_scenario_schema, &study.against);
    json_decref(study.document);
    json_decref(study.sweep);
    engine_stop(&study.engine);
    return status;
}

const CliCommand cli_matchup_command = {
    .name = "matchup",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Runs a scenario over many seeds, and prints who wins how often",
    .details = "FILE is a scenario; - is standard input.",
    .flags = &schema,
    .run = run,
};
