/* Declares the flags of `muster serve`. */
#pragma once

#include "service/cli/engine.h"
#include "service/cli/token_flag.h"
#include "service/service.h"

#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_DATA "./muster-data"

typedef struct {
    char *host, *data;
    TokenFlag token, metrics_token;
    int32_t port, max_memory_mib, max_tick_seconds, shutdown_timeout_seconds;
    int32_t log_format; /* A LogFormat value. */
    int32_t log_level;  /* A LogLevel value. */
    EngineFlags engine;
    HostList allow_outbound;
    OriginList allow_origin;
    RequestLimits requests;
    WorldLimits worlds;
    ClusterOptions cluster;
} ServeFlags;

extern const MusterSchema serve_flags_schema;
