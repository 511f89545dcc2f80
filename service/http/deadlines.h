/* Cuts off the clients that are too slow. libmicrohttpd's own timeout starts again with every byte, so by itself it
 * lets a byte now and then hold a connection, and the memory of its body, for ever. */
#pragma once

#include "muster/base.h"
#include "service/collections/ring.h"
#include "service/http/limits.h"

#include <pthread.h>

typedef struct {
    const RequestLimits *limits;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Ring all;
    bool is_stopping;
} Deadlines;

bool deadlines_start(Deadlines *deadlines, const RequestLimits *limits, MusterError *error);
void deadlines_stop(Deadlines *deadlines);

/* What one connection's client has to do next, and by when. Only that connection's thread may call the rest. */
typedef struct Deadline Deadline;

/* Without memory it shuts the socket down, and returns NULL. */
Deadline *deadline_create(Deadlines *deadlines, int socket);
/* Before the socket is closed. Accepts NULL. */
void deadline_destroy(Deadline *deadline);

/* In the order of a request. False means that the client has been cut off, and its request must not be carried out. */
void deadline_await_headers(Deadline *deadline);
bool deadline_await_body(Deadline *deadline);
void deadline_credit_body(Deadline *deadline, size_t bytes);
bool deadline_lift(Deadline *deadline);
void deadline_await_reader(Deadline *deadline, size_t bytes);
void deadline_await_request(Deadline *deadline);
