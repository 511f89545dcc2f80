/* `muster serve`: its flags, the scenarios that it is given, and waiting for the signal to stop. */
#include "api/decode.h"
#include "service/base/fields.h"
#include "service/base/log.h"
#include "service/cli/command.h"
#include "service/cli/engine.h"
#include "service/service.h"
#include "service/support/files.h"

#include <ctype.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_DATA "./muster-data"
enum { LONGEST_TOKEN_BYTES = 4096, MOST_MIB = 1 << 24 };

typedef struct {
    char *host, *data, *token, *token_file;
    int32_t port, max_memory_mib;
    EngineFlags engine;
    HostList allow_outbound;
    OriginList allow_origin;
    RequestLimits requests;
    WorldLimits worlds;
    ClusterOptions cluster;
} ServeFlags;

static const MusterField host_item = {.name = "", .kind = MUSTER_FIELD_TEXT, .max = 262};

#define WORLD_LIMIT(member, key)                                                                                       \
    FIELD_INT(ServeFlags, worlds.member, key, MUSTER_DEFAULT_LIMIT, 0, MUSTER_HIGHEST_LIMIT)

static const MusterField fields[] = {
    {FIELD(ServeFlags, host, "host", MUSTER_FIELD_TEXT), .max = 255, .default_text = DEFAULT_HOST, .unit = "ADDRESS",
     .help = "Where to listen. Anywhere but on loopback, requests need a token."},
    {FIELD_INT(ServeFlags, port, "port", 8080, 0, 65535), .help = "0 picks one that is free."},
    {FIELD(ServeFlags, data, "data", MUSTER_FIELD_TEXT), .max = PATH_MAX - 16, .default_text = DEFAULT_DATA,
     .unit = "PLACE",
     .help = "Where worlds are stored: a folder, a postgresql:// URL, or " DATA_IN_MEMORY " for nowhere."},
    {FIELD_TEXT(ServeFlags, cluster.advertise, "advertise", 300), .unit = "URL",
     .help = "Where the gateway and the other replicas reach this one. Default: the address that it listens on."},
    {FIELD_INT(ServeFlags, cluster.lease_seconds, "leaseSeconds", 5, 1, 3600),
     .help = "How long a replica may be silent before the others take its worlds."},
    {ENGINE_THREADS_FLAG(ServeFlags)},
    {ENGINE_SIMD_FLAG(ServeFlags)},
    {FIELD_TEXT(ServeFlags, token, "token", LONGEST_TOKEN_BYTES), .unit = "TOKEN",
     .help = "What requests must bring as their bearer token."},
    {FIELD_TEXT(ServeFlags, token_file, "tokenFile", PATH_MAX), .unit = "FILE", .help = "Reads the token from a file."},
    {FIELD_LIST(ServeFlags, allow_origin, "allowOrigin", host_item, 1024), .unit = "ORIGIN",
     .help = "Sites whose pages may call the server, such as http://localhost:5173; * for all."},
    {FIELD_LIST(ServeFlags, allow_outbound, "allowOutbound", host_item, 1024), .unit = "HOST[:PORT]",
     .help = "Hosts that webhooks and followers may call. A server on loopback may always call loopback."},
    {FIELD_INT(ServeFlags, worlds.max_worlds, "maxWorlds", 10000, 1, 10000000), .help = "On this server."},
    {WORLD_LIMIT(max_agents, "maxAgents"), .help = "In one world."},
    {WORLD_LIMIT(max_fx_hosts, "maxFxHosts"), .help = "In one world."},
    {WORLD_LIMIT(max_projectiles, "maxProjectiles"), .help = "In one world."},
    {FIELD_OPTIONAL_INT(ServeFlags, max_memory_mib, "maxMemoryMib", 1, MOST_MIB),
     .help = "For worlds, their events and bodies. Default: three quarters of the machine's or the cgroup's."},
    {FIELD_INT(ServeFlags, requests.max_connections, "maxConnections", 20000, 1, 10000000),
     .help = "Streams included."},
    {FIELD_INT(ServeFlags, requests.max_body_mib, "maxBodyMib", 16, 1, 1024), .help = "Of a request."},
    {FIELD_INT(ServeFlags, requests.max_import_mib, "maxImportMib", 1024, 1, 16384),
     .help = "Of a snapshot or a replay."},
    {FIELD_INT(ServeFlags, requests.max_json_depth, "maxJsonDepth", API_DEFAULT_MAX_DEPTH, 1, 1000),
     .help = "Of a body."},
    {FIELD_INT(ServeFlags, requests.max_json_values, "maxJsonValues", API_DEFAULT_MAX_VALUES, 1, INT32_MAX),
     .help = "In a body."},
    {FIELD_INT(ServeFlags, worlds.event_buffer_mib, "eventBufferMib", 64, 1, MOST_MIB),
     .help = "A world's events that wait for its subscribers. Those who lag more are served from history."},
    {FIELD_INT(ServeFlags, worlds.checkpoint_ticks, "checkpointTicks", 1200, 1, MUSTER_LAST_TICK),
     .help = "The most ticks between checkpoints. A large world takes one for every 2 s of work."},
    {FIELD_INT(ServeFlags, worlds.retain_mib, "retainMib", 1024, 1, MOST_MIB),
     .help = "The history of one durable world."},
    {FIELD_INT(ServeFlags, worlds.retain_memory_mib, "retainMemoryMib", 128, 1, MOST_MIB),
     .help = "The history of one world that is not durable."},
    {FIELD_INT(ServeFlags, worlds.retain_epochs, "retainEpochs", 16, 2, 10000),
     .help = "How many of a world's epochs keep their history."},
};

static bool check_flags(const void *value, MusterError *error) {
    const ServeFlags *flags = value;
    if (flags->token && flags->token_file) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "token", "and --token-file are both set; give one");
    }
    if (flags->data && !flags->data[0]) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "data",
                           "must be a folder, a postgresql:// URL, or " DATA_IN_MEMORY);
    }
    for (int32_t i = 0; i < flags->allow_origin.count; i++) {
        if (cors_is_origin(flags->allow_origin.items[i])) continue;
        return muster_fail(
            error, MUSTER_INVALID_ARGUMENT, "allowOrigin",
            "takes a scheme and a host with no path, such as https://game.example or http://localhost:5173");
    }
    for (int32_t i = 0; i < flags->allow_outbound.count; i++) {
        if (authority_parse(flags->allow_outbound.items[i], &(Authority){0})) continue;
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "allowOutbound",
                           "takes a host with no scheme or path, such as leader.internal, 10.0.0.7:8080 or [fd00::7]");
    }
    return true;
}

static const MusterSchema schema = {SCHEMA_OF("ServeFlags", ServeFlags, fields), .check = check_flags};

/* Leaves out what an editor adds: a BOM, spaces and line ends. */
static bool take_token(const char *text, size_t size, char token[LONGEST_TOKEN_BYTES + 1], MusterError *error) {
    size_t start = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (start < size && isspace((unsigned char)text[start])) start++;
    while (size > start && isspace((unsigned char)text[size - 1])) size--;
    for (size_t i = start; i < size; i++) {
        if (iscntrl((unsigned char)text[i]))
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "a token must be one line of UTF-8");
    }
    if (start == size)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "the token is empty; give a long random one");
    snprintf(token, LONGEST_TOKEN_BYTES + 1, "%.*s", (int)(size - start), text + start);
    return true;
}

static bool read_token(const ServeFlags *flags, char token[LONGEST_TOKEN_BYTES + 1], MusterError *error) {
    if (!flags->token_file) return !flags->token || take_token(flags->token, strlen(flags->token), token, error);
    ApiBuffer text = {0};
    bool ok = file_read(flags->token_file, LONGEST_TOKEN_BYTES, &text, error) &&
              take_token(text.bytes, text.size, token, error);
    api_buffer_free(&text);
    return ok;
}

/* The same file must name the same world at each start, or a restart would make another. */
static char *id_from_file_name(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *end = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    char id[WORLD_ID_SIZE] = "";
    for (size_t length = 0; name < end && length + 1 < sizeof id; name++) {
        bool is_plain = isalnum((unsigned char)*name);
        if (is_plain || (length > 0 && id[length - 1] != '-'))
            id[length++] = (char)(is_plain ? tolower((unsigned char)*name) : '-');
    }
    return strdup(id[0] ? id : "world");
}

typedef ARRAY(ApiScenario) Scenarios;

static bool read_scenario(const char *path, const WorldLimits *limits, Scenarios *scenarios, MusterError *error) {
    if (!ARRAY_RESERVE(scenarios, 1)) return muster_fail_memory(error);
    ApiScenario *whole = &scenarios->items[scenarios->count];
    MusterScenario *scenario = &whole->simulation;
    json_t *json = file_read_json(path, (ApiJsonLimits){0}, error), *warnings = json_array();
    bool ok = json && api_decode(&api_scenario_schema, json, whole, &(ApiDecodeOptions){.warnings = warnings}, error);
    cli_report_warnings(path, warnings);
    json_decref(warnings);
    json_decref(json);
    if (!ok) return false;
    scenarios->count++;
    if (!scenario->id) scenario->id = id_from_file_name(path);
    if (!scenario->id) return muster_fail_memory(error);
    for (const ApiScenario *other = scenarios->items; other != whole; other++) {
        if (strcmp(other->simulation.id, scenario->id) != 0) continue;
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "id", "%s is an earlier scenario's too; give each its own",
                           scenario->id);
    }
    return world_limits_apply(limits, scenario, error);
}

static void announce(const Service *service, const Scenarios *scenarios) {
    const char *host = service->options->host;
    char address[300];
    bool is_version_6 = strchr(host, ':');
    snprintf(address, sizeof address, "http://%s%s%s:%d", is_version_6 ? "[" : "", host, is_version_6 ? "]" : "",
             service->listener.port);
    if (service->generated_token[0]) {
        fprintf(stderr, "This server needs a token, which is shown only this once: %s\n", service->generated_token);
    }
    printf("listening on %s\n", address);
    fflush(stdout);
    for (int32_t i = 0; i < scenarios->count; i++) {
        fprintf(stderr, "Watch %s: curl -N %s%s/v1/worlds/%s/events\n", scenarios->items[i].simulation.id,
                service->access.needs_token ? "-H \"Authorization: Bearer $TOKEN\" " : "", address,
                scenarios->items[i].simulation.id);
    }
}

static CliExit serve_until_stopped(Service *service, const Scenarios *scenarios, CliOperands paths,
                                   const sigset_t *stop) {
    MusterError error;
    for (int32_t i = 0; i < scenarios->count; i++) {
        bool existed;
        if (!service_add_world(service, &scenarios->items[i], &existed, &error))
            return cli_report(paths.items[i], &error);
        if (existed)
            log_line(LOG_INFO, "world %s is stored already, and goes on from there", scenarios->items[i].simulation.id);
    }
    if (!service_start(service, &error)) return cli_report(NULL, &error);
    announce(service, scenarios);
    sigwait(stop, &(int){0});
    log_line(LOG_INFO, "stopping");
    /* A second signal ends the process at once, which loses nothing either. */
    pthread_sigmask(SIG_UNBLOCK, stop, NULL);
    return CLI_DONE;
}

static CliExit serve(const ServeFlags *flags, const char *token, const Scenarios *scenarios, CliOperands paths) {
    /* A closed socket and a full quota are errors to handle. Threads inherit the mask, so it is set before any. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);

    /* Left to itself, malloc learns to keep blocks of up to 32 MiB, and a deleted world's memory with them. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);

    Engine engine;
    MusterError error;
    if (!engine_start(&engine, flags->engine, &error)) return cli_report(NULL, &error);
    if (flags->max_memory_mib != MUSTER_UNSET) memory_budget_init(&engine.budget, (size_t)flags->max_memory_mib << 20);
    ServiceOptions options = {
        .host = flags->host ? flags->host : DEFAULT_HOST,
        .data = flags->data ? flags->data : DEFAULT_DATA,
        .token = token[0] ? token : NULL,
        .port = flags->port,
        .thread_count = worker_pool_thread_count(engine.pool),
        .outbound_hosts = flags->allow_outbound,
        .origins = flags->allow_origin,
        .request_limits = flags->requests,
        .world_limits = flags->worlds,
        .cluster = flags->cluster,
        .runtime = engine.runtime,
        .budget = &engine.budget,
    };
    Service service;
    CliExit status = service_open(&service, &options, &error) ? serve_until_stopped(&service, scenarios, paths, &stop)
                                                              : cli_report(NULL, &error);
    service_close(&service);
    engine_stop(&engine);
    return status;
}

static CliExit run(const void *value, CliOperands paths) {
    const ServeFlags *flags = value;
    MusterError error;
    char token[LONGEST_TOKEN_BYTES + 1] = "";
    if (!read_token(flags, token, &error)) return cli_report(flags->token_file, &error);
    Scenarios scenarios = {0};
    CliExit status = CLI_DONE;
    for (int32_t i = 0; status == CLI_DONE && i < paths.count; i++) {
        if (!read_scenario(paths.items[i], &flags->worlds, &scenarios, &error))
            status = cli_report(paths.items[i], &error);
    }
    if (status == CLI_DONE) status = serve(flags, token, &scenarios, paths);
    for (int32_t i = 0; i < scenarios.count; i++) muster_value_free(&api_scenario_schema, &scenarios.items[i]);
    free(scenarios.items);
    return status;
}

const CliCommand cli_serve_command = {
    .name = "serve",
    .operands = "[SCENARIO...]",
    .max_operands = INT32_MAX,
    .summary = "Serves worlds over HTTP",
    .details = "Each scenario becomes a world, unless one of its id is stored already. A scenario with no id is named "
               "after its file.",
    .flags = &schema,
    .reads_environment = true,
    .run = run,
};
