/* Filters a tick's events and writes them as single messages, as one batch for the tick, or as a webhook's list. It
 * also writes frames, the initial state and the stream's own messages. */
#include "service/sse/event_cursor.h"

#include "api/events/writer.h"
#include "api/support/numbers.h"
#include "api/viewpoint/viewpoint.h"

#include <stdarg.h>
#include <stdio.h>

static bool find_in_span(EventWalk *walk, const MusterEventSpan *span) {
    if (!api_event_filter_wants_type(walk->filter, span->type)) return false;
    if (walk->matcher && !api_event_filter_wants_type(&walk->matcher->settings.filter.events, span->type)) return false;
    bool wants_all = api_event_filter_is_by_type(walk->filter);
    for (; walk->next_index < walk->span_start + span->count; walk->next_index++) {
        const MusterEvent *record = muster_span_event(span, (int32_t)(walk->next_index - walk->span_start));
        if (!wants_all && !api_event_filter_matches(walk->filter, walk->event.events, span->type, record)) continue;
        if (walk->matcher && !receiver_matcher_matches(walk->matcher, walk->event.events, span->type, record)) continue;
        walk->event = (EventRef){walk->event.events, span->type, record, walk->next_index++};
        return true;
    }
    return false;
}

bool event_walk_next(EventWalk *walk) {
    const MusterEvents *events = walk->event.events;
    for (; walk->span < events->span_count; walk->span++) {
        if (find_in_span(walk, &events->spans[walk->span])) return true;
        walk->span_start += events->spans[walk->span].count;
        if (walk->next_index < walk->span_start) walk->next_index = walk->span_start;
    }
    if (walk->next_index > events->count || !api_has_outcome_event(events)) return false;
    walk->event = (EventRef){.events = events, .index = walk->next_index++};
    return true;
}

static void begin_message(ApiBuffer *out, const char *type, EventPosition position, EventMark mark) {
    api_buffer_append_text(out, "event: ");
    api_buffer_append_text(out, type);
    api_buffer_append_text(out, "\nid: ");
    event_id_write(out, position, mark);
    api_buffer_append_text(out, "\ndata: ");
}

static void begin_batch(EventCursor *cursor, int32_t tick, ApiBuffer *out) {
    begin_message(out, "tick", (EventPosition){cursor->position.epoch, tick + 1, 0}, MARK_NONE);
    api_buffer_append_text(out, "{\"type\":\"tick\",\"tick\":");
    char digits[API_NUMBER_BYTES];
    api_buffer_append(out, digits, (size_t)(api_put_integer(digits, tick) - digits));
    api_buffer_append_text(out, ",\"events\":[");
    cursor->is_in_batch = true;
}

static void end_batch(EventCursor *cursor, ApiBuffer *out) {
    if (cursor->is_in_batch) api_buffer_append_text(out, "]}\n\n");
    cursor->is_in_batch = false;
}

/* The caller has already moved the cursor past the event, so the position is the message's id. */
static void write_event(EventCursor *cursor, const EventRef *event, TextCache *cache, ApiBuffer *out) {
    if (cursor->form == CURSOR_MESSAGES) {
        const char *type = event->record ? muster_event_type_names.names[event->type] : "outcome";
        begin_message(out, type, cursor->position, cursor->owes_state ? MARK_STATE : MARK_NONE);
    } else if (cursor->is_in_batch || cursor->form == CURSOR_LIST) {
        api_buffer_append(out, ",", 1);
    } else {
        begin_batch(cursor, event->events->tick, out);
    }
    text_cache_write(cache, event, out);
    if (cursor->form == CURSOR_MESSAGES) api_buffer_append(out, "\n\n", 2);
}

int32_t event_cursor_next_frame_tick(const EventCursor *cursor) {
    int32_t every = cursor->frames.every_ticks;
    return every > 0 ? (cursor->position.tick + every - 1) / every * every : INT32_MAX;
}

static void move_past(EventCursor *cursor, int32_t tick) {
    if (tick >= cursor->position.tick) cursor->position = (EventPosition){cursor->position.epoch, tick + 1, 0};
}

void event_cursor_skip_past(EventCursor *cursor, int32_t tick) {
    int32_t frame_tick = event_cursor_next_frame_tick(cursor);
    cursor->owes_frame = frame_tick <= tick;
    move_past(cursor, cursor->owes_frame ? frame_tick : tick);
}

static void begin_frame(EventCursor *cursor, ApiBuffer *out) {
    begin_message(out, "frame", cursor->position, cursor->owes_state ? MARK_STATE : MARK_FRAME);
    cursor->owes_frame = false;
    cursor->delta_tick = cursor->position.tick - 1 + cursor->frames.every_ticks;
}

void event_cursor_write_frame(EventCursor *cursor, FrameEncoder *encoder, const MusterWorld *state, ApiBuffer *out) {
    bool may_be_delta = event_cursor_takes_delta(cursor);
    begin_frame(cursor, out);
    frame_encoder_write(encoder, &cursor->frames, cursor->position.epoch, state, may_be_delta, out);
    api_buffer_append(out, "\n\n", 2);
}

void event_cursor_write_present(EventCursor *cursor, SharedFrameView *view, const MusterWorld *state, Moment now,
                                ApiBuffer *out) {
    begin_frame(cursor, out);
    cursor->delta_tick = 0;
    frame_view_write_present(view, state, now, out);
    api_buffer_append(out, "\n\n", 2);
}

void event_cursor_copy_frame(EventCursor *cursor, const Blob *json, ApiBuffer *out) {
    begin_frame(cursor, out);
    api_buffer_append(out, json->bytes, json->size);
    api_buffer_append(out, "\n\n", 2);
}

static void prepare_matcher(EventCursor *cursor, ApiBuffer *out) {
    if (cursor->matcher && !receiver_matcher_begin_tick(cursor->matcher, cursor->position.epoch, cursor->position.tick))
        out->failed = true;
}

void event_cursor_write_tick(EventCursor *cursor, const MusterEvents *events, TextCache *cache, ApiBuffer *out,
                             size_t limit) {
    event_cursor_skip_past(cursor, events->tick - 1);
    if (cursor->owes_frame) return;
    prepare_matcher(cursor, out);
    EventWalk walk = {cursor->filter, .event.events = events, .next_index = cursor->position.index,
                      .matcher = cursor->matcher};
    while (event_walk_next(&walk)) {
        if (out->size >= limit || out->failed) return;
        cursor->position.index = walk.next_index;
        write_event(cursor, &walk.event, cache, out);
    }
    end_batch(cursor, out);
    event_cursor_skip_past(cursor, events->tick);
}

void event_cursor_filter_tick(EventCursor *cursor, const MusterWorld *state, const MusterEvents *events, ApiBuffer *out,
                              size_t limit) {
    MusterEvents *seen = cursor->seat[0] ? api_seat_events(state, cursor->seat, events) : NULL;
    if (cursor->seat[0] && !seen) {
        out->failed = true;
        return;
    }
    event_cursor_write_tick(cursor, seen ? seen : events, NULL, out, limit);
    muster_events_free(seen);
}

static void write_refresh(EventCursor *cursor, const ApiViewpoint *viewpoint, const MusterEvents *tick,
                          ApiBuffer *out) {
    MusterFxEvent refresh;
    if (api_viewpoint_fx_refresh(viewpoint, cursor->position.index, &refresh) &&
        api_event_filter_matches(cursor->filter, tick, MUSTER_EVENT_FX, &refresh.base) &&
        (!cursor->matcher || receiver_matcher_matches(cursor->matcher, tick, MUSTER_EVENT_FX, &refresh.base))) {
        write_event(cursor, &(EventRef){tick, MUSTER_EVENT_FX, &refresh.base, 0}, NULL, out);
    }
}

static void write_hosts(EventCursor *cursor, const ApiViewpoint *viewpoint, ApiBuffer *out, size_t limit) {
    const MusterWorld *state = viewpoint->world;
    const MusterArchetypeList *archetypes = &muster_world_scenario(state)->archetypes;
    const char *names[MUSTER_MAX_ARCHETYPES + 1];
    for (int32_t i = 0; i < archetypes->count; i++) names[i] = archetypes->items[i].name;
    MusterEvents tick = {muster_world_tick(state), .archetype_names = names, .archetype_count = archetypes->count};

    /* The next tick's bindings may not all be known yet, but those that are known will not change. */
    prepare_matcher(cursor, out);
    MusterFxHost hosts[256];
    for (int32_t count = MUSTER_COUNT_OF(hosts); count == MUSTER_COUNT_OF(hosts);) {
        if (out->size >= limit || out->failed) return;
        count = api_viewpoint_fx_hosts(viewpoint, cursor->position.index, hosts, MUSTER_COUNT_OF(hosts));
        for (int32_t i = 0; i < count; i++) {
            cursor->position.index = hosts[i].id;
            write_refresh(cursor, viewpoint, &tick, out);
        }
    }
    event_cursor_end_state(cursor, out);
}

void event_cursor_write_state(EventCursor *cursor, const MusterWorld *state, ApiBuffer *out, size_t limit) {
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, state, cursor->seat)) {
        out->failed = true;
        return;
    }
    write_hosts(cursor, &viewpoint, out, limit);
    api_viewpoint_close(&viewpoint);
}

void event_cursor_end_state(EventCursor *cursor, ApiBuffer *out) {
    end_batch(cursor, out);
    cursor->owes_state = false;
    cursor->position.index = 0;
}

void event_cursor_write_notice(EventCursor *cursor, const char *type, EventMark mark, ApiBuffer *out,
                               const char *members, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(text, sizeof text, members, arguments);
    va_end(arguments);
    if (cursor->form == CURSOR_LIST) {
        api_buffer_printf(out, ",{\"type\":\"%s\"%s}", type, text);
        return;
    }
    end_batch(cursor, out);
    begin_message(out, type, cursor->position, cursor->owes_state && mark != MARK_END ? MARK_STATE : mark);
    api_buffer_printf(out, "{\"type\":\"%s\"%s}\n\n", type, text);
}

void event_cursor_write_gap(EventCursor *cursor, int32_t until_tick, ApiBuffer *out) {
    EventPosition from = cursor->position;
    char until[API_NUMBER_BYTES] = "null";
    if (until_tick >= 0) snprintf(until, sizeof until, "%d", until_tick);
    move_past(cursor, until_tick);
    event_cursor_write_notice(cursor, "gap", MARK_GAP, out, ",\"epoch\":%d,\"fromTick\":%d,\"toTick\":%s", from.epoch,
                              from.tick, until);
}
