/* The HTTP server, built on libmicrohttpd. It passes each request to an HttpHandler, and knows nothing of routes or
 * worlds. */
#pragma once

#include "service/http/exchange.h"
#include "service/http/limits.h"

typedef struct {
    int socket;
    int32_t port;
    bool is_loopback;
} Listener;

/* Binds and listens. With port 0 the system picks one, and `listener->port` tells which. */
bool listener_open(Listener *listener, const char *host, int32_t port, MusterError *error);

typedef struct {
    /* Called when the headers have come. It returns the `call` that the other two functions are given, and sets how
     * long the body may be. To refuse the request, it answers the exchange and returns NULL. */
    void *(*begin)(void *context, Exchange *exchange, const char *method, const char *path, size_t *max_body_bytes);
    /* Called when the body has come. It must see to it that the exchange is answered, now or later, and must not
     * block. */
    void (*handle)(void *call);
    /* Called when the exchange is over, even if `handle` was never called. */
    void (*end)(void *call);
    void *context;
} HttpHandler;

typedef struct {
    HttpHandler handler;
    const RequestLimits *limits;
    int32_t thread_count;
} HttpOptions;

typedef struct HttpServer HttpServer;

/* Starts the HTTP threads and takes over the listener's socket. Returns NULL on failure. */
HttpServer *http_start(Listener *listener, const HttpOptions *options, MusterError *error);
/* Ends the open streams, and answers new requests with a 503. */
void http_drain(HttpServer *server);
/* Waits until every request that was handled has its response, and then stops and frees the server. */
void http_stop(HttpServer *server);
