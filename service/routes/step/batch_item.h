/* A batch item is one world's step within `worlds:batchStep`, from its JSON to its reply, with the reset that may
 * follow it. */
#pragma once

#include "service/routes/call.h"
#include "service/routes/step/stepping.h"

typedef struct BatchItem BatchItem;

/* The caller fills in the first five members and `step.max_events`, and leaves the rest zero. */
struct BatchItem {
    RouteCall *call;
    json_t *json;   /* The item's JSON without its id. It is borrowed, and nothing else may use it meanwhile. */
    const char *id; /* The world's id, which is borrowed. */
    bool resets_at_outcome;
    void (*finish)(BatchItem *item); /* Called once, on any thread, when `job.reply` is whole. */

    bool is_remote; /* Another replica has or may have the world, so the item is not started here. */
    BatchItem *next_of_part;

    Job job, reset_job;
    Step step;
    ApiCharge decoded_charge;
    LiveWorld *world;
    int64_t reset_seed;
    int32_t decided_epoch; /* The epoch in which the step saw an outcome, or 0 if it saw none. */
};

/* Starts the step. The item may have finished by the time that this returns. */
void batch_item_start(BatchItem *item);
void batch_item_free(BatchItem *item);

extern const ApiShape batch_item_shape, batch_item_reply_shape;
