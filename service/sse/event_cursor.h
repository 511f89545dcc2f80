/* An event cursor tracks one subscriber's position in a world's events, and writes them as Server-Sent Events. Live
 * ticks and ticks that were simulated again go through the same code, so they give the same bytes. */
#pragma once

#include "api/events/filter.h"
#include "muster/world.h"
#include "service/event_buffer/event_id.h"
#include "service/event_buffer/frames.h"
#include "service/event_buffer/text_cache.h"
#include "service/runner/receivers.h"

/* An iterator over the events of one tick that pass a filter. Set `filter`, `event.events` and `next_index`. */
typedef struct {
    const ApiEventFilter *filter;
    EventRef event;
    int64_t next_index;
    int32_t span;
    int64_t span_start;
    const ReceiverMatcher *matcher; /* A receiver that the events must match too, or NULL. */
} EventWalk;

bool event_walk_next(EventWalk *walk);

typedef enum {
    CURSOR_MESSAGES, /* Each event is a message. */
    CURSOR_BATCHES,  /* Each tick's events are one message. */
    CURSOR_LIST,     /* Each event is bare JSON with a comma before it, for a webhook. */
} EventCursorForm;

typedef struct {
    const ApiEventFilter *filter;
    ReceiverMatcher *matcher; /* The receiver that events must match, or NULL. */
    EventCursorForm form;
    const char *seat; /* The seat whose events are written and counted in `position`, or empty for all events. */
    FrameSettings frames;
    EventPosition position; /* Everything before this position has been written. */
    bool owes_frame;        /* The frame of the tick before `position` has yet to be written. */
    /* The last frame that was written can be the base of a delta for the frame of this tick. It is 0 for none. */
    int32_t delta_tick;
    bool owes_state;  /* The FX hosts with ids above `position.index` have yet to be announced. */
    bool is_in_batch; /* A tick's message has been begun, and not yet closed. */
} EventCursor;

/* Tells whether the cursor's next output is made from the state just before its tick. */
static inline bool event_cursor_needs_state(const EventCursor *cursor) {
    return cursor->owes_state || cursor->owes_frame;
}

static inline bool event_cursor_takes_delta(const EventCursor *cursor) {
    return cursor->delta_tick > 0 && cursor->delta_tick == cursor->position.tick - 1;
}

/* Returns the first tick, from the cursor's own on, that has a frame, or INT32_MAX for none. */
int32_t event_cursor_next_frame_tick(const EventCursor *cursor);

/* Each of the next three functions writes until it is done or `out` holds `limit` bytes. The cursor remembers where it
 * stopped, so the caller can call again. */

/* Writes the events of the cursor's tick or of a later one. For a seat, they must be filtered for that seat already.
 * `cache` may be NULL. */
void event_cursor_write_tick(EventCursor *cursor, const MusterEvents *events, TextCache *cache, ApiBuffer *out,
                             size_t limit);
/* Does the same with all the events of the tick that `state` has just run, and filters them for the seat itself. */
void event_cursor_filter_tick(EventCursor *cursor, const MusterWorld *state, const MusterEvents *events, ApiBuffer *out,
                              size_t limit);
/* Writes a REFRESH for each active FX host. `state` must be the one just before the cursor's tick. */
void event_cursor_write_state(EventCursor *cursor, const MusterWorld *state, ApiBuffer *out, size_t limit);

void event_cursor_end_state(EventCursor *cursor, ApiBuffer *out);
/* Moves past ticks that have no events, but stops after a tick whose frame is due. */
void event_cursor_skip_past(EventCursor *cursor, int32_t tick);
/* Each writes the frame that is due: one by encoding the state, and the other from its finished JSON. */
void event_cursor_write_frame(EventCursor *cursor, FrameEncoder *encoder, const MusterWorld *state, ApiBuffer *out);
void event_cursor_copy_frame(EventCursor *cursor, const Blob *json, ApiBuffer *out);
/* Writes a frame of the live world, which commands may have changed since its tick. No delta can follow it. */
void event_cursor_write_present(EventCursor *cursor, SharedFrameView *view, const MusterWorld *state, Moment now,
                                ApiBuffer *out);
/* Writes that the ticks up to `until_tick` are lost, and moves past them. -1 means that the last lost tick is
 * unknown. */
void event_cursor_write_gap(EventCursor *cursor, int32_t until_tick, ApiBuffer *out);
/* Writes one of the stream's own messages, such as `hello`. `members` is a format for what follows `type` in its JSON,
 * and starts with a comma. */
void event_cursor_write_notice(EventCursor *cursor, const char *type, EventMark mark, ApiBuffer *out,
                               const char *members, ...) __attribute__((format(printf, 5, 6)));
