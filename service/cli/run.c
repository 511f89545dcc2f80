/* Implements `muster run`, which runs a scenario with no server and prints its outcome and timing. */
#include <inttypes.h>
#include <math.h>

#include "api/events/receiver.h"
#include "api/events/writer.h"
#include "api/views/views.h"
#include "service/cli/command.h"
#include "service/cli/engine.h"
#include "service/cli/event_log.h"
#include "service/cli/progress.h"
#include "service/cli/report_file.h"
#include "service/cli/scoreboard.h"
#include "service/platform/clock.h"
#include "service/platform/files.h"

enum { DEFAULT_LAST_TICK = 12000 };

typedef struct {
    int32_t ticks;
    int64_t seed;
    EngineFlags engine;
    char *events_path;
    ReportFlags report;
    bool json;
} RunFlags;

static const MusterField fields[] = {
    {FIELD_OPTIONAL_INT(RunFlags, ticks, "ticks", 0, MUSTER_LAST_TICK),
     .help = "Runs exactly this many ticks. Default: to the outcome, or 12,000 at most."},
    {ENGINE_SEED_FLAG(RunFlags)},
    {ENGINE_THREADS_FLAG(RunFlags)},
    {ENGINE_SIMD_FLAG(RunFlags)},
    {EVENT_LOG_FLAG(RunFlags)},
    {REPORT_FLAG(RunFlags)},
    {REPORT_TABLE_FLAG(RunFlags)},
    {JSON_FLAG(RunFlags)},
};
static const MusterSchema schema = {SCHEMA_OF("RunFlags", RunFlags, fields)};

/* The times cover the ticks alone, and not reading the scenario, creating the world or writing events. */
typedef struct {
    int64_t agent_steps, events;
    double seconds, cpu_seconds;
} Totals;

static MusterWorld *create_world(const char *path, const RunFlags *flags, const Engine *engine, MusterError *error) {
    json_t *json = file_read_json(path, (ApiJsonLimits){0}, error), *warnings = json_array();
    MusterScenario scenario;
    bool ok = json && api_decode_simulation(json, &scenario, &(ApiDecodeOptions){.warnings = warnings}, error);
    json_decref(json);
    MusterWorld *world = NULL;
    if (ok) {
        if (flags->seed != MUSTER_UNSET) scenario.seed = flags->seed;
        world = muster_world_create(&scenario, &engine->runtime, error);
        muster_value_free(&muster_scenario_schema, &scenario);
    }
    if (world) {
        api_warn_of_results(muster_world_results(world), warnings);
        cli_report_warnings(path, warnings);
    }
    json_decref(warnings);
    return world;
}

static const MusterEvents *step_and_count(MusterWorld *world, Totals *totals, MusterError *error) {
    totals->agent_steps += muster_world_living_count(world);
    double began_seconds = clock_now_seconds();
    const MusterEvents *events = muster_world_step(world, error);
    totals->seconds += clock_now_seconds() - began_seconds;
    if (events) totals->events += events->count + api_has_outcome_event(events);
    return events;
}

/* The CPU clock is a system call, as slow as a small world's tick. So it is read around the whole loop, and around
 * each tick only to leave out the writing of events. */
static bool write_untimed(EventLog *log, const MusterEvents *events, Totals *totals, MusterError *error) {
    if (!log->file) return true;
    totals->cpu_seconds += clock_cpu_seconds();
    bool ok = event_log_write(log, events, error);
    totals->cpu_seconds -= clock_cpu_seconds();
    return ok;
}

static bool simulate(MusterWorld *world, const RunFlags *flags, EventLog *log, Totals *totals, MusterError *error) {
    bool stops_at_outcome = flags->ticks == MUSTER_UNSET, ok = true;
    int32_t last_tick = stops_at_outcome ? DEFAULT_LAST_TICK : flags->ticks;
    Progress progress = progress_start(last_tick, log->file != stdout);
    totals->cpu_seconds -= clock_cpu_seconds();
    while (ok && muster_world_tick(world) < last_tick) {
        const MusterEvents *events = step_and_count(world, totals, error);
        ok = events && write_untimed(log, events, totals, error);
        if (!ok || (stops_at_outcome && events->outcome.tick != 0)) break;
        if (progress.is_enabled) progress_update(&progress, events->tick, muster_world_living_count(world));
    }
    totals->cpu_seconds += clock_cpu_seconds();
    progress_finish(&progress);
    return ok;
}

static double nanoseconds_per_agent_step(const Totals *totals) {
    return totals->agent_steps ? totals->seconds * 1e9 / (double)totals->agent_steps : 0;
}

static json_t *rounded(double value) {
    return json_real(round(value * 1e6) / 1e6);
}

static CliExit print_result(const MusterWorld *world, const RunFlags *flags, const Engine *engine,
                            const Totals *totals) {
    FILE *out = cli_result_stream(flags->events_path, flags->report.path);
    const char *simd = engine_simd_names.names[engine->runtime.simd];
    int32_t threads = worker_pool_thread_count(engine->pool);
    if (!flags->json) {
        scoreboard_print(out, world);
        fprintf(out, "%" PRId64 " agent-steps and %" PRId64 " events in %.3f s: %.1f ns a step (%s, %d thread%s).\n",
                totals->agent_steps, totals->events, totals->seconds, nanoseconds_per_agent_step(totals), simd, threads,
                threads == 1 ? "" : "s");
        return CLI_DONE;
    }
    json_t *json = api_json_set(scoreboard_json(world), "agentSteps", json_integer(totals->agent_steps));
    json = api_json_set(json, "events", json_integer(totals->events));
    json = api_json_set(json, "seconds", rounded(totals->seconds));
    json = api_json_set(json, "cpuSeconds", rounded(totals->cpu_seconds));
    json = api_json_set(json, "nsPerAgentStep", rounded(nanoseconds_per_agent_step(totals)));
    json = api_json_set(json, "simd", json_string(simd));
    return cli_print_json(out, api_json_set(json, "threads", json_integer(threads)), API_JSON_COMPACT);
}

static CliExit run_world(MusterWorld *world, const char *path, const RunFlags *flags, const Engine *engine) {
    MusterError error;
    EventLog log;
    Totals totals = {0};
    if (!report_file_check(&flags->report, path, flags->events_path, &error) ||
        !event_log_open(&log, flags->events_path, path, &error))
        return cli_report(NULL, &error);
    bool ok = simulate(world, flags, &log, &totals, &error);
    ok = event_log_close(&log, ok ? &error : NULL) && ok && report_file_write(&flags->report, world, &error);
    return ok ? print_result(world, flags, engine, &totals) : cli_report(NULL, &error);
}

static CliExit run(const void *values, CliOperands operands) {
    const RunFlags *flags = values;
    const char *path = operands.items[0];
    MusterError error;
    Engine engine;
    if (!engine_start(&engine, flags->engine, &error)) return cli_report(NULL, &error);
    MusterWorld *world = create_world(path, flags, &engine, &error);
    CliExit status = world ? run_world(world, path, flags, &engine) : cli_report(path, &error);
    muster_world_destroy(world);
    engine_stop(&engine);
    return status;
}

const CliCommand cli_run_command = {
    .name = "run",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Runs a scenario with no server, and prints how it ended",
    .details = "FILE is a scenario; - is standard input.",
    .flags = &schema,
    .run = run,
};
