/* A connection is the half of a stream that runs in the background. Its thread reads and parses messages, and queues
 * them. While the queue is full it reads nothing, and the server keeps the rest. */
#pragma once

#include <pthread.h>

#include "http.h"
#include "sse.h"

typedef struct Message {
    struct Message *next;
    json_t *json;
    double received_at;
    char text[];
} Message;

typedef struct {
    /* Only the thread uses these, once it has started. */
    MusterClient *client;
    char *path; /* It lacks `types` and `lastEventId`. */
    CURLM *multi;
    SseParser parser;
    Text last_id, refusal;
    uint32_t asked_types;
    int32_t failures;
    double heard_at;

    pthread_t thread;
    bool is_started;

    pthread_mutex_t lock; /* Guards the members below. */
    pthread_cond_t changed;
    Message *first, *last;
    size_t queued_bytes;
    uint32_t wanted_types;
    bool is_connected, has_greeted, is_over;
    MusterClientError ending; /* Why it is over, or else why the last try failed. */
} Connection;

/* Takes ownership of `path`, which may be NULL. Returns false if memory runs out, and must be freed in either case. */
bool muster_connection_init(Connection *connection, const MusterClient *client, char *path);
void muster_connection_free(Connection *connection);

void muster_connection_start(Connection *connection);
/* Adds to the types of event that are asked for. */
void muster_connection_want(Connection *connection, uint32_t types);
/* Waits until there is a message or the connection is over, and returns whether that came about. */
bool muster_connection_wait(Connection *connection, double seconds);
/* Empties the queue. The caller frees each message. */
Message *muster_connection_take(Connection *connection);
/* Ends it for good, unless it is over already. */
void muster_connection_end(Connection *connection, const MusterClientError *why);
