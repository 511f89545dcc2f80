/* A webhook batch gathers the next events to send to a webhook, from the event buffer or from history.
 *
 * A batch depends on its bookmark alone, so one that is made again after a restart has the same bytes. */
#pragma once

#include "service/sse/history.h"

typedef struct {
    LiveWorld *world;
    FeedReader reader;
    Audience audience;
    ApiEventFilter everything;
    Cursor cursor;
    Bookmark bookmark; /* Where the batch starts. */
    ApiBuffer events;  /* The events' JSON, with a comma before each. */
    int32_t history_until_tick;
} Batch;

typedef enum {
    BATCH_GOES_ON,
    BATCH_WAITS, /* The batch is empty, and its reader will be woken. */
    BATCH_NEEDS_HISTORY,
    BATCH_IS_READY, /* The batch can be sent, and its bookmark has its last tick. */
    BATCH_IS_EARLY, /* The world has not been loaded yet. */
    BATCH_HAS_NO_WORLD,
} BatchState;

/* Joins the world's event buffer. Returns false, with nothing to close, when the receiver has no webhook or memory runs
 * out. */
bool batch_open(Batch *batch, LiveWorld *world, const char *receiver, void (*wake)(FeedReader *reader));
void batch_close(Batch *batch);

/* Adds events from the event buffer. One call does a bounded amount of work. */
BatchState batch_fill(Batch *batch);
/* Adds events from history, and blocks. Returns false for a failure that a retry may cure. */
bool batch_fill_from_history(Batch *batch, History *history);
/* Appends the request body for a batch that is ready. */
void batch_write(const Batch *batch, ApiBuffer *body);
/* Empties the batch, so that it begins again at this bookmark. */
void batch_restart(Batch *batch, Bookmark bookmark);
