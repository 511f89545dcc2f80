/* In a cluster, the steps of a batch whose worlds are on other replicas. Each of those gets its steps as a batch of
 * their own, and answers with a line for each. */
#pragma once

#include "service/cluster/peers.h"
#include "service/cluster/search.h"
#include "service/routes/step/batch_item.h"

typedef struct {
    PeerCall forward;
    json_t *steps;
    ApiBuffer request;
    BatchItem *first, *last;
} BatchPart;

/* Fill in the first four members, and leave the rest zero. */
typedef struct {
    Call *call;
    BatchItem *items;
    int32_t count;
    CallStep *then;

    Places places;
    Search search;
    ARRAY(BatchPart) parts;
    char note[48];
} BatchSpread;

/* Marks the items that it sees to as `is_remote`, and finishes them in time. `then` follows, for the rest. */
void batch_spread_start(BatchSpread *spread);
void batch_spread_free(BatchSpread *spread);

/* A part goes by the fingerprint and the size of its whole, so that a retry at any replica finds its receipts. For a
 * call that is such a part, this takes on the first and returns the second; for any other it returns `count`. */
int32_t batch_join_whole(Call *call, int32_t count);
