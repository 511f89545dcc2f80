/* An exchange is one HTTP request and its response. An exchange that is waiting for its reply holds no thread. */
#pragma once

#include "service/protocol/reply.h"

typedef struct Exchange Exchange;

typedef enum { STREAM_HAS_MORE, STREAM_WAITS, STREAM_ENDS } StreamState;

/* A waiting stream is woken this often, so that it can send a keep-alive comment. */
enum { STREAM_HEARTBEAT_SECONDS = 5 };

typedef struct Stream Stream;

/* The source of a streamed response. Its functions are called on the connection's HTTP thread. */
struct Stream {
    /* Appends to `out` until that holds about `room` bytes, which go out in one write. */
    StreamState (*produce)(Stream *stream, ApiBuffer *out, size_t room);
    /* Called when the connection is gone. The exchange must not be woken after this returns. */
    void (*close)(Stream *stream);
    /* The server sets this. `produce` should then stop at the first end of a tick or frame after
     * STREAM_LEAST_SEGMENT_BYTES, so that streams of the same text cut it alike and share its compression. */
    bool is_compressed;
};

enum { STREAM_LEAST_SEGMENT_BYTES = 4 << 10 };

/* The next six functions may be used until the exchange is answered. */

/* Returns the path and the query, exactly as they were sent. */
const char *exchange_target(const Exchange *exchange);
/* Returns the value of a request header, or NULL when it is absent. */
const char *exchange_header(const Exchange *exchange, const char *name);
/* Returns the query as a JSON object of strings, or NULL on failure. The values of a repeated key are joined with
 * commas. */
json_t *exchange_query(const Exchange *exchange, MusterError *error);
const ApiBuffer *exchange_body(const Exchange *exchange);
/* Tells whether the client has hung up. It costs a system call. */
bool exchange_is_abandoned(const Exchange *exchange);

/* Marks the response as varying by origin, and lets pages of `origin` read it. `origin` is the request's Origin header,
 * or NULL to allow none. */
void exchange_share_with(Exchange *exchange, const char *origin);

/* Notes that the request is for a stream, so that a 503 does not make an EventSource give up. */
void exchange_expect_stream(Exchange *exchange);

/* Answers the exchange and empties `reply`. Any thread may call this, and the exchange may be freed as soon as it
 * returns. */
void exchange_reply(Exchange *exchange, Reply *reply);
/* Answers with a stream of Server-Sent Events. Call this from within the handler. */
void exchange_stream(Exchange *exchange, Stream *stream);
/* Makes a waiting stream produce again. Any thread may call this. */
void exchange_wake(Exchange *exchange);
