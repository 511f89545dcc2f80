/* One request and its answer. An exchange that is waiting holds no thread. */
#pragma once

#include "service/protocol/reply.h"

typedef struct Exchange Exchange;

typedef enum { STREAM_HAS_MORE, STREAM_WAITS, STREAM_ENDS } StreamState;

/* A waiting stream is woken this often, so that it can show that it is alive. */
enum { STREAM_PULSE_SECONDS = 5 };

typedef struct Stream Stream;

struct Stream {
    /* Appends to `out` until that holds about `room` bytes, which go out in one write. */
    StreamState (*produce)(Stream *stream, ApiBuffer *out, size_t room);
    /* The connection is gone. The exchange must not be woken after this returns. */
    void (*close)(Stream *stream);
};

/* These may be used until the exchange is answered. */

/* The path and the query, exactly as they were sent. */
const char *exchange_target(const Exchange *exchange);
/* NULL when it is absent. */
const char *exchange_header(const Exchange *exchange, const char *name);
/* An object of texts. A key that comes again adds to a comma list. NULL on failure. */
json_t *exchange_query(const Exchange *exchange, MusterError *error);
const ApiBuffer *exchange_body(const Exchange *exchange);
/* Whether the client has hung up. It costs a system call. */
bool exchange_is_abandoned(const Exchange *exchange);

/* Says that the answer depends on the request's origin, and lets this one read it. `origin` is that header, or NULL. */
void exchange_share_with(Exchange *exchange, const char *origin);

/* Answers, from any thread, and empties `reply`. The exchange may be gone as soon as this returns. */
void exchange_reply(Exchange *exchange, Reply *reply);
/* Answers with Server-Sent Events, from within the handler. */
void exchange_stream(Exchange *exchange, Stream *stream);
/* Has a stream that waits produce again. From any thread. */
void exchange_wake(Exchange *exchange);
