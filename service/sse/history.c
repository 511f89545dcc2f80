/* Writes pieces of history, with a Rewind from the cache or with a new one. */
#include "service/sse/history.h"

#include "service/telemetry/log.h"

#define PIECE_NANOSECONDS (50 * MILLISECOND)

void history_init(History *history, Worlds *worlds) {
    history->worlds = worlds;
    rewind_cache_init(&history->cache, worlds);
}

void history_clear(History *history) {
    rewind_cache_clear(&history->cache);
}

void history_claim(History *history, HistoryReader *reader, const LiveWorld *world, const EventCursor *cursor) {
    if (!reader->claimed) reader->claimed = rewind_cache_take(&history->cache, world, cursor);
}

void history_unclaim(History *history, HistoryReader *reader) {
    if (reader->claimed) rewind_cache_put(&history->cache, reader->claimed);
    reader->claimed = NULL;
}

static bool seek(Rewind *rewind, LiveWorld *world, EventCursor *cursor, int32_t until_tick, ApiBuffer *out) {
    int32_t tick = cursor->position.tick - 1;
    if (rewind_open(rewind, world, cursor->position.epoch, tick,
                    event_cursor_needs_state(cursor) ? REWIND_TO_STATE : REWIND_TO_EVENTS)) {
        return rewind_run(rewind, tick);
    }
    if (!rewind->is_gone) return false;
    if (cursor->owes_frame) { /* Only the frame is given up, since the events after it may still be retained. */
        cursor->owes_frame = false;
        return false;
    }
    int32_t earliest = rewind->earliest_tick;
    bool has_later_start = earliest >= 0 && earliest <= until_tick;
    if (cursor->owes_state && !has_later_start) event_cursor_end_state(cursor, out);
    if (until_tick >= cursor->position.tick)
        event_cursor_write_gap(cursor, has_later_start ? earliest : until_tick, out);
    return false;
}

static bool write_piece(CachedRewind *item, EventCursor *cursor, int32_t until_tick, ApiBuffer *out) {
    Rewind *rewind = &item->rewind;
    if (!rewind_run(rewind, cursor->position.tick - 1)) return false;
    if (event_cursor_needs_state(cursor)) {
        if (cursor->owes_frame) event_cursor_write_frame(cursor, &item->frames, rewind->state, out);
        if (cursor->owes_state) event_cursor_write_state(cursor, rewind->state, out, HISTORY_PIECE_BYTES);
        return true;
    }
    int64_t end = clock_now_nanoseconds() + PIECE_NANOSECONDS;
    do {
        if (rewind->at.tick < cursor->position.tick && !rewind_step(rewind, until_tick)) return false;
        event_cursor_filter_tick(cursor, rewind->state, rewind->events, out, HISTORY_PIECE_BYTES);
        if (cursor->owes_frame) event_cursor_write_frame(cursor, &item->frames, rewind->state, out);
    } while (cursor->position.tick <= until_tick && out->size < HISTORY_PIECE_BYTES && !out->failed &&
             clock_now_nanoseconds() < end);
    return true;
}

static bool seek_and_write(CachedRewind *item, LiveWorld *world, EventCursor *cursor, int32_t until_tick,
                           ApiBuffer *out) {
    int64_t start = clock_now_nanoseconds();
    if (!item->rewind.state) {
        if (!seek(&item->rewind, world, cursor, until_tick, out)) return false;
        item->seek_nanoseconds = clock_now_nanoseconds() - start;
        start += item->seek_nanoseconds;
    }
    bool ok = write_piece(item, cursor, until_tick, out);
    item->work_nanoseconds += clock_now_nanoseconds() - start;
    return ok;
}

/* The world as it is now is the best guess at how large it was. */
static Admission await_turn(History *history, HistoryReader *reader, LiveWorld *world) {
    if (reader->waiting_since_nanoseconds == 0) reader->waiting_since_nanoseconds = clock_now_nanoseconds();
    return rewind_cache_admit(&history->cache, live_world_census(world).memory_bytes, reader->waiting_since_nanoseconds,
                              &reader->claimed);
}

static HistoryResult explain_failure(const Rewind *rewind, const LiveWorld *world) {
    /* When retention drops the history in the middle of a piece, the next piece finds the gap. */
    if (rewind->is_gone) return HISTORY_WRITTEN;
    log_line(LOG_WARNING, "world %s: a stream's history failed: %s", live_world_id(world), rewind->error.message);
    return rewind->error.status == MUSTER_OUT_OF_MEMORY ? HISTORY_LACKS_MEMORY : HISTORY_FAILED;
}

HistoryResult history_write(History *history, HistoryReader *reader, LiveWorld *world, EventCursor *cursor,
                            int32_t until_tick, ApiBuffer *out) {
    history_claim(history, reader, world, cursor);
    Admission admission = reader->claimed ? ADMISSION_GRANTED : await_turn(history, reader, world);
    if (admission == ADMISSION_WAITS)
        return atomic_load(&history->worlds->is_stopping) ? HISTORY_FAILED : HISTORY_WAITS;
    CachedRewind *item = reader->claimed;
    *reader = (HistoryReader){0};
    if (admission == ADMISSION_LACKS_MEMORY) return HISTORY_LACKS_MEMORY;
    HistoryResult result = HISTORY_WRITTEN;
    if (seek_and_write(item, world, cursor, until_tick, out)) {
        rewind_cache_put(&history->cache, item);
    } else {
        result = explain_failure(&item->rewind, world);
        rewind_cache_discard(&history->cache, item);
    }
    return out->failed ? HISTORY_LACKS_MEMORY : result;
}
