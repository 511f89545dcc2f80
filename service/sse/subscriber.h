/* A subscriber is one open event stream. It reads the world's event buffer while it keeps up, and history when it does
 * not. */
#pragma once

#include "service/http/exchange.h"
#include "service/sse/history.h"

typedef struct {
    Stream stream;
    EventReader reader;
    Task task;     /* Writes a piece of history. */
    Job frame_job; /* Writes the world's current frame. */
    History *history;
    LiveWorld *world;
    ApiEventFilter filter;
    ReceiverMatcher matcher;
    char token_id[METADATA_NAME_SIZE]; /* The world token whose deletion ends the stream, or empty. */
    int metadata_version;              /* The version at which the token and the receiver were last checked. */
    int32_t to_tick;                   /* The last tick to send, or INT32_MAX. */
    int64_t last_write_nanoseconds;

    /* The lock guards the members below. While `is_busy`, the cursor and the piece belong to `task` or to
     * `frame_job`. */
    pthread_mutex_t lock;
    Exchange *exchange; /* The connection, or NULL once it has closed. */
    bool is_busy;
    HistoryResult piece_result;      /* How the work on the last piece ended. */
    EventCursor cursor_before_piece; /* How far the client is while the piece is made, and if it fails. */
    bool owes_current_frame; /* A frame of the current state is due, which a paused world would otherwise never send. */
    EventCursor cursor;
    ApiBuffer piece; /* Output that is ready, and is sent before anything else. */
    HistoryReader history_reader;
    int32_t history_until_tick;
} Subscriber;

/* Creates a subscriber, or returns NULL. The caller gives it its filter and position, and joins it to the event buffer.
 * Closing its `stream` frees it. */
Subscriber *subscriber_create(History *history, LiveWorld *world, Exchange *exchange);
/* Tells the client to drop what it knows, and goes on from the start of this epoch. */
void subscriber_resync(Subscriber *subscriber, EpochRecord epoch, ApiBuffer *out);
