/* Holds the table of the flags of `muster serve`, from which their parsing, defaults and help all follow. */
#include "service/cli/serve_flags.h"

#include "service/protocol/fields.h"
#include "service/telemetry/log.h"

#include <limits.h>

enum { MAX_MIB = 1 << 24, MAX_SECONDS = 86400 };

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
    {FIELD_INT(ServeFlags, cluster.rebalance_seconds, "rebalanceSeconds", 10, 0, 86400),
     .help = "How long the replicas' loads must be uneven before worlds move to even them out. 0 is never."},
    {ENGINE_THREADS_FLAG(ServeFlags)},
    {ENGINE_SIMD_FLAG(ServeFlags)},
    {FIELD_TEXT(ServeFlags, token.text, "token", LONGEST_TOKEN_BYTES), .unit = "TOKEN",
     .help = "What requests must bring as their bearer token."},
    {FIELD_TEXT(ServeFlags, token.file, "tokenFile", PATH_MAX), .unit = "FILE", .help = "Reads the token from a file."},
    {FIELD_TEXT(ServeFlags, metrics_token.text, "metricsToken", LONGEST_TOKEN_BYTES), .unit = "TOKEN",
     .help = "A token that reads /metrics, and nothing else."},
    {FIELD_TEXT(ServeFlags, metrics_token.file, "metricsTokenFile", PATH_MAX), .unit = "FILE",
     .help = "Reads that token from a file."},
    {FIELD(ServeFlags, log_format, "logFormat", MUSTER_FIELD_ENUM), .names = &log_format_names,
     .help = "Of the lines on standard error."},
    {FIELD(ServeFlags, log_level, "logLevel", MUSTER_FIELD_ENUM), .names = &log_level_names, .default_value = LOG_INFO,
     .help = "The least that is logged; debug adds every request."},
    {FIELD_LIST(ServeFlags, allow_origin, "allowOrigin", host_item, 1024), .unit = "ORIGIN",
     .help = "Sites whose pages may call the server, such as http://localhost:5173; * for all."},
    {FIELD_LIST(ServeFlags, allow_outbound, "allowOutbound", host_item, 1024), .unit = "HOST[:PORT]",
     .help = "Hosts that webhooks and followers may call. A server on loopback may always call loopback."},
    {FIELD_INT(ServeFlags, worlds.max_worlds, "maxWorlds", 10000, 1, 10000000), .help = "On this server."},
    {WORLD_LIMIT(max_agents, "maxAgents"), .help = "In one world."},
    {WORLD_LIMIT(max_fx_hosts, "maxFxHosts"), .help = "In one world."},
    {WORLD_LIMIT(max_projectiles, "maxProjectiles"), .help = "In one world."},
    {FIELD_OPTIONAL_INT(ServeFlags, max_memory_mib, "maxMemoryMib", 1, MAX_MIB),
     .help =
         "For worlds, their events, requests and replies. Default: three quarters of the machine's or the cgroup's."},
    {FIELD_INT(ServeFlags, max_tick_seconds, "maxTickSeconds", 30, 1, MAX_SECONDS),
     .help = "One tick or command that takes longer is undone and refused, and a running world is paused."},
    {FIELD_INT(ServeFlags, requests.max_connections, "maxConnections", 20000, 1, 10000000),
     .help = "Streams included."},
    {FIELD_OPTIONAL_INT(ServeFlags, requests.max_body_mib, "maxBodyMib", 1, 1024),
     .help = "Of a request. Unless it is given, a large memory budget raises it for scenarios. Default: 16."},
    {FIELD_INT(ServeFlags, requests.max_import_mib, "maxImportMib", 1024, 1, 16384),
     .help = "Of a snapshot or a replay."},
    {FIELD_INT(ServeFlags, requests.max_json_depth, "maxJsonDepth", API_DEFAULT_MAX_DEPTH, 1, 1000),
     .help = "Of a body."},
    {FIELD_OPTIONAL_INT(ServeFlags, requests.max_json_values, "maxJsonValues", 1, INT32_MAX),
     .help = "In a body. Unless it is given, a large memory budget raises it for scenarios. Default: 2000000."},
    {FIELD_INT(ServeFlags, requests.idle_timeout_seconds, "idleTimeoutSeconds", 120, 1, MAX_SECONDS),
     .help = "Closes a connection whose client neither sends nor reads."},
    {FIELD_INT(ServeFlags, requests.header_timeout_seconds, "headerTimeoutSeconds", 30, 1, MAX_SECONDS),
     .help = "For all of a request's headers."},
    {FIELD_INT(ServeFlags, requests.body_timeout_seconds, "bodyTimeoutSeconds", 60, 1, MAX_SECONDS),
     .help = "How far a request's body may fall behind --min-kib-per-second."},
    {FIELD_INT(ServeFlags, requests.min_kib_per_second, "minKibPerSecond", 4, 1, 1 << 20),
     .help = "The slowest that a client may send a body, or read an answer that is no stream."},
    {FIELD_INT(ServeFlags, shutdown_timeout_seconds, "shutdownTimeoutSeconds", 60, 1, MAX_SECONDS),
     .help = "After this a server that is stopping exits, and its next start recovers as after a crash."},
    {FIELD_INT(ServeFlags, worlds.event_buffer_mib, "eventBufferMib", 64, 1, MAX_MIB),
     .help = "A world's events that wait for its subscribers. Those who lag more are served from history."},
    {FIELD_INT(ServeFlags, worlds.checkpoint_ticks, "checkpointTicks", 1200, 1, MUSTER_LAST_TICK),
     .help = "The most ticks between checkpoints. A large world takes one for every 2 s of work."},
    {FIELD_INT(ServeFlags, worlds.retain_mib, "retainMib", 1024, 1, MAX_MIB),
     .help = "The history of one durable world."},
    {FIELD_INT(ServeFlags, worlds.retain_memory_mib, "retainMemoryMib", 128, 1, MAX_MIB),
     .help = "The history of one world that is not durable."},
    {FIELD_INT(ServeFlags, worlds.retain_epochs, "retainEpochs", 16, 2, 10000),
     .help = "How many of a world's epochs keep their history."},
};

static bool check_flags(const void *value, MusterError *error) {
    const ServeFlags *flags = value;
    if (flags->token.text && flags->token.file) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "token", "and --token-file are both set; give one");
    }
    if (flags->metrics_token.text && flags->metrics_token.file) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "metricsToken",
                           "and --metrics-token-file are both set; give one");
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

const MusterSchema serve_flags_schema = {SCHEMA_OF("ServeFlags", ServeFlags, fields), .check = check_flags};
