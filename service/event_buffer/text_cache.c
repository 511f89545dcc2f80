/* Stores event texts in blocks of consecutive events, and counts them against the world's limit. */
#include "service/event_buffer/text_cache.h"

#include "api/events/writer.h"

#include <stdlib.h>

/* Blocks are allocated on demand, so that a few wanted events among millions take little room. */
enum { PAGE_EVENTS = 128 };

struct TextPage {
    ApiBuffer text;
    struct {
        uint32_t start, size;
    } places[PAGE_EVENTS];
};

static void write_json(const EventRef *event, ApiBuffer *out) {
    if (event->record) {
        api_write_event(out, event->events, event->type, event->record);
    } else {
        api_write_outcome(out, &event->events->outcome);
    }
}

static void charge(TextCache *cache, size_t bytes) {
    cache->used_bytes += bytes;
    atomic_fetch_add_explicit(&cache->allowance->used_bytes, bytes, memory_order_relaxed);
}

static TextPage *add_page(TextCache *cache, const EventRef *event) {
    if (!cache->pages) {
        int64_t count = event->events->count / PAGE_EVENTS + 1;
        cache->pages = calloc((size_t)count, sizeof(TextPage *));
        if (!cache->pages) return NULL;
        cache->page_count = count;
    }
    TextPage *page = cache->pages[event->index / PAGE_EVENTS] = calloc(1, sizeof(TextPage));
    if (page) charge(cache, sizeof *page);
    return page;
}

static void keep(TextCache *cache, TextPage *page, const EventRef *event, const char *text, size_t size) {
    const TextAllowance *allowance = cache->allowance;
    if (atomic_load_explicit(&allowance->used_bytes, memory_order_relaxed) + size > allowance->limit_bytes) return;
    if (!page) page = add_page(cache, event);
    if (!page || page->text.size + size > UINT32_MAX) return;
    size_t start = page->text.size, capacity = page->text.capacity;
    api_buffer_append(&page->text, text, size);
    if (page->text.failed) return;
    if (page->text.capacity > capacity) charge(cache, page->text.capacity - capacity);
    page->places[event->index % PAGE_EVENTS].start = (uint32_t)start;
    page->places[event->index % PAGE_EVENTS].size = (uint32_t)size;
}

void text_cache_write(TextCache *cache, const EventRef *event, ApiBuffer *out) {
    TextPage *page = cache && cache->pages ? cache->pages[event->index / PAGE_EVENTS] : NULL;
    int64_t row = event->index % PAGE_EVENTS;
    if (page && page->places[row].size > 0) {
        api_buffer_append(out, page->text.bytes + page->places[row].start, page->places[row].size);
        return;
    }
    size_t start = out->size;
    write_json(event, out);
    if (cache && !out->failed) keep(cache, page, event, out->bytes + start, out->size - start);
}

void text_cache_free(TextCache *cache) {
    for (int64_t i = 0; i < cache->page_count; i++) {
        if (cache->pages[i]) api_buffer_free(&cache->pages[i]->text);
        free(cache->pages[i]);
    }
    free(cache->pages);
    atomic_fetch_sub(&cache->allowance->used_bytes, cache->used_bytes);
}
