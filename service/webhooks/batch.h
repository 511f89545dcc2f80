/* A webhook batch gathers the next events to send to a webhook, from the event buffer or from history.
 *
 * A batch depends on its bookmark alone, so one that is made again after a restart has the same bytes. */
#pragma once

#include "service/sse/history.h"

typedef struct {
    LiveWorld *world;
    EventReader reader;
    ReceiverMatcher matcher;
    ApiEventFilter everything;
    EventCursor cursor;
    Bookmark bookmark; /* Where the batch starts. */
    ApiBuffer events;  /* The events' JSON, with a comma before each. */
    HistoryReader history_reader;
    int32_t history_until_tick;
} WebhookBatch;

typedef enum {
    BATCH_GOES_ON,
    BATCH_WAITS, /* The batch is empty, and its reader will be woken. */
    BATCH_NEEDS_HISTORY,
    BATCH_IS_READY, /* The batch can be sent, and its bookmark has its last tick. */
    BATCH_IS_EARLY, /* The world has not been loaded yet. */
    BATCH_HAS_NO_WORLD,
} WebhookBatchState;

/* Joins the world's event buffer. Returns false, with nothing to close, when the receiver has no webhook or memory runs
 * out. */
bool webhook_batch_open(WebhookBatch *batch, LiveWorld *world, const char *receiver, void (*wake)(EventReader *reader));
void webhook_batch_close(WebhookBatch *batch);

/* Adds events from the event buffer. One call does a bounded amount of work. */
WebhookBatchState webhook_batch_fill(WebhookBatch *batch);
/* Adds events from history, and blocks. */
HistoryResult webhook_batch_fill_from_history(WebhookBatch *batch, History *history);
/* Appends the request body for a batch that is ready. */
void webhook_batch_write(const WebhookBatch *batch, ApiBuffer *body);
/* Empties the batch, so that it begins again at this bookmark. */
void webhook_batch_restart(WebhookBatch *batch, Bookmark bookmark);
