/* Declares what the files of the HTTP server share with each other. */
#pragma once

#include "service/collections/ring.h"
#include "service/http/gzip.h"
#include "service/http/http.h"
#include "service/http/loop.h"
#include "service/http/timeouts.h"

#include <microhttpd.h>
#include <pthread.h>

/* The thread that notices when a stream's client has hung up, which libmicrohttpd cannot while the connection is
 * suspended. */
typedef struct {
    pthread_t thread;
    int epoll, signal; /* `epoll` watches the streams' sockets, and the eventfd `signal` wakes the thread. */
    pthread_mutex_t lock;
    Ring streams;
    bool is_stopping;
} StreamMonitor;

/* libmicrohttpd's buffer for one connection holds the request's and the response's headers, and then the most that a
 * stream writes at once. It is most of what a subscriber costs. */
enum { CONNECTION_MEMORY_BYTES = 24 << 10 };

struct HttpServer {
    HttpOptions options;
    StreamMonitor stream_monitor;
    TimeoutMonitor timeout_monitor;
    SegmentCache segments;
    atomic_bool is_draining;
    atomic_int unanswered_count, open_count; /* Exchanges that await their reply, and all exchanges that exist. */
    int32_t loop_count;
    HttpLoop loops[];
};

struct Exchange {
    HttpServer *server;
    struct MHD_Connection *connection;
    int socket;
    ClientTimeout *timeout;
    HttpLoop *loop;
    const char *method;
    int64_t began_nanoseconds;
    void *call; /* What the handler's `begin` returned. */
    ApiBuffer body;
    size_t max_body_bytes, received_bytes;
    bool takes_chunks, is_handled, varies_by_origin;
    const char *allowed_origin;

    pthread_mutex_t lock; /* Guards the three flags below, and the hand-over of `reply`. */
    bool is_suspended, is_woken, is_answered;
    Reply reply;

    bool asks_for_stream;
    Stream *stream;
    StreamState stream_state;
    ApiBuffer unsent; /* What the stream has produced. libmicrohttpd has taken the first `sent_bytes` of it. */
    size_t sent_bytes;
    /* A compressed body's text, of which the first `compressed_bytes` have gone into `unsent`. */
    bool is_compressed;
    ApiBuffer text;
    size_t compressed_bytes;
    Gzip gzip;
    Ring monitor_link;
    atomic_bool has_hung_up;

    char target[]; /* The path and the query, as they were sent. */
};

/* These are the callbacks that libmicrohttpd is given. */
void *exchange_on_target(void *loop, const char *target, struct MHD_Connection *connection);
enum MHD_Result exchange_on_request(void *server, struct MHD_Connection *connection, const char *path,
                                    const char *method, const char *version, const char *upload, size_t *upload_size,
                                    void **exchange);
void exchange_on_completed(void *server, struct MHD_Connection *connection, void **exchange,
                           enum MHD_RequestTerminationCode code);
void library_log(void *context, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
void library_panic(void *context, const char *file, unsigned line, const char *reason);

/* Queues the exchange's reply with libmicrohttpd, on the connection's HTTP thread. */
enum MHD_Result exchange_send_answer(Exchange *exchange);
struct MHD_Response *stream_response(Exchange *exchange);
/* Takes the reply's body, and compresses it piece by piece as the client reads. */
struct MHD_Response *compressed_response(Exchange *exchange);
/* Turns the 503 of a request for a stream into a stream that ends at once, where the client would otherwise give up. */
void stream_put_off(Exchange *exchange);

bool stream_monitor_start(StreamMonitor *stream_monitor, MusterError *error);
void stream_monitor_stop(StreamMonitor *stream_monitor);
void stream_monitor_add(StreamMonitor *stream_monitor, Exchange *exchange);
void stream_monitor_remove(StreamMonitor *stream_monitor, Exchange *exchange);
void stream_monitor_wake_all(StreamMonitor *stream_monitor);
