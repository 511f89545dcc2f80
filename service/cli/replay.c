/* Implements `muster replay`, which runs a replay again and checks each recorded hash. */
#include <inttypes.h>

#include "api/events/writer.h"
#include "service/cli/command.h"
#include "service/cli/engine.h"
#include "service/cli/event_log.h"
#include "service/cli/progress.h"
#include "service/cli/report_file.h"
#include "service/cli/rerun.h"
#include "service/cli/scoreboard.h"

typedef struct {
    EngineFlags engine;
    char *events_path;
    ReportFlags report;
    bool json;
} ReplayFlags;

static const MusterField fields[] = {
    {ENGINE_THREADS_FLAG(ReplayFlags)}, {ENGINE_SIMD_FLAG(ReplayFlags)},  {EVENT_LOG_FLAG(ReplayFlags)},
    {REPORT_FLAG(ReplayFlags)},         {REPORT_TABLE_FLAG(ReplayFlags)}, {JSON_FLAG(ReplayFlags)},
};
static const MusterSchema schema = {SCHEMA_OF("ReplayFlags", ReplayFlags, fields)};

typedef struct {
    bool has_known_rules, has_mismatch;
    int32_t hashes_checked;
    uint64_t recorded_hash, actual_hash; /* The two hashes of the last check. */
    int64_t events;
} Verdict;

static bool hashes_match(Rerun *rerun, Verdict *verdict) {
    while (verdict->has_known_rules && !verdict->has_mismatch && rerun_recorded_hash(rerun, &verdict->recorded_hash)) {
        verdict->actual_hash = muster_world_hash(rerun->world);
        verdict->has_mismatch = verdict->actual_hash != verdict->recorded_hash;
        verdict->hashes_checked++;
    }
    return !verdict->has_mismatch;
}

/* Stops at the first hash that differs, which is a verdict and not a failure. */
static bool play(Rerun *rerun, EventLog *log, Verdict *verdict, MusterError *error) {
    Progress progress = progress_start(rerun->replay.final_tick, log->file != stdout);
    bool ok = true;
    while (ok && hashes_match(rerun, verdict) && rerun_tick(rerun) < rerun->replay.final_tick) {
        const MusterEvents *events = rerun_step(rerun, error);
        ok = events && event_log_write(log, events, error);
        if (ok) verdict->events += events->count + api_has_outcome_event(events);
        progress_update(&progress, rerun_tick(rerun), muster_world_living_count(rerun->world));
    }
    progress_finish(&progress);
    return ok && (verdict->has_mismatch || rerun_apply_commands(rerun, error));
}

static json_t *verdict_json(const Rerun *rerun, const Verdict *verdict) {
    json_t *mismatch = json_null();
    if (verdict->has_mismatch) {
        mismatch = json_pack("{s:i}", "tick", rerun_tick(rerun));
        mismatch = api_json_set(mismatch, "recorded", api_json_hash(verdict->recorded_hash));
        mismatch = api_json_set(mismatch, "actual", api_json_hash(verdict->actual_hash));
    }
    json_t *json = api_json_set(scoreboard_json(rerun->world), "events", json_integer(verdict->events));
    json = api_json_set(json, "verified", json_boolean(verdict->hashes_checked > 0 && !verdict->has_mismatch));
    json = api_json_set(json, "hashesChecked", json_integer(verdict->hashes_checked));
    return api_json_set(json, "mismatch", mismatch);
}

static void print_verdict(FILE *out, const Rerun *rerun, const Verdict *verdict) {
    scoreboard_print(out, rerun->world);
    if (!verdict->has_known_rules)
        fprintf(out, "Unverified: it was recorded under rules version %d, and this release has versions %d to %d.\n",
                rerun->replay.rules_version, MUSTER_FIRST_RULES_VERSION, MUSTER_RULES_VERSION);
    else if (verdict->hashes_checked == 0)
        fputs("Unverified: it records no hash.\n", out);
    else if (!verdict->has_mismatch)
        fprintf(out, "Verified: all %d recorded hashes match.\n", verdict->hashes_checked);
}

static CliExit verify(Rerun *rerun, const char *path, const ReplayFlags *flags) {
    MusterError error;
    EventLog log;
    Verdict verdict = {.has_known_rules = muster_rules_are_known(rerun->replay.rules_version)};
    if (!report_file_check(&flags->report, path, flags->events_path, &error) ||
        !event_log_open(&log, flags->events_path, path, &error))
        return cli_report(NULL, &error);
    bool ok = play(rerun, &log, &verdict, &error);
    if (!event_log_close(&log, ok ? &error : NULL) || !ok) return cli_report(path, &error);
    if (!report_file_write(&flags->report, rerun->world, &error)) return cli_report(NULL, &error);

    FILE *out = cli_result_stream(flags->events_path, flags->report.path);
    CliExit status = flags->json ? cli_print_json(out, verdict_json(rerun, &verdict), API_JSON_COMPACT) : CLI_DONE;
    if (!flags->json) print_verdict(out, rerun, &verdict);
    if (!verdict.has_mismatch) return status;
    fflush(out);
    muster_fail(&error, MUSTER_FAILED_PRECONDITION, "",
                "hash mismatch at tick %d: the replay records %016" PRIx64 ", but this run gives %016" PRIx64,
                rerun_tick(rerun), verdict.recorded_hash, verdict.actual_hash);
    return cli_report(path, &error);
}

static CliExit replay(const void *values, CliOperands operands) {
    const ReplayFlags *flags = values;
    const char *path = operands.items[0];
    MusterError error;
    Engine engine;
    if (!engine_start(&engine, flags->engine, &error)) return cli_report(NULL, &error);
    Rerun rerun;
    bool ok = rerun_open(&rerun, path, &engine.runtime, &error);
    if (ok && rerun.is_lone_snapshot)
        ok = muster_fail(&error, MUSTER_INVALID_ARGUMENT, "",
                         "is a snapshot; a replay is what GET /v1/worlds/ID/replay gives");
    CliExit status = ok ? verify(&rerun, path, flags) : cli_report(path, &error);
    rerun_close(&rerun);
    engine_stop(&engine);
    return status;
}

const CliCommand cli_replay_command = {
    .name = "replay",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Runs a replay again, and checks each recorded hash",
    .details = "FILE is a replay; - is standard input. Exits with 1 at the first hash that differs.",
    .flags = &schema,
    .run = replay,
};
