/* History simulates again the events that have left the event buffer, a bounded piece at a time.
 *
 * Between pieces, the Rewind that makes them waits in a cache that all subscribers share. So a subscriber who reads on
 * loads only one checkpoint, and one who has stopped reading holds no world for long. */
#pragma once

#include "service/runner/live_world.h"
#include "service/sse/event_cursor.h"

/* A piece ends with the event that brings its buffer to this size. */
enum { HISTORY_PIECE_BYTES = 256 << 10 };

typedef struct {
    Worlds *worlds;
    pthread_mutex_t lock;
    Ring cache; /* The cached Rewinds, oldest first. */
    int32_t cached_count;
    size_t cached_bytes;
    Task sweep; /* Drops the Rewinds that have expired. */
    bool is_sweep_posted;
} History;

void history_init(History *history, Worlds *worlds);
/* Empties the cache. Once the worlds have stopped, nothing more is cached. */
void history_clear(History *history);

/* Writes the next piece: the state or frame that the cursor owes, its events up to `until_tick`, or a gap. It blocks,
 * for seconds at worst. Returns false for a failure that a retry may cure. */
bool history_write(History *history, LiveWorld *world, EventCursor *cursor, int32_t until_tick, ApiBuffer *out);
