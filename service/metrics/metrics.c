/* Names every metric, and gathers the values from the meters, the worlds' views and the server's options. */
#include "service/metrics/metrics.h"

#include "api/support/version.h"
#include "service/metrics/exposition.h"
#include "service/metrics/process.h"

#include <stdio.h>

typedef struct {
    const char *name, *help;
} Metric;

static const Metric meters[METER_COUNT] = {
    [METER_EVENTS] = {"muster_events_total", "Events that ticks have raised."},
    [METER_COMMANDS] = {"muster_commands_total", "Commands that were applied."},
    [METER_SLOWED_TURNS] = {"muster_slowed_turns_total", "Turns in which a running world slowed down."},
    [METER_SUBSCRIBERS] = {"muster_subscribers", "Open event streams."},
    [METER_STORE_FAILURES] = {"muster_store_failures_total", "Writes to the store that failed."},
    [METER_WEBHOOK_DELIVERIES] = {"muster_webhook_deliveries_total", "Batches that a webhook accepted."},
    [METER_WEBHOOK_FAILURES] = {"muster_webhook_failures_total", "Tries to deliver a batch that failed."},
    [METER_TAKEOVERS] = {"muster_takeovers_total", "Worlds taken over from another replica."},
    [METER_LEASES_LOST] = {"muster_leases_lost_total", "Leases that this replica has lost."},
    [METER_CONNECTIONS] = {"muster_connections", "Open connections, streams included."},
    [METER_SLOW_CLIENTS] = {"muster_slow_clients_total", "Connections cut off for sending or reading too slowly."},
    [METER_ENV_STEPS] = {"muster_env_steps_total", "Steps of envs, counted for each battle."},
};

static const Metric timings[TIMING_COUNT] = {
    [TIMING_TICK] = {"muster_tick_duration_seconds", "How long a tick takes."},
    [TIMING_TICK_LAG] = {"muster_tick_lag_seconds", "How late a tick of a running world begins."},
    [TIMING_STORE_WRITE] = {"muster_store_write_duration_seconds", "How long a durable world waits for a commit."},
    [TIMING_REQUEST] = {"muster_http_request_duration_seconds", "From a request's first line to its answer's."},
};

typedef enum { STATE_RUNNING, STATE_PAUSED, STATE_BROKEN, STATE_COUNT } WorldState;
static const char *const state_names[STATE_COUNT] = {"running", "paused", "broken"};

typedef struct {
    double worlds[STATE_COUNT];
    double agents, projectiles, fx_hosts, due_ticks_per_second;
} WorldTotals;

static void count_world(WorldTotals *totals, LiveWorld *world) {
    WorldCensus census = live_world_census(world);
    totals->worlds[census.is_broken ? STATE_BROKEN : census.is_running ? STATE_RUNNING : STATE_PAUSED]++;
    totals->agents += census.agents;
    totals->projectiles += census.projectiles;
    totals->fx_hosts += census.fx_hosts;
    totals->due_ticks_per_second += census.due_ticks_per_second;
}

static void expose_worlds(ApiBuffer *out, Worlds *worlds) {
    LiveWorlds all = {0};
    WorldTotals totals = {0};
    if (!worlds_list(worlds, "", INT32_MAX, &all)) out->failed = true;
    for (int32_t i = 0; i < all.count; i++) count_world(&totals, all.items[i]);
    live_worlds_release(&all);

    expose_heading(out, "muster_worlds", "Worlds that this server holds.");
    for (WorldState state = 0; state < STATE_COUNT; state++)
        expose_labelled(out, "muster_worlds", "state", state_names[state], totals.worlds[state]);
    expose(out, "muster_agents", "Living agents.", totals.agents);
    expose(out, "muster_projectiles", "Projectiles in flight.", totals.projectiles);
    expose(out, "muster_fx_hosts", "Active FX hosts.", totals.fx_hosts);
    expose(out, "muster_due_ticks_per_second", "The pace that the running worlds ask for.",
           totals.due_ticks_per_second);
}

/* Every HTTP code is listed from the start, so that its first response shows as a rise. Statuses that share a code are
 * next to each other, and are summed. */
static void expose_answers(ApiBuffer *out) {
    expose_heading(out, "muster_http_requests_total", "Requests that were answered.");
    int64_t count = 0;
    for (Status status = 0; status < STATUS_COUNT; status++) {
        count += meter_read_answers(status);
        if (status + 1 < STATUS_COUNT && status_http_code(status + 1) == status_http_code(status)) continue;
        char code[16];
        snprintf(code, sizeof code, "%u", status_http_code(status));
        expose_labelled(out, "muster_http_requests_total", "code", code, (double)count);
        count = 0;
    }
}

static void expose_server(ApiBuffer *out, Service *service) {
    const ServiceOptions *options = service->options;
    size_t request_bytes = request_memory_used_bytes(&service->request_memory);
    size_t total_bytes = request_memory_total_bytes(&service->request_memory);
    expose_heading(out, "muster_build_info", "Always 1.");
    expose_labelled(out, "muster_build_info", "version", api_version(), 1);
    expose(out, "muster_ready", "Whether /readyz answers 200.", service_is_ready(service, &(MusterError){0}));
    expose(out, "muster_threads", "Threads that do the work.", options->thread_count);
    expose(out, "muster_max_worlds", "The limit on worlds.", options->world_limits.max_worlds);
    expose(out, "muster_envs", "Envs.", envs_expire(&service->envs));
    expose(out, "muster_max_connections", "The limit on connections.", options->request_limits.max_connections);
    expose(out, "muster_memory_used_bytes", "What counts against the memory budget.", (double)total_bytes);
    expose(out, "muster_request_memory_bytes", "What requests, replies and streams hold.", (double)request_bytes);
    expose(out, "muster_memory_budget_bytes", "The memory budget.", (double)options->budget->limit_bytes);
}

void metrics_write(ApiBuffer *out, Service *service) {
    expose_server(out, service);
    expose_worlds(out, &service->worlds);
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        expose(out, meters[meter].name, meters[meter].help, (double)meter_read(meter));
    expose_answers(out);
    for (Timing timing = 0; timing < TIMING_COUNT; timing++)
        expose_histogram(out, timings[timing].name, timings[timing].help, timing_read(timing));
    expose_process(out);
}
