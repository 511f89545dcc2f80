/* Caches the JSON of one tick's events. Each event is encoded when it is first wanted, and all subscribers then share
 * the text. */
#pragma once

#include "api/support/buffer.h"
#include "muster/events.h"

#include <stdatomic.h>

/* Refers to one of a tick's events. `record` is NULL for the outcome event. */
typedef struct {
    const MusterEvents *events;
    MusterEventType type;
    const MusterEvent *record;
    int64_t index;
} EventRef;

/* Limits how much the text caches of one world may hold together. */
typedef struct {
    atomic_size_t used_bytes;
    size_t limit_bytes;
} TextCacheBudget;

typedef struct TextBlock TextBlock;

/* Set `text_budget` and leave the rest zero. Only one thread at a time may use a cache. */
typedef struct {
    TextCacheBudget *text_budget;
    TextBlock **blocks;
    int64_t block_count;
    size_t used_bytes;
} TextCache;

/* Appends the event's JSON. `cache` may be NULL, and a cache that is full simply keeps nothing more. */
void text_cache_write(TextCache *cache, const EventRef *event, ApiBuffer *out);
void text_cache_free(TextCache *cache);
