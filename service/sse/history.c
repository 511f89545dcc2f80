/* Writes pieces of history, and manages the cache of Rewinds. The oldest leave the cache when it is full, and any
 * leaves after five seconds without use. */
#include "service/sse/history.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/runner/rewind.h"
#include "service/telemetry/log.h"

#include <stdlib.h>

#define PIECE_NANOSECONDS (50 * MILLISECOND)
#define CACHE_LIFE_NANOSECONDS (5 * SECOND)
enum { USUAL_CACHE_BYTES = 128 << 20, FEW_CACHED = 4, MAX_CACHED = 256, BUDGET_PER_CACHE = 8 };

typedef struct {
    Ring link;
    Rewind rewind;
    size_t size;
    int64_t expiry_nanoseconds;
} CachedRewind;

static CachedRewind *cache_remove(History *history, Ring *link) {
    CachedRewind *item = CONTAINER_OF(link, CachedRewind, link);
    ring_remove(link);
    history->cached_count--;
    history->cached_bytes -= item->size;
    return item;
}

static void discard(CachedRewind *item) {
    if (item) rewind_close(&item->rewind);
    free(item);
}

/* A few large worlds may exceed the usual size, since loading one again for each piece would take seconds. */
static bool is_overfull(const History *history) {
    size_t share_of_budget = history->worlds->budget->limit_bytes / BUDGET_PER_CACHE;
    return history->cached_count > MAX_CACHED ||
           (history->cached_count > FEW_CACHED && history->cached_bytes > USUAL_CACHE_BYTES) ||
           (history->cached_count > 1 && history->cached_bytes > share_of_budget);
}

/* The caller holds the lock. */
static void drop_oldest(History *history, int64_t expired_by_nanoseconds) {
    while (history->cached_count > 0) {
        const CachedRewind *oldest = CONTAINER_OF(history->cache.next, CachedRewind, link);
        if (!is_overfull(history) && oldest->expiry_nanoseconds > expired_by_nanoseconds) break;
        discard(cache_remove(history, history->cache.next));
    }
}

static void post_sweep(History *history) {
    if (history->is_sweep_posted || history->cached_count == 0) return;
    history->is_sweep_posted = true;
    scheduler_post_at(history->worlds->history_scheduler, &history->sweep,
                      clock_now_nanoseconds() + CACHE_LIFE_NANOSECONDS);
}

static void sweep(Task *task) {
    History *history = CONTAINER_OF(task, History, sweep);
    pthread_mutex_lock(&history->lock);
    history->is_sweep_posted = false;
    drop_oldest(history, clock_now_nanoseconds());
    post_sweep(history);
    pthread_mutex_unlock(&history->lock);
}

void history_init(History *history, Worlds *worlds) {
    *history = (History){.worlds = worlds, .lock = PTHREAD_MUTEX_INITIALIZER, .sweep.run = sweep};
    ring_init(&history->cache);
}

void history_clear(History *history) {
    pthread_mutex_lock(&history->lock);
    drop_oldest(history, NEVER);
    pthread_mutex_unlock(&history->lock);
}

static void cache_put(History *history, CachedRewind *item) {
    item->size = muster_world_summary(item->rewind.state).memory_bytes;
    item->expiry_nanoseconds = clock_now_nanoseconds() + CACHE_LIFE_NANOSECONDS;
    pthread_mutex_lock(&history->lock);
    ring_append(&history->cache, &item->link);
    history->cached_count++;
    history->cached_bytes += item->size;
    drop_oldest(history, atomic_load(&history->worlds->is_stopping) ? NEVER : 0);
    post_sweep(history);
    pthread_mutex_unlock(&history->lock);
}

static bool serves(const Rewind *rewind, const LiveWorld *world, const EventCursor *cursor) {
    if (rewind->source != world || rewind->at.epoch != cursor->position.epoch) return false;
    if (rewind->at.tick == cursor->position.tick) return rewind->events && !event_cursor_needs_state(cursor);
    /* Between two frames, a cursor may have had its events from the event buffer, and so be ahead of its Rewind. */
    int32_t ticks_behind = cursor->position.tick - 1 - rewind->at.tick;
    if (ticks_behind == 0) return !(event_cursor_needs_state(cursor) && rewind->has_late_commands);
    return ticks_behind > 0 && ticks_behind <= cursor->frames.every_ticks;
}

static CachedRewind *cache_take(History *history, const LiveWorld *world, const EventCursor *cursor) {
    CachedRewind *found = NULL;
    pthread_mutex_lock(&history->lock);
    for (Ring *link = history->cache.previous; link != &history->cache && !found; link = link->previous) {
        if (serves(&CONTAINER_OF(link, CachedRewind, link)->rewind, world, cursor)) found = cache_remove(history, link);
    }
    pthread_mutex_unlock(&history->lock);
    return found;
}

static bool seek(Rewind *rewind, LiveWorld *world, EventCursor *cursor, int32_t until_tick, ApiBuffer *out) {
    int32_t tick = cursor->position.tick - 1;
    if (rewind_open(rewind, world, cursor->position.epoch, tick,
                    event_cursor_needs_state(cursor) ? REWIND_TO_STATE : REWIND_TO_EVENTS)) {
        return true;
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

static bool write_piece(Rewind *rewind, EventCursor *cursor, int32_t until_tick, ApiBuffer *out) {
    if (!rewind_run(rewind, cursor->position.tick - 1)) return false;
    if (event_cursor_needs_state(cursor)) {
        if (cursor->owes_frame) event_cursor_write_frame(cursor, rewind->state, out);
        if (cursor->owes_state) event_cursor_write_state(cursor, rewind->state, out, HISTORY_PIECE_BYTES);
        return true;
    }
    int64_t end = clock_now_nanoseconds() + PIECE_NANOSECONDS;
    do {
        if (rewind->at.tick < cursor->position.tick && !rewind_step(rewind, until_tick)) return false;
        event_cursor_filter_tick(cursor, rewind->state, rewind->events, out, HISTORY_PIECE_BYTES);
        if (cursor->owes_frame) event_cursor_write_frame(cursor, rewind->state, out);
    } while (cursor->position.tick <= until_tick && out->size < HISTORY_PIECE_BYTES && clock_now_nanoseconds() < end);
    return true;
}

bool history_write(History *history, LiveWorld *world, EventCursor *cursor, int32_t until_tick, ApiBuffer *out) {
    CachedRewind *item = cache_take(history, world, cursor);
    if (!item) item = calloc(1, sizeof *item);
    if (!item) return false;
    Rewind *rewind = &item->rewind;
    if ((rewind->state || seek(rewind, world, cursor, until_tick, out)) &&
        write_piece(rewind, cursor, until_tick, out)) {
        cache_put(history, item);
        return true;
    }
    /* When retention drops the history in the middle of a piece, the next piece finds the gap. */
    bool is_gone = rewind->is_gone;
    if (!is_gone)
        log_line(LOG_WARNING, "world %s: a stream's history failed: %s", live_world_id(world), rewind->error.message);
    discard(item);
    return is_gone;
}
