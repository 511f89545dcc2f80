/* Handing out event pages to outboxes, lining them up as spans, and trimming the pool when fewer are needed. */
#include "world/outbox.h"

#include "fx/template.h"
#include "support/arithmetic.h"

_Static_assert(sizeof(MusterFxEvent) >= sizeof(MusterHitEvent), "the discard must take the largest record");

/* Any worker may call this. A newly allocated page joins the pool's list later, in the drain, which is serial. */
static EventPage *take_page(EventPagePool *pool) {
    int32_t index = atomic_fetch_add_explicit(&pool->taken, 1, memory_order_relaxed);
    bool is_new = index >= pool->pages.count;
    EventPage *page = is_new ? memory_alloc(pool->memory, sizeof *page) : pool->pages.items[index];
    if (!page) return NULL;
    page->next = NULL;
    page->is_new = is_new;
    return page;
}

static size_t used_bytes_of_full_page(size_t record_size) {
    return sizeof((EventPage *)0)->records / record_size * record_size;
}

void *outbox_add_page(Outbox *outbox, EventPagePool *pool, MusterEventType type, size_t size) {
    EventPage *page = take_page(pool);
    if (!page) return &outbox->discard;
    EventQueue *queue = &outbox->queues[type];
    *(queue->last ? &queue->last->next : &queue->first) = page;
    queue->last = page;
    outbox->used_types |= 1U << type;
    queue->cursor = page->records + size;
    queue->end = page->records + used_bytes_of_full_page(size);
    return page->records;
}

/* Releases the FX templates of events that nobody will see. */
static void drop_span(MusterEventSpan span) {
    release_fx_templates_of(&(MusterEvents){.spans = &span, .span_count = 1});
}

/* Adds a page to the tick's spans, and to the pool if it is new. If memory runs out its events are dropped, which is
 * safe because the world is then spoiled. */
static void list_page(EventPagePool *pool, EventPage *page, MusterEventSpan span) {
    if (page->is_new) {
        EventPage **entry = ARRAY_ADD(pool->memory, &pool->pages);
        if (!entry) {
            drop_span(span);
            memory_free(pool->memory, page, sizeof *page);
            return;
        }
        *entry = page;
    }
    MusterEventSpan *entry = ARRAY_ADD(pool->memory, &pool->spans);
    if (entry) {
        *entry = span;
    } else {
        drop_span(span);
    }
}

int64_t outbox_drain(Outbox *outbox, EventPagePool *pool, MusterEventType type) {
    EventQueue *queue = &outbox->queues[type];
    if (!queue->first) return 0;
    size_t size = muster_event_kinds[type].record_size;
    int64_t total = 0;
    for (EventPage *page = queue->first, *next; page; page = next) {
        next = page->next;
        size_t bytes = next ? used_bytes_of_full_page(size) : (size_t)(queue->cursor - page->records);
        MusterEventSpan span = {type, (int32_t)(bytes / size), page->records};
        total += span.count;
        list_page(pool, page, span);
    }
    *queue = (EventQueue){0};
    outbox->used_types &= ~(1U << type);
    return total;
}

static void keep_at_most(EventPagePool *pool, int32_t count) {
    while (pool->pages.count > count) {
        memory_free(pool->memory, pool->pages.items[--pool->pages.count], sizeof(EventPage));
    }
}

bool event_pages_reserve(EventPagePool *pool, int64_t more_bytes) {
    int64_t wanted = (pool->reserved_bytes + more_bytes) / EVENT_PAGE_BYTES;
    int32_t before = pool->pages.count;
    if (!ARRAY_RESERVE_TOTAL(pool->memory, &pool->pages, wanted)) return false;
    while (pool->pages.count < wanted) {
        EventPage *page = memory_alloc(pool->memory, sizeof *page);
        if (!page) {
            keep_at_most(pool, before);
            return false;
        }
        pool->pages.items[pool->pages.count++] = page;
    }
    pool->reserved_bytes += more_bytes;
    return true;
}

void event_pages_rewind(EventPagePool *pool) {
    enum { TRIM_EVERY_TICKS = 256, SPARE_PAGES = 16 };
    pool->recent_peak = max_int(pool->recent_peak, pool->taken);
    pool->taken = 0;
    pool->spans.count = 0;
    pool->reserved_bytes = 0;
    /* Every so often, free the pages that recent ticks have not needed. A young world does so sooner, since its first
     * tick, in which every agent appears, is no guide to the rest. */
    if (++pool->ticks_since_trim < pool->ticks_between_trims) return;
    pool->ticks_between_trims = min_int(2 * pool->ticks_since_trim, TRIM_EVERY_TICKS);
    keep_at_most(pool, 2 * pool->recent_peak + SPARE_PAGES);
    pool->recent_peak = pool->ticks_since_trim = 0;
}

void event_pages_free(EventPagePool *pool) {
    keep_at_most(pool, 0);
    ARRAY_FREE(pool->memory, &pool->pages);
    ARRAY_FREE(pool->memory, &pool->spans);
}
