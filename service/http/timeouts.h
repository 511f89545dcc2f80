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
} TimeoutMonitor;

bool timeout_monitor_start(TimeoutMonitor *monitor, const RequestLimits *limits, MusterError *error);
void timeout_monitor_stop(TimeoutMonitor *monitor);

/* What one connection's client has to do next, and by when. Only that connection's HTTP thread may call the functions
 * below. */
typedef struct ClientTimeout ClientTimeout;

/* When memory runs out, this shuts the socket down and returns NULL. */
ClientTimeout *client_timeout_create(TimeoutMonitor *monitor, int socket);
/* Call this before the socket is closed. It accepts NULL. */
void client_timeout_destroy(ClientTimeout *timeout);

/* These move the connection to its next stage, and are listed in the order of a request. A result of false means that
 * the client has been cut off, and its request must not be carried out. */
void client_timeout_await_headers(ClientTimeout *timeout);
bool client_timeout_await_body(ClientTimeout *timeout);
void client_timeout_credit_body(ClientTimeout *timeout, size_t bytes);
bool client_timeout_suspend(ClientTimeout *timeout);
void client_timeout_await_reader(ClientTimeout *timeout, size_t bytes);
void client_timeout_await_request(ClientTimeout *timeout);
