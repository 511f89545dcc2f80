/* A subscriber's way through a world's events, and the Server-Sent Events that it makes of them. Live ticks and ticks
 * that were made again go through the same code, so they give the same bytes. */
#pragma once

#include "api/events/filter.h"
#include "muster/world.h"
#include "service/event_buffer/event_id.h"
#include "service/event_buffer/frames.h"
#include "service/event_buffer/text_cache.h"
#include "service/runner/receivers.h"

/* Visits the events of one tick that pass a filter. Set `filter`, `event.events` and `next_index`. */
typedef struct {
    const ApiEventFilter *filter;
    EventRef event;
    int64_t next_index;
    int32_t span;
    int64_t span_start;
    const Audience *audience; /* They must pass this too, unless it is NULL. */
} EventWalk;

bool event_walk_next(EventWalk *walk);

typedef enum {
    CURSOR_MESSAGES,
    CURSOR_BATCHES,
    CURSOR_LIST, /* For a webhook: the JSON alone, with a comma before each. */
} CursorForm;

typedef struct {
    const ApiEventFilter *filter;
    Audience *audience; /* May be NULL. */
    CursorForm form;
    const char *seat; /* Whose view it has, and whose events its place counts; empty for all. */
    FrameSettings frames;
    EventPlace place;
    bool owes_frame; /* Of the tick before `place`. */
    bool owes_state; /* The FX hosts after `place.index` are yet to be announced. */
    bool is_in_batch;
} Cursor;

/* Whether what it writes next is made of the state just before its tick. */
static inline bool cursor_needs_state(const Cursor *cursor) {
    return cursor->owes_state || cursor->owes_frame;
}

/* The first tick from its own on that has a frame; INT32_MAX for none. */
int32_t cursor_next_frame_tick(const Cursor *cursor);

/* Each writes until it is done or `out` holds `limit` bytes, and is then called again. */

/* The events of the cursor's tick or a later one. For a seat, they are the seat's own. `cache` may be NULL. */
void cursor_write_tick(Cursor *cursor, const MusterEvents *events, TextCache *cache, ApiBuffer *out, size_t limit);
/* The same from all the events of the tick that `state` has just run. */
void cursor_sift_tick(Cursor *cursor, const MusterWorld *state, const MusterEvents *events, ApiBuffer *out,
                      size_t limit);
/* A REFRESH for each active host of the state just before the cursor's tick. */
void cursor_write_state(Cursor *cursor, const MusterWorld *state, ApiBuffer *out, size_t limit);

void cursor_end_state(Cursor *cursor, ApiBuffer *out);
/* Moves past ticks that have no events, but stops where it comes to owe a frame. */
void cursor_skip_past(Cursor *cursor, int32_t tick);
/* Each writes the frame that it owes. */
void cursor_write_frame(Cursor *cursor, const MusterWorld *state, ApiBuffer *out);
void cursor_copy_frame(Cursor *cursor, const Blob *json, ApiBuffer *out);
/* Tells that the ticks up to this one are lost, and moves past them. An unknown tick is -1. */
void cursor_write_gap(Cursor *cursor, int32_t until_tick, ApiBuffer *out);
/* A message of the stream's own. `members` is what follows `type` in its JSON, and starts with a comma. */
void cursor_write_notice(Cursor *cursor, const char *type, EventMark mark, ApiBuffer *out, const char *members, ...)
    __attribute__((format(printf, 5, 6)));
