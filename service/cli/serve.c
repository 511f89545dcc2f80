/* Implements `muster serve`. It turns the flags into a running service, waits for a stop signal, and closes the
 * service. */
#include "api/support/version.h"
#include "service/cli/serve_flags.h"
#include "service/cli/serve_scenarios.h"
#include "service/cli/stop_signal.h"
#include "service/platform/address.h"
#include "service/platform/clock.h"
#include "service/platform/machine.h"
#include "service/telemetry/log.h"

#include <string.h>

typedef struct {
    const ServeFlags *flags;
    char token[LONGEST_TOKEN_BYTES + 1], metrics_token[LONGEST_TOKEN_BYTES + 1];
    CliOperands paths;
    Scenarios scenarios;
} Inputs;

static void suggest_watching(const Service *service, const Scenarios *scenarios, const char *address) {
    for (int32_t i = 0; i < scenarios->count; i++) {
        const char *id = scenarios->items[i].simulation.id;
        fprintf(stderr, "Watch %s: curl -N %s%s/v1/worlds/%s/events\n", id,
                service->access.needs_token ? "-H \"Authorization: Bearer $TOKEN\" " : "", address, id);
    }
}

/* A JSON log goes to collectors, so a generated token is kept out of it, and follows the address on standard output. */
static void announce(const Service *service, const Scenarios *scenarios) {
    const ServiceOptions *options = service->options;
    char address[300];
    http_url_write(address, sizeof address, options->host, service->listener.port, "");
    log_line(LOG_INFO, "muster %s serves %s; threads: %d, memory budget: %zu MiB", api_version(), address,
             options->thread_count, options->budget->limit_bytes >> 20);
    printf("listening on %s\n", address);
    if (service->generated_token[0]) {
        fprintf(log_is_json() ? stdout : stderr, "This server needs a token, which is shown only this once: %s\n",
                service->generated_token);
    }
    fflush(stdout);
    if (!log_is_json()) suggest_watching(service, scenarios, address);
}

static CliExit serve_until_stopped(Service *service, const Inputs *inputs) {
    CliExit status = scenarios_add_worlds(&inputs->scenarios, inputs->paths, service);
    if (status != CLI_DONE) return status;
    MusterError error;
    if (!service_start(service, &error)) return cli_report(NULL, &error);
    announce(service, &inputs->scenarios);
    stop_signal_await();
    return CLI_DONE;
}

static ServiceOptions options_of(const Inputs *inputs, Engine *engine) {
    const ServeFlags *flags = inputs->flags;
    return (ServiceOptions){
        .host = flags->host ? flags->host : DEFAULT_HOST,
        .data = flags->data ? flags->data : DEFAULT_DATA,
        .token = inputs->token[0] ? inputs->token : NULL,
        .metrics_token = inputs->metrics_token[0] ? inputs->metrics_token : NULL,
        .port = flags->port,
        .thread_count = worker_pool_thread_count(engine->pool),
        .outbound_hosts = flags->allow_outbound,
        .origins = flags->allow_origin,
        .request_limits = flags->requests,
        .world_limits = flags->worlds,
        .cluster = flags->cluster,
        .runtime = engine->runtime,
        .budget = &engine->budget,
    };
}

static CliExit serve(const Inputs *inputs) {
    const ServeFlags *flags = inputs->flags;
    memory_tune_malloc();
    Engine engine;
    MusterError error;
    if (!stop_signal_watch(flags->shutdown_timeout_seconds, &error) || !engine_start(&engine, flags->engine, &error))
        return cli_report(NULL, &error);
    if (flags->max_memory_mib != MUSTER_UNSET) memory_budget_init(&engine.budget, (size_t)flags->max_memory_mib << 20);
    engine.runtime.time_limit.nanoseconds = flags->max_tick_seconds * SECOND;
    ServiceOptions options = options_of(inputs, &engine);
    Service service;
    CliExit status =
        service_open(&service, &options, &error) ? serve_until_stopped(&service, inputs) : cli_report(NULL, &error);
    service_close(&service);
    engine_stop(&engine);
    return status;
}

static CliExit run(const void *value, CliOperands paths) {
    const ServeFlags *flags = value;
    log_configure((LogFormat)flags->log_format, (LogLevel)flags->log_level);
    Inputs inputs = {.flags = flags, .paths = paths};
    MusterError error;
    if (!token_flag_read(&flags->token, inputs.token, &error)) return cli_report(flags->token.file, &error);
    if (!token_flag_read(&flags->metrics_token, inputs.metrics_token, &error)) {
        muster_fail_within(&error, "--metrics-token");
        return cli_report(flags->metrics_token.file, &error);
    }
    CliExit status = scenarios_read(&inputs.scenarios, paths, &flags->worlds);
    if (status == CLI_DONE) status = serve(&inputs);
    scenarios_free(&inputs.scenarios);
    return status;
}

const CliCommand cli_serve_command = {
    .name = "serve",
    .operands = "[SCENARIO...]",
    .max_operands = INT32_MAX,
    .summary = "Serves worlds over HTTP",
    .details = "Each scenario becomes a world, unless one of its id is stored already. A scenario with no id is named "
               "after its file.",
    .flags = &serve_flags_schema,
    .reads_environment = true,
    .run = run,
};
