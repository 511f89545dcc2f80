/* Event queues. Each writer has an outbox, with a chain of pages for each type; the drain lines the pages up. Pages
 * come from one stock, so a world holds only as many as its busiest recent tick needed. */
#pragma once

#include "muster/events.h"
#include "support/memory.h"

enum { PAGE_BYTES = 4096 };

typedef struct Page {
    struct Page *next;
    bool is_new; /* Not yet in the stock's list. */
    _Alignas(8) char records[PAGE_BYTES - 16];
} Page;

typedef struct {
    char *cursor, *end;
    Page *first, *last;
} Queue;

typedef struct {
    Queue queues[MUSTER_EVENT_TYPE_COUNT];
    MusterFxEvent discard; /* Takes a record of any type when memory has run out. */
} Outbox;

typedef struct {
    Memory *memory;
    ARRAY(Page *) pages;
    atomic_int taken;
    int32_t recent_peak, ticks_since_trim, ticks_between_trims;
    ARRAY(MusterEventSpan) spans;
} PageStock;

void *outbox_add_page(Outbox *outbox, PageStock *stock, MusterEventType type, size_t size);

/* Room for one record, which stays where it is until the stock is rewound. */
static inline void *outbox_add(Outbox *outbox, PageStock *stock, MusterEventType type, size_t size) {
    Queue *queue = &outbox->queues[type];
    if (queue->cursor == queue->end) return outbox_add_page(outbox, stock, type, size);
    void *record = queue->cursor;
    queue->cursor += size;
    return record;
}

/* Moves one queue's pages to the end of the stock's spans, and returns how many records they hold. */
int64_t outbox_drain(Outbox *outbox, PageStock *stock, MusterEventType type);

/* Takes back all pages for a new tick. */
void page_stock_rewind(PageStock *stock);
void page_stock_free(PageStock *stock);
