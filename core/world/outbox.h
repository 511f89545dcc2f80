/* Event queues. Each writer has an outbox, which holds a chain of pages for each event type. At the end of a tick the
 * drain lines the pages up without copying them. All pages come from one pool, so a world holds only as many as its
 * busiest recent tick needed. */
#pragma once

#include "muster/events.h"
#include "support/memory.h"
#include "support/prefetch.h"

enum { EVENT_PAGE_BYTES = 4096 };

typedef struct EventPage {
    struct EventPage *next;
    bool is_new; /* The page was allocated in this tick, and is not in the pool's list yet. */
    _Alignas(8) char records[EVENT_PAGE_BYTES - 16];
} EventPage;

typedef struct {
    char *cursor, *end; /* The next record goes at `cursor`, unless that has reached the `end` of the last page. */
    EventPage *first, *last;
} EventQueue;

typedef struct {
    EventQueue queues[MUSTER_EVENT_TYPE_COUNT];
    uint32_t used_types;   /* Bit i is set if the queue of type i has a page. */
    MusterFxEvent discard; /* When memory has run out, records of any type are written here and lost. */
} Outbox;

typedef struct {
    Memory *memory;
    ARRAY(EventPage *) pages;
    atomic_int taken; /* This many pages have been handed out in this tick. */
    /* The peak is the most pages that a tick took since the last trim. */
    int32_t recent_peak, ticks_since_trim, ticks_between_trims;
    int64_t reserved_bytes;       /* The commands since the last tick are sure to raise this much in the next. */
    ARRAY(MusterEventSpan) spans; /* The drain lists the tick's pages here. */
} EventPagePool;

/* This is the slow path of `outbox_add`, for when the last page is full. */
void *outbox_add_page(Outbox *outbox, EventPagePool *pool, MusterEventType type, size_t size);

/* Returns room for one record, which stays where it is until the pool is rewound. It never returns NULL. */
static inline void *outbox_add(Outbox *outbox, EventPagePool *pool, MusterEventType type, size_t size) {
    EventQueue *queue = &outbox->queues[type];
    if (queue->cursor == queue->end) return outbox_add_page(outbox, pool, type, size);
    void *record = queue->cursor;
    queue->cursor += size;
    __builtin_prefetch(queue->cursor + 4 * size, 1); /* The page was last used a whole tick ago. */
    return record;
}

PREFETCHER outbox_prefetch(const Outbox *outbox, MusterEventType type) {
    __builtin_prefetch(outbox->queues[type].first);
    __builtin_prefetch(outbox->queues[type].last);
}

/* Moves one queue's pages to the end of the pool's spans, and returns how many records they hold. */
int64_t outbox_drain(Outbox *outbox, EventPagePool *pool, MusterEventType type);

/* Makes room between two ticks for this many more bytes of the next one's records. */
bool event_pages_reserve(EventPagePool *pool, int64_t more_bytes);
/* Takes back all pages for a new tick. */
void event_pages_rewind(EventPagePool *pool);
void event_pages_free(EventPagePool *pool);
