/* Disconnects clients that send or read too slowly. libmicrohttpd's own timeout starts again with every byte, so by
 * itself it would let a trickle of bytes hold a connection, and the memory of its body, for ever. */
#pragma once

#include "muster/base.h"
#include "service/collections/ring.h"
#include "service/http/limits.h"

#include <pthread.h>

/* The thread that checks the timeouts of all connections. */
typedef struct {
    const RequestLimits *limits;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Ring all; /* The ClientTimeout of every open connection. */
    bool is_stopping;
} Deadlines;

bool deadlines_start(Deadlines *deadlines, const RequestLimits *limits, MusterError *error);
void deadlines_stop(Deadlines *deadlines);

/* What one connection's client has to do next, and by when. Only that connection's HTTP thread may call the functions
 * below. */
typedef struct Deadline Deadline;

/* When memory runs out, this shuts the socket down and returns NULL. */
Deadline *deadline_create(Deadlines *deadlines, int socket);
/* Call this before the socket is closed. It accepts NULL. */
void deadline_destroy(Deadline *deadline);

/* These move the connection to its next stage, and are listed in the order of a request. A result of false means that
 * the client has been cut off, and its request must not be carried out. */
void deadline_await_headers(Deadline *deadline);
bool deadline_await_body(Deadline *deadline);
void deadline_credit_body(Deadline *deadline, size_t bytes);
bool deadline_lift(Deadline *deadline);
void deadline_await_reader(Deadline *deadline, size_t bytes);
void deadline_await_request(Deadline *deadline);
