/* The HTTP server, on libmicrohttpd. It knows nothing of routes or worlds. */
#pragma once

#include "service/http/exchange.h"
#include "service/http/limits.h"
#include "service/platform/memory_budget.h"

typedef struct {
    int socket;
    int32_t port;
    bool is_loopback;
} Listener;

bool listener_open(Listener *listener, const char *host, int32_t port, MusterError *error);

typedef struct {
    /* The headers have come. Returns what the other two are given, and sets how long the body may be; or answers the
     * exchange and returns NULL. */
    void *(*begin)(void *context, Exchange *exchange, const char *method, const char *path, size_t *max_body_bytes);
    /* The body has come. It must see to it that the exchange is answered, and must not block. */
    void (*handle)(void *call);
    /* The exchange is over, perhaps without having been handled. */
    void (*end)(void *call);
    void *context;
} HttpHandler;

typedef struct {
    HttpHandler handler;
    MemoryBudget *budget; /* Bodies count against it. */
    const RequestLimits *limits;
    int32_t thread_count;
} HttpOptions;

typedef struct HttpServer HttpServer;

/* Takes the socket over. NULL on failure. */
HttpServer *http_start(Listener *listener, const HttpOptions *options, MusterError *error);
/* Closes the streams, and answers new requests with 503. */
void http_drain(HttpServer *server);
/* Waits until every request that was handled has its answer. */
void http_stop(HttpServer *server);
