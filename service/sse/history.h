/* Events that have left memory, made again a bounded piece at a time.
 *
 * Between pieces the world that makes them lies on a shelf that all subscribers share. So one who reads on pays for a
 * single checkpoint, and one who has stopped reading holds no world. */
#pragma once

#include "service/runner/live_world.h"
#include "service/sse/cursor.h"

/* A piece ends with the event that brings its buffer to this size. */
enum { HISTORY_PIECE_BYTES = 256 << 10 };

typedef struct {
    Worlds *worlds;
    pthread_mutex_t lock;
    Ring shelf; /* Oldest first. */
    int32_t shelved_count;
    size_t shelved_bytes;
    Task sweep;
    bool is_sweep_posted;
} History;

void history_init(History *history, Worlds *worlds);
/* Lets go of every world. Once the worlds have stopped, nothing more is shelved. */
void history_clear(History *history);

/* Writes the next piece: the state or frame that the cursor owes, or its events up to `until_tick`, or a gap. It
 * blocks, for seconds at worst. False when it failed for now. */
bool history_write(History *history, LiveWorld *world, Cursor *cursor, int32_t until_tick, ApiBuffer *out);
