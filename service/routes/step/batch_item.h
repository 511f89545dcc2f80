/* One step of a batch, from its JSON to its reply, with the reset that may follow it. */
#pragma once

#include "service/routes/call.h"
#include "service/routes/step/stepping.h"

typedef struct BatchItem BatchItem;

/* Fill in the first five members and `step.most_events`, and leave the rest zero. */
struct BatchItem {
    Call *call;
    json_t *json;   /* Its id taken out. Borrowed; nothing else may use it meanwhile. */
    const char *id; /* Borrowed. */
    bool resets_at_outcome;
    void (*finish)(BatchItem *item); /* Called once, on any thread, when `job.reply` is whole. */

    bool is_remote; /* Another replica has its world, or may have. It is not started here. */
    BatchItem *next_of_part;

    Job job, reset_job;
    Step step;
    LiveWorld *world;
    int64_t reset_seed;
    int32_t decided_epoch; /* The one in which the step saw an outcome; 0 if it saw none. */
};

/* The item may have finished by the time that this returns. */
void batch_item_start(BatchItem *item);
void batch_item_free(BatchItem *item);

extern const ApiShape batch_item_shape, batch_item_reply_shape;
