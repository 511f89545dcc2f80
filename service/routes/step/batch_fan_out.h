/* In a cluster, the fan-out sends a batch's steps to the replicas that have their worlds. Each replica gets its steps
 * as a batch of their own, called a part, and answers with one line for each step. */
#pragma once

#include "service/cluster/peers.h"
#include "service/cluster/world_lookup.h"
#include "service/routes/step/batch_item.h"

typedef struct {
    PeerCall forward;
    json_t *steps;
    ApiBuffer request;
    BatchItem *first, *last;
} BatchPart;

/* The caller fills in the first four members, and leaves the rest zero. */
typedef struct {
    RouteCall *call;
    BatchItem *items;
    int32_t count;
    CallStep *then;

    WorldLocations locations;
    WorldLookup lookup;
    ARRAY(BatchPart) parts;
    char forwarded_value[48];
} BatchFanOut;

/* Marks the items that it will finish itself as `is_remote`, and sends them off. Then it calls `then`, which starts the
 * rest. */
void batch_fan_out_start(BatchFanOut *fan_out);
void batch_fan_out_free(BatchFanOut *fan_out);

/* A part uses the fingerprint and the size of its whole batch, so that a retry at any replica finds its receipts. For a
 * call that is such a part, this adopts the fingerprint and returns the size. For any other call it returns `count`. */
int32_t batch_join_whole(RouteCall *call, int32_t count);
