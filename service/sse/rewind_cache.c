/* Keeps the Rewinds within a share of the memory budget. They are closed outside the lock, which HTTP threads take. */
#include "service/sse/rewind_cache.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"

#include <stdlib.h>

#define SWEEP_NANOSECONDS SECOND
#define LEAST_LIFE_NANOSECONDS (5 * SECOND)
#define LEAST_TURN_NANOSECONDS (200 * MILLISECOND)
/* A reader that has not asked for this long has left the line, or has stopped reading. */
#define ABSENCE_NANOSECONDS (250 * MILLISECOND)
enum {
    MAX_REWINDS = 256,
    BUDGET_PER_CACHE = 4,
    WORK_PER_SEEK = 3,  /* Taking turns adds at most a third to the cost of history. */
    TURN_PER_SEEK = 20, /* A slow reader's turn ends after this many times its seek, however little it has read. */
    LIFE_PER_SEEK = 10, /* An idle Rewind that nobody waits for is kept the longer, the more it cost. */
};

static bool has_had_its_turn(const CachedRewind *item, int64_t now) {
    int64_t seek = item->seek_nanoseconds + LEAST_TURN_NANOSECONDS / WORK_PER_SEEK;
    return item->work_nanoseconds >= seek * WORK_PER_SEEK || now - item->admitted_nanoseconds >= seek * TURN_PER_SEEK;
}

static bool may_be_displaced(const CachedRewind *item, int64_t now) {
    return has_had_its_turn(item, now) ||
           now - item->idle_since_nanoseconds >= item->seek_nanoseconds + ABSENCE_NANOSECONDS;
}

static bool has_expired(const CachedRewind *item, int64_t now) {
    return now - item->idle_since_nanoseconds >= LEAST_LIFE_NANOSECONDS + item->seek_nanoseconds * LIFE_PER_SEEK;
}

static bool is_anyone_waiting(const RewindCache *cache, int64_t now) {
    return cache->first_waiting_nanoseconds != 0 && now - cache->first_asked_nanoseconds < ABSENCE_NANOSECONDS;
}

/* Rewinds take their memory from the worlds' budget, and leave the worlds room to grow. A single one may take most of
 * what is free, or a large world would have no history at all. */
static bool has_room(const RewindCache *cache, size_t size) {
    const MemoryBudget *budget = cache->worlds->budget;
    size_t used_bytes = memory_budget_used_bytes(budget);
    size_t free_bytes = used_bytes < budget->limit_bytes ? budget->limit_bytes - used_bytes : 0;
    if (cache->count == 0) return size <= free_bytes - free_bytes / 8;
    return cache->count < MAX_REWINDS && cache->bytes + size <= budget->limit_bytes / BUDGET_PER_CACHE &&
           cache->bytes + 2 * size <= free_bytes;
}

void rewind_cache_discard(RewindCache *cache, CachedRewind *item) {
    rewind_close(&item->rewind);
    frame_encoder_free(&item->frames);
    pthread_mutex_lock(&cache->lock);
    cache->count--;
    cache->bytes -= item->size;
    pthread_mutex_unlock(&cache->lock);
    free(item);
}

/* Discards the oldest idle Rewind that passes the test, or any for NULL. Returns false when there is none. */
static bool discard_one(RewindCache *cache, bool (*test)(const CachedRewind *item, int64_t now)) {
    int64_t now = clock_now_nanoseconds();
    CachedRewind *found = NULL;
    pthread_mutex_lock(&cache->lock);
    for (Ring *link = cache->idle.next; link != &cache->idle && !found; link = link->next) {
        if (!test || test(CONTAINER_OF(link, CachedRewind, link), now)) found = CONTAINER_OF(link, CachedRewind, link);
    }
    if (found) ring_remove(&found->link);
    pthread_mutex_unlock(&cache->lock);
    if (!found) return false;
    rewind_cache_discard(cache, found);
    return true;
}

/* The caller holds the lock. */
static void post_sweep(RewindCache *cache) {
    if (cache->is_sweep_posted || ring_is_empty(&cache->idle)) return;
    cache->is_sweep_posted = true;
    scheduler_post_at(cache->worlds->history_scheduler, &cache->sweep, clock_now_nanoseconds() + SWEEP_NANOSECONDS);
}

static void sweep(Task *task) {
    RewindCache *cache = CONTAINER_OF(task, RewindCache, sweep);
    while (discard_one(cache, has_expired)) continue;
    pthread_mutex_lock(&cache->lock);
    cache->is_sweep_posted = false;
    post_sweep(cache);
    pthread_mutex_unlock(&cache->lock);
}

void rewind_cache_init(RewindCache *cache, Worlds *worlds) {
    *cache = (RewindCache){.worlds = worlds, .sweep.run = sweep, .lock = PTHREAD_MUTEX_INITIALIZER};
    ring_init(&cache->idle);
}

void rewind_cache_clear(RewindCache *cache) {
    while (discard_one(cache, NULL)) continue;
}

static bool serves(const Rewind *rewind, const LiveWorld *world, const EventCursor *cursor) {
    if (rewind->source != world || rewind->at.epoch != cursor->position.epoch) return false;
    if (rewind->at.tick == cursor->position.tick) return rewind->events && !event_cursor_needs_state(cursor);
    /* Between two frames, a cursor may have had its events from the event buffer, and so be ahead of its Rewind. */
    int32_t ticks_behind = cursor->position.tick - 1 - rewind->at.tick;
    if (ticks_behind == 0) return !(event_cursor_needs_state(cursor) && rewind->has_late_commands);
    return ticks_behind > 0 && ticks_behind <= cursor->frames.every_ticks;
}

CachedRewind *rewind_cache_take(RewindCache *cache, const LiveWorld *world, const EventCursor *cursor) {
    CachedRewind *found = NULL;
    pthread_mutex_lock(&cache->lock);
    for (Ring *link = cache->idle.previous; link != &cache->idle && !found; link = link->previous) {
        CachedRewind *item = CONTAINER_OF(link, CachedRewind, link);
        if (serves(&item->rewind, world, cursor)) found = item;
    }
    if (found) ring_remove(&found->link);
    pthread_mutex_unlock(&cache->lock);
    return found;
}

/* Counts a new Rewind, or else leaves the reader in line. `*is_first` tells whether it is at the head. */
static Admission try_to_admit(RewindCache *cache, size_t size, int64_t waiting_since_nanoseconds, bool *is_first) {
    int64_t now = clock_now_nanoseconds();
    Admission admission = ADMISSION_WAITS;
    pthread_mutex_lock(&cache->lock);
    *is_first = !is_anyone_waiting(cache, now) || waiting_since_nanoseconds <= cache->first_waiting_nanoseconds;
    if (*is_first && has_room(cache, size)) {
        admission = ADMISSION_GRANTED;
        cache->count++;
        cache->bytes += size;
    } else if (*is_first && cache->count == 0) {
        admission = ADMISSION_LACKS_MEMORY;
    }
    if (*is_first) {
        cache->first_waiting_nanoseconds = admission == ADMISSION_WAITS ? waiting_since_nanoseconds : 0;
        cache->first_asked_nanoseconds = now;
    }
    pthread_mutex_unlock(&cache->lock);
    return admission;
}

Admission rewind_cache_admit(RewindCache *cache, size_t size, int64_t waiting_since_nanoseconds, CachedRewind **item) {
    CachedRewind *fresh = malloc(sizeof *fresh);
    if (!fresh) return ADMISSION_LACKS_MEMORY;
    bool is_first;
    Admission admission;
    do {
        admission = try_to_admit(cache, size, waiting_since_nanoseconds, &is_first);
    } while (admission == ADMISSION_WAITS && is_first && discard_one(cache, may_be_displaced));
    if (admission == ADMISSION_GRANTED) {
        *fresh = (CachedRewind){.size = size, .admitted_nanoseconds = clock_now_nanoseconds()};
        *item = fresh;
    } else {
        free(fresh);
    }
    return admission;
}

void rewind_cache_put(RewindCache *cache, CachedRewind *item) {
    size_t size = muster_world_summary(item->rewind.state).memory_bytes;
    int64_t now = item->idle_since_nanoseconds = clock_now_nanoseconds();
    pthread_mutex_lock(&cache->lock);
    cache->bytes += size - item->size;
    item->size = size;
    bool is_kept =
        !atomic_load(&cache->worlds->is_stopping) && !(is_anyone_waiting(cache, now) && has_had_its_turn(item, now));
    if (is_kept) ring_append(&cache->idle, &item->link);
    post_sweep(cache);
    pthread_mutex_unlock(&cache->lock);
    if (!is_kept) rewind_cache_discard(cache, item);
}
