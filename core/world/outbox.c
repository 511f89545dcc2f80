#include "world/outbox.h"

#include "fx/effect.h"
#include "support/arithmetic.h"

_Static_assert(sizeof(MusterFxEvent) >= sizeof(MusterHitEvent), "the discard must take the largest record");

static Page *take_page(PageStock *stock) {
    int32_t index = atomic_fetch_add_explicit(&stock->taken, 1, memory_order_relaxed);
    bool is_new = index >= stock->pages.count;
    Page *page = is_new ? memory_take(stock->memory, sizeof *page) : stock->pages.items[index];
    if (!page) return NULL;
    page->next = NULL;
    page->is_new = is_new;
    return page;
}

static size_t used_bytes_of_full_page(size_t record_size) {
    return sizeof((Page *)0)->records / record_size * record_size;
}

void *outbox_add_page(Outbox *outbox, PageStock *stock, MusterEventType type, size_t size) {
    Page *page = take_page(stock);
    if (!page) return &outbox->discard;
    Queue *queue = &outbox->queues[type];
    *(queue->last ? &queue->last->next : &queue->first) = page;
    queue->last = page;
    queue->cursor = page->records + size;
    queue->end = page->records + used_bytes_of_full_page(size);
    return page->records;
}

static void give_up(MusterEventSpan span) {
    effects_release_of(&(MusterEvents){.spans = &span, .span_count = 1});
}

/* Lists a page as a span, and in the stock. A page that cannot be listed is given up; the world is spoiled by then. */
static void list_page(PageStock *stock, Page *page, MusterEventSpan span) {
    if (page->is_new) {
        Page **entry = ARRAY_ADD(stock->memory, &stock->pages);
        if (!entry) {
            give_up(span);
            memory_give_back(stock->memory, page, sizeof *page);
            return;
        }
        *entry = page;
    }
    MusterEventSpan *entry = ARRAY_ADD(stock->memory, &stock->spans);
    if (entry) {
        *entry = span;
    } else {
        give_up(span);
    }
}

int64_t outbox_drain(Outbox *outbox, PageStock *stock, MusterEventType type) {
    Queue *queue = &outbox->queues[type];
    if (!queue->first) return 0;
    size_t size = muster_event_kinds[type].record_size;
    int64_t total = 0;
    for (Page *page = queue->first, *next; page; page = next) {
        next = page->next;
        size_t bytes = next ? used_bytes_of_full_page(size) : (size_t)(queue->cursor - page->records);
        MusterEventSpan span = {type, (int32_t)(bytes / size), page->records};
        total += span.count;
        list_page(stock, page, span);
    }
    *queue = (Queue){0};
    return total;
}

static void keep_at_most(PageStock *stock, int32_t count) {
    while (stock->pages.count > count) {
        memory_give_back(stock->memory, stock->pages.items[--stock->pages.count], sizeof(Page));
    }
}

void page_stock_rewind(PageStock *stock) {
    enum { TRIM_EVERY_TICKS = 256, SPARE_PAGES = 16 };
    stock->recent_peak = max_int(stock->recent_peak, stock->taken);
    stock->taken = 0;
    stock->spans.count = 0;
    /* A young world trims sooner, since its first tick, in which everyone appears, is no guide to the rest. */
    if (++stock->ticks_since_trim < stock->ticks_between_trims) return;
    stock->ticks_between_trims = min_int(2 * stock->ticks_since_trim, TRIM_EVERY_TICKS);
    keep_at_most(stock, 2 * stock->recent_peak + SPARE_PAGES);
    stock->recent_peak = stock->ticks_since_trim = 0;
}

void page_stock_free(PageStock *stock) {
    keep_at_most(stock, 0);
    ARRAY_FREE(stock->memory, &stock->pages);
    ARRAY_FREE(stock->memory, &stock->spans);
}
