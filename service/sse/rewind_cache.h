/* The rewind cache keeps the Rewinds of history's readers between their pieces, and decides who may have one.
 *
 * Making a Rewind takes up to seconds, and a piece only milliseconds. So when there is not room for all, readers take
 * long turns: a Rewind stays until it has done enough work to repay its making, or its reader has stopped, and the
 * other readers wait, in the order in which they came. */
#pragma once

#include "service/runner/rewind.h"
#include "service/sse/event_cursor.h"

typedef struct {
    Rewind rewind;
    FrameEncoder frames;
    int64_t seek_nanoseconds; /* How long it took to load the checkpoint, and to run up to the first wanted tick. */
    int64_t work_nanoseconds; /* How long its pieces have taken since. */

    /* The remaining members are the cache's. */
    Ring link;
    size_t size;
    int64_t admitted_nanoseconds, idle_since_nanoseconds;
} CachedRewind;

typedef struct {
    Worlds *worlds;
    Task sweep; /* Drops the Rewinds that have expired. */

    pthread_mutex_t lock; /* Guards the members below. */
    Ring idle;            /* The Rewinds that no reader has taken, oldest first. */
    int32_t count;        /* This and `bytes` include those that are taken. */
    size_t bytes;
    /* When the first reader in line began to wait, and when it last asked. A reader leaves the line by not asking. */
    int64_t first_waiting_nanoseconds, first_asked_nanoseconds;
    bool is_sweep_posted;
} RewindCache;

void rewind_cache_init(RewindCache *cache, Worlds *worlds);
/* Drops the idle Rewinds. Once the worlds have stopped, nothing more is kept. */
void rewind_cache_clear(RewindCache *cache);

/* Takes an idle Rewind from which the cursor can go on, or returns NULL. It does not block. */
CachedRewind *rewind_cache_take(RewindCache *cache, const LiveWorld *world, const EventCursor *cursor);

typedef enum { ADMISSION_GRANTED, ADMISSION_WAITS, ADMISSION_LACKS_MEMORY } Admission;

/* Asks for room for a Rewind of about this size. If that is granted, `*item` is taken, and its Rewind is yet to be
 * opened. A reader that must wait asks again soon, with the same `waiting_since_nanoseconds`. */
Admission rewind_cache_admit(RewindCache *cache, size_t size, int64_t waiting_since_nanoseconds, CachedRewind **item);

/* Each gives a taken Rewind back: for its reader's next piece, or to be closed. */
void rewind_cache_put(RewindCache *cache, CachedRewind *item);
void rewind_cache_discard(RewindCache *cache, CachedRewind *item);
