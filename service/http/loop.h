/* An HTTP loop is one thread that drives one libmicrohttpd daemon. The library's own threads are not used, because they
 * wait again after fetching a full batch of 128 events, and so hang when exactly that many sockets are ready. */
#pragma once

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum { LOOP_WORKS, LOOP_IS_WOKEN, LOOP_SLEEPS } HttpLoopState;

typedef struct {
    struct HttpServer *server;
    struct MHD_Daemon *daemon;
    pthread_t thread;
    int signal; /* The eventfd that ends the thread's sleep. */
    _Atomic HttpLoopState state;
    atomic_bool is_stopping;
} HttpLoop;

/* Takes over a daemon that uses epoll and has no thread. On failure it stops the daemon, and errno tells why. */
bool http_loop_start(HttpLoop *loop, struct MHD_Daemon *daemon);
/* Closes the daemon's connections, none of which may be suspended, and ends the thread. */
void http_loop_stop(HttpLoop *loop);
/* Makes the loop run its daemon once more, for work that no socket announces. Any thread may call this. */
void http_loop_wake(HttpLoop *loop);
