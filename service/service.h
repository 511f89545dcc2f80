/* A Service is a whole server: its store, worlds, followers, webhooks and HTTP front, started and stopped in the right
 * order. */
#pragma once

#include "service/access/access.h"
#include "service/cluster/cluster.h"
#include "service/envs/envs.h"
#include "service/follow/follower.h"
#include "service/http/http.h"
#include "service/matchup_queue/matchup_queue.h"
#include "service/protocol/request_memory.h"
#include "service/routes/step/barrier.h"
#include "service/sse/history.h"
#include "service/webhooks/webhooks.h"

#define DATA_IN_MEMORY ":memory:"

/* The server's settings, which must outlive the service. */
typedef struct {
    const char *host, *data;           /* The values of --host and --data. */
    const char *token, *metrics_token; /* Each is NULL when it was not given. */
    int32_t port, thread_count;
    HostList outbound_hosts;
    OriginList origins;
    RequestLimits request_limits;
    WorldLimits world_limits;
    ClusterOptions cluster;
    MusterRuntime runtime; /* The service gives its time limit a clock. */
    MemoryBudget *budget;
} ServiceOptions;

typedef struct {
    const ServiceOptions *options;
    RequestMemory request_memory;
    Listener listener;
    Access access;
    char generated_token[GENERATED_TOKEN_SIZE]; /* The token that this start generated, or empty. */
    Cluster *cluster;                           /* The cluster, or NULL unless the store is PostgreSQL. */
    Worlds worlds;
    bool has_worlds;
    History history;
    Followers followers;
    Webhooks webhooks;
    Barriers barriers;
    MatchupQueue *matchup_queue;
    Envs envs;
    HttpServer *http;
} Service;

/* Takes the port, and begins to load the stored worlds. Call service_close even after a failure. */
bool service_open(Service *service, const ServiceOptions *options, MusterError *error);
/* Creates the world unless one of the scenario's id exists, and returns when it is stored. */
bool service_add_world(Service *service, const ApiScenario *scenario, bool *existed, MusterError *error);
/* Begins to answer requests. */
bool service_start(Service *service, MusterError *error);
/* Tells whether the server can take requests now. It does not block. */
bool service_is_ready(Service *service, MusterError *why_not);
/* Closes the streams, checkpoints the worlds and frees the service. A replica hands its worlds to the others. */
void service_close(Service *service);
