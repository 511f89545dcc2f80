/* Webhooks is the set of all the webhooks on a server. Each has a delivery of its own, which holds no thread while it
 * waits. */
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

/* Starts the outbound thread. Call webhooks_stop and webhooks_free even after a failure; both also accept a zeroed
 * struct. */
bool webhooks_start(Webhooks *webhooks, History *history, OutboundRule rule, MusterError *error);
/* Cancels all deliveries, each of which soon releases its world. Call this once the worlds have stopped. */
void webhooks_stop(Webhooks *webhooks);
void webhooks_free(Webhooks *webhooks);

/* Checks that the server may call the receiver's URL, if it has one. `path` is where the receiver is in the request,
 * for the error's field. */
bool webhooks_check(const Webhooks *webhooks, const ApiReceiver *receiver, const char *path, Reply *reply);
bool webhooks_check_scenario(const Webhooks *webhooks, const ApiScenario *scenario, Reply *reply);

/* Starts and cancels deliveries to match the world's receivers. Returns false when one could not be started. */
bool webhooks_sync(Webhooks *webhooks, LiveWorld *world);

/* Returns the status of a receiver's delivery as JSON, or NULL when memory runs out. */
json_t *webhooks_view(Webhooks *webhooks, LiveWorld *world, const char *receiver);
extern const ApiShape delivery_shape;
