/* The `id` of a stream's message: where the stream goes on after it. It depends on the world's history alone, so it
 * holds across restarts and for every filter. */
#pragma once

#include "api/support/buffer.h"

#include <stdint.h>

typedef struct {
    int32_t epoch, tick;
    int64_t index; /* How many of that tick's events are past. */
} EventPlace;

/* Marks keep the ids of a stream's own messages apart from those of events. */
typedef enum {
    MARK_NONE,
    MARK_HELLO,
    MARK_GAP,
    MARK_RESYNC,
    MARK_END,
    MARK_FRAME,
    MARK_STATE, /* The initial state is still being sent, and `index` is the last host that was. */
} EventMark;

/* Such as `1-40-7` or `1-41-0-end`. */
void event_id_write(ApiBuffer *out, EventPlace place, EventMark mark);
bool event_id_parse(const char *text, EventPlace *place, EventMark *mark);
