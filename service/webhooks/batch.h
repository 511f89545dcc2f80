/* The next events of a webhook, gathered from the feed or from history.
 *
 * A batch follows from its bookmark alone, so one that is made again after a restart has the same bytes. */
#pragma once

#include "service/sse/history.h"

typedef struct {
    LiveWorld *world;
    FeedReader reader;
    Audience audience;
    ApiEventFilter everything;
    Cursor cursor;
    Bookmark bookmark; /* Of its start. */
    ApiBuffer events;
    int32_t history_until_tick;
} Batch;

typedef enum {
    BATCH_GOES_ON,
    BATCH_WAITS, /* It is empty, and its reader will be woken. */
    BATCH_NEEDS_HISTORY,
    BATCH_IS_READY, /* Its bookmark has its last tick. */
    BATCH_IS_EARLY, /* Its world has not been loaded. */
    BATCH_HAS_NO_WORLD,
} BatchState;

/* Joins the feed. False, with nothing to close, when the receiver has no webhook or memory runs out. */
bool batch_open(Batch *batch, LiveWorld *world, const char *receiver, void (*wake)(FeedReader *reader));
void batch_close(Batch *batch);

/* Does a bounded amount of work. */
BatchState batch_fill(Batch *batch);
/* It blocks. False when it failed for now. */
bool batch_fill_from_history(Batch *batch, History *history);
/* Appends the body of one that is ready. */
void batch_write(const Batch *batch, ApiBuffer *body);
/* Empties it, to begin at this bookmark. */
void batch_restart(Batch *batch, Bookmark bookmark);
