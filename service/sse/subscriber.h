/* One open event stream: it reads the feed while it keeps up, and history when it does not. */
#pragma once

#include "service/http/exchange.h"
#include "service/sse/history.h"

typedef struct {
    Stream stream;
    FeedReader reader;
    Task task;
    Job glance;
    History *history;
    LiveWorld *world;
    ApiEventFilter filter;
    Audience audience;
    char token_id[ENTRY_NAME_SIZE];
    int roster_version;
    int32_t to_tick;
    int64_t last_write_nanoseconds;

    /* While `is_away`, the cursor and the piece belong to `task` or to `glance`. */
    pthread_mutex_t lock;
    Exchange *exchange; /* NULL once it has closed. */
    bool is_away, has_failed;
    bool owes_present; /* A frame of the world as it stands, which a paused world would otherwise never give. */
    Cursor cursor;
    ApiBuffer piece;
    int32_t history_until_tick;
} Subscriber;

/* It has yet to be given its filter and place, and to join the feed. Closing its `stream` frees it. NULL without
 * memory. */
Subscriber *subscriber_create(History *history, LiveWorld *world, Exchange *exchange);
/* Tells the client to drop what it knows, and goes on from the start of this epoch. */
void subscriber_resync(Subscriber *subscriber, EpochRecord epoch, ApiBuffer *out);
