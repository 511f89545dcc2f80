/* Stores event texts in blocks of consecutive events, and counts them against the world's limit. */
#include "service/event_buffer/text_cache.h"

#include "api/events/writer.h"

#include <stdlib.h>

/* Blocks are allocated on demand, so that a few wanted events among millions take little room. */
enum { BLOCK_EVENTS = 128 };

struct TextBlock {
    ApiBuffer text;
    struct {
        uint32_t start, size;
    } places[BLOCK_EVENTS];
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
    atomic_fetch_add_explicit(&cache->text_budget->used_bytes, bytes, memory_order_relaxed);
}

static TextBlock *add_block(TextCache *cache, const EventRef *event) {
    if (!cache->blocks) {
        int64_t count = event->events->count / BLOCK_EVENTS + 1;
        cache->blocks = calloc((size_t)count, sizeof(TextBlock *));
        if (!cache->blocks) return NULL;
        cache->block_count = count;
    }
    TextBlock *block = cache->blocks[event->index / BLOCK_EVENTS] = calloc(1, sizeof(TextBlock));
    if (!block) return NULL;
    block->text.charge.priority = API_PRIORITY_CACHE;
    charge(cache, sizeof *block);
    return block;
}

static void keep(TextCache *cache, TextBlock *block, const EventRef *event, const char *text, size_t size) {
    const TextCacheBudget *text_budget = cache->text_budget;
    if (atomic_load_explicit(&text_budget->used_bytes, memory_order_relaxed) + size > text_budget->limit_bytes) return;
    if (!block) block = add_block(cache, event);
    if (!block || block->text.size + size > UINT32_MAX) return;
    size_t start = block->text.size, capacity = block->text.capacity;
    api_buffer_append(&block->text, text, size);
    if (block->text.failed) return;
    if (block->text.capacity > capacity) charge(cache, block->text.capacity - capacity);
    block->places[event->index % BLOCK_EVENTS].start = (uint32_t)start;
    block->places[event->index % BLOCK_EVENTS].size = (uint32_t)size;
}

void text_cache_write(TextCache *cache, const EventRef *event, ApiBuffer *out) {
    TextBlock *block = cache && cache->blocks ? cache->blocks[event->index / BLOCK_EVENTS] : NULL;
    int64_t row = event->index % BLOCK_EVENTS;
    if (block && block->places[row].size > 0) {
        api_buffer_append(out, block->text.bytes + block->places[row].start, block->places[row].size);
        return;
    }
    size_t start = out->size;
    write_json(event, out);
    if (cache && !out->failed) keep(cache, block, event, out->bytes + start, out->size - start);
}

void text_cache_free(TextCache *cache) {
    for (int64_t i = 0; i < cache->block_count; i++) {
        if (cache->blocks[i]) api_buffer_free(&cache->blocks[i]->text);
        free(cache->blocks[i]);
    }
    free(cache->blocks);
    atomic_fetch_sub(&cache->text_budget->used_bytes, cache->used_bytes);
}
