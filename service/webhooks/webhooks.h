/* All the webhooks of a server. Each has a delivery of its own, which holds no thread while it waits. */
#pragma once

#include "api/json/shapes.h"
#include "service/http/outbound.h"
#include "service/sse/history.h"

typedef struct {
    History *history;
    Worlds *worlds;
    OutboundRule rule;
    Outbound *outbound;
    pthread_mutex_t lock;
    Ring deliveries;
} Webhooks;

/* Call stop and free even after a failure, and on one that is all zero. */
bool webhooks_start(Webhooks *webhooks, History *history, OutboundRule rule, MusterError *error);
/* Once the worlds have stopped: each delivery soon lets go of its world. */
void webhooks_stop(Webhooks *webhooks);
void webhooks_free(Webhooks *webhooks);

/* Whether the server may call the receiver's URL, if it has one. `path` leads to the receiver in the request. */
bool webhooks_check(const Webhooks *webhooks, const ApiReceiver *receiver, const char *path, Reply *reply);
bool webhooks_check_scenario(const Webhooks *webhooks, const ApiScenario *scenario, Reply *reply);

/* Starts and ends deliveries to match the world's roster. False when one could not be started. */
bool webhooks_sync(Webhooks *webhooks, LiveWorld *world);
bool webhooks_sync_all(Webhooks *webhooks);

/* NULL without memory. */
json_t *webhooks_view(Webhooks *webhooks, const LiveWorld *world, const char *receiver);
extern const ApiShape delivery_shape;
