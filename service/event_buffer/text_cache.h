/* The JSON of one tick's events, each made when it is first wanted and then shared by all subscribers. */
#pragma once

#include "api/support/buffer.h"
#include "muster/events.h"

#include <stdatomic.h>

/* One of a tick's events. The outcome has no record. */
typedef struct {
    const MusterEvents *events;
    MusterEventType type;
    const MusterEvent *record;
    int64_t index;
} EventRef;

/* What the caches of one world may hold together. */
typedef struct {
    atomic_size_t used_bytes;
    size_t limit_bytes;
} TextAllowance;

typedef struct TextPage TextPage;

/* Set `allowance` and leave the rest zero. One thread at a time may use it. */
typedef struct {
    TextAllowance *allowance;
    TextPage **pages;
    int64_t page_count;
    size_t used_bytes;
} TextCache;

/* Appends the event's JSON. `cache` may be NULL; and one that is full just keeps nothing more. */
void text_cache_write(TextCache *cache, const EventRef *event, ApiBuffer *out);
void text_cache_free(TextCache *cache);
