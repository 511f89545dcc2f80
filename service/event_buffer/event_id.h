/* Writes and parses the `id` of a stream's message, which says where the stream goes on after that message. An id
 * depends on the world's history alone, so it holds across restarts and for every filter. */
#pragma once

#include "api/support/buffer.h"

#include <stdint.h>

typedef struct {
    int32_t epoch, tick;
    int64_t index; /* How many of that tick's events come before this position. */
} EventPosition;

/* A mark is a suffix that keeps the ids of a stream's own messages apart from those of events. */
typedef enum {
    MARK_NONE,
    MARK_HELLO,
    MARK_GAP,
    MARK_RESYNC,
    MARK_END,
    MARK_FRAME,
    MARK_STATE, /* The initial state is still being sent, and `index` is the id of the last FX host that was sent. */
} EventMark;

/* Appends an id such as `1-40-7` or `1-41-0-end`. */
void event_id_write(ApiBuffer *out, EventPosition position, EventMark mark);
bool event_id_parse(const char *text, EventPosition *position, EventMark *mark);
