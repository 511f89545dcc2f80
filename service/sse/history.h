/* History simulates again the events that have left the event buffer, a bounded piece at a time.
 *
 * Between pieces, the Rewind that makes them waits in a cache that all subscribers share. So a subscriber who reads on
 * loads only one checkpoint, and one who has stopped reading holds no world for long. */
#pragma once

#include "service/platform/clock.h"
#include "service/sse/rewind_cache.h"

/* A piece ends with the event that brings its buffer to this size. */
enum { HISTORY_PIECE_BYTES = 256 << 10 };

/* A reader that waits for its turn tries again after this long. */
#define HISTORY_RETRY_NANOSECONDS (25 * MILLISECOND)

typedef struct {
    Worlds *worlds;
    RewindCache cache;
} History;

void history_init(History *history, Worlds *worlds);
/* Empties the cache. Once the worlds have stopped, nothing more is cached. */
void history_clear(History *history);

/* One stream's or webhook's standing with history. It starts zeroed. */
typedef struct {
    CachedRewind *claimed;             /* The Rewind for the next piece, or NULL. */
    int64_t waiting_since_nanoseconds; /* When the reader began to wait for its turn, or 0. */
} HistoryReader;

/* Takes the reader's Rewind from the cache, if it is there, so that it does not count as idle while its piece waits for
 * a thread. It does not block. Either history_write or history_unclaim must follow. */
void history_claim(History *history, HistoryReader *reader, const LiveWorld *world, const EventCursor *cursor);
void history_unclaim(History *history, HistoryReader *reader);

typedef enum {
    HISTORY_WRITTEN,
    HISTORY_WAITS, /* Nothing was written, because it is not the reader's turn. */
    /* After these two, `out` and the cursor are of no more use, but a new attempt from an earlier position may work. */
    HISTORY_LACKS_MEMORY,
    HISTORY_FAILED,
} HistoryResult;

/* Writes the next piece: the state or frame that the cursor owes, its events up to `until_tick`, or a gap. It blocks,
 * for seconds at worst. */
HistoryResult history_write(History *history, HistoryReader *reader, LiveWorld *world, EventCursor *cursor,
                            int32_t until_tick, ApiBuffer *out);
