/* A stream follows one world on a thread of its own, and resumes by itself with nothing lost or repeated. What it reads
 * waits in a queue until muster_stream_drain runs the callbacks and updates the scene, on the caller's thread.
 *
 * One thread at a time may use a stream. A callback may call any function but muster_stream_close and
 * muster_stream_drain. */
#pragma once

#include "muster/receiver.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct MusterClient MusterClient;
typedef struct MusterStream MusterStream;

typedef struct {
    int32_t code; /* The HTTP status, or 0 if no answer came. */
    char status[32], field[256], message[1024];
} MusterClientError;

/* Zeroed options follow all of the world from now on, without frames. */
typedef struct {
    int32_t frame_ticks; /* The scene is updated after each tick that is a multiple of this. */
    double area[4];      /* Only the rectangle x0, y0, x1, y1 is followed, unless all four are 0. */
    const char *query;   /* Further parameters of the stream, such as "fromTick=0&teams=1", or NULL. */
} MusterStreamOptions;

/* The stream copies what it needs, so it may outlast the client. It connects at the first call of muster_stream_start,
 * muster_stream_wait or muster_stream_drain. `options` may be NULL. Returns NULL if memory runs out. */
MusterStream *muster_stream_open(const MusterClient *client, const char *world, const MusterStreamOptions *options);
void muster_stream_close(MusterStream *stream);

/* Binds a receiver to the agents with those ids, or to all if `agents` is NULL. It copies both. Returns the binding's
 * number, or 0 if memory runs out.
 *
 * The server sends only the types of event that some receiver has a callback for. So bind before the stream starts: a
 * type that is first bound later begins with the ticks that are read after that. */
int32_t muster_stream_bind(MusterStream *stream, const MusterReceiver *receiver, void *user, const int32_t *agents,
                           int32_t count);
void muster_stream_unbind(MusterStream *stream, int32_t binding);

/* Connects, and waits for the server's first answer. Every tick that runs after this returns true is in the stream. */
bool muster_stream_start(MusterStream *stream, MusterClientError *error);

/* Waits until there is something to drain or the stream is over, for `milliseconds` at most. Returns whether there is.
 */
bool muster_stream_wait(MusterStream *stream, int32_t milliseconds);

/* Handles all that is in the queue, in order, and does not wait. Returns false once the stream is over, with the reason
 * in `error`. Its `code` is 200 if the server ended the stream, and its `status` is then TO_TICK, DELETED or the like.
 */
bool muster_stream_drain(MusterStream *stream, MusterClientError *error);

/* This is false while the stream is trying to reach the server. */
bool muster_stream_is_connected(MusterStream *stream);

/* The scene changes only within muster_stream_drain. */
const MusterScene *muster_stream_scene(const MusterStream *stream);
/* Returns the tick at which to sample the scene now, for smooth motion. It moves from the last frame but one to the
 * last, at the pace at which frames have been coming. */
double muster_stream_clock(const MusterStream *stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
