/* Sets up a subscriber: it chooses the seat and receiver, joins the event buffer, finds the starting position from the
 * query or Last-Event-ID, and writes `hello`. */
#include "service/sse/subscribe.h"

#include "api/frames/frame.h"
#include "service/protocol/fields.h"
#include "service/sse/subscriber.h"

#include <stdio.h>
#include <string.h>

static const MusterField query_fields[] = {
    {FIELDS_OF(StreamQuery, filter, api_event_filter_schema)},
    {FIELD_TEXT(StreamQuery, receiver, "receiver", MUSTER_RECEIVER_NAME_SIZE - 1),
     .help = "Only events that pass this receiver's filter too."},
    {FIELD_BOOL(StreamQuery, batch, "batch"), .help = "One `tick` message for each tick that has events."},
    {FIELD_BOOL(StreamQuery, initial_state, "initialState"), .help = "Opens with a REFRESH for each active FX host."},
    {FIELD_INT(StreamQuery, frames, "frames", 0, 0, MUSTER_LAST_TICK),
     .help = "Adds a `frame` after each tick that is a multiple of this. Of the filters, it keeps to `area` alone."},
    {FIELD_INT(StreamQuery, frame_version, "frameVersion", API_FRAME_VERSION, API_FRAME_VERSION, API_SCENE_VERSION),
     .help = "2 gives key frames and deltas, which hold all that a renderer needs."},
    {FIELD_INT(StreamQuery, max_frame_agents, "maxFrameAgents", API_DEFAULT_MAX_FRAME_AGENTS, 0, MUSTER_HIGHEST_LIMIT),
     .help = "A frame of more agents than this is a density grid."},
    {FIELD_OPTIONAL_INT(StreamQuery, epoch, "epoch", 1, INT32_MAX),
     .help = "Of `fromTick`; by default the current one."},
    {FIELD_OPTIONAL_INT(StreamQuery, from_tick, "fromTick", 0, MUSTER_LAST_TICK),
     .help = "The first tick whose events are sent; by default the next."},
    {FIELD_OPTIONAL_INT(StreamQuery, to_tick, "toTick", 0, MUSTER_LAST_TICK),
     .help = "The stream ends after this tick."},
    {FIELD_TEXT(StreamQuery, last_event_id, "lastEventId", 64),
     .help = "Resumes after this event, for a client that cannot send the Last-Event-ID header. The header wins."},
};
const MusterSchema stream_query_schema = {SCHEMA_OF("StreamQuery", StreamQuery, query_fields)};

static void write_hello(Subscriber *subscriber, EpochRecord epoch) {
    event_cursor_write_notice(&subscriber->cursor, "hello", MARK_HELLO, &subscriber->piece,
                              ",\"world\":\"%s\",\"epoch\":%d,\"tick\":%d", live_world_id(subscriber->world),
                              epoch.epoch, epoch.last_tick);
}

static bool resume(Subscriber *subscriber, const char *id, EpochRecord current, Reply *reply) {
    EventCursor *cursor = &subscriber->cursor;
    EventMark mark;
    if (!event_id_parse(id, &cursor->position, &mark)) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "Last-Event-ID",
                          "is not an id that a stream gave; send the `id` of the last message, or none");
    }
    bool asks_for_more = subscriber->to_tick != INT32_MAX && subscriber->to_tick >= cursor->position.tick;
    if (mark == MARK_END && !asks_for_more) {
        reply->status = STATUS_NO_CONTENT;
        return false;
    }
    cursor->owes_state = mark == MARK_STATE;
    /* A batch's id is the start of the next tick, although the tick's frame comes in between and may not have been
     * received. */
    int32_t every = cursor->frames.every_ticks;
    cursor->owes_frame =
        mark == MARK_NONE && cursor->position.index == 0 && every > 0 && (cursor->position.tick - 1) % every == 0;
    EpochRecord epoch;
    bool is_known = event_buffer_find_epoch(live_world_event_buffer(subscriber->world), cursor->position.epoch, &epoch);
    write_hello(subscriber, is_known ? epoch : current);
    /* A position that this world never reached belongs to an earlier world of the same id. */
    bool waited_for_future = mark == MARK_HELLO || mark == MARK_STATE;
    bool is_foreign =
        is_known ? cursor->position.tick <= epoch.first_tick ||
                       (!waited_for_future && cursor->position.tick > epoch.last_tick + (cursor->position.index == 0))
                 : cursor->position.epoch > current.epoch;
    if (is_foreign) subscriber_resync(subscriber, current, &subscriber->piece);
    return true;
}

static bool begin(Subscriber *subscriber, const StreamQuery *query, EpochRecord current, Reply *reply) {
    EpochRecord epoch = current;
    bool is_past_epoch = query->epoch != MUSTER_UNSET && query->epoch != current.epoch;
    if (query->epoch > current.epoch) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "epoch", "is yet to come; the world is in epoch %d",
                          current.epoch);
    }
    if (is_past_epoch && !event_buffer_find_epoch(live_world_event_buffer(subscriber->world), query->epoch, &epoch)) {
        epoch = (EpochRecord){.epoch = query->epoch};
    }
    int32_t tick = query->from_tick == MUSTER_UNSET && !is_past_epoch ? epoch.last_tick + 1 : query->from_tick;
    subscriber->cursor.position =
        (EventPosition){epoch.epoch, tick > epoch.first_tick ? tick : epoch.first_tick + 1, 0};
    subscriber->cursor.owes_state =
        query->initial_state && api_event_filter_wants_type(&subscriber->filter, MUSTER_EVENT_FX);
    bool has_frames = query->frames > 0;
    subscriber->cursor.owes_frame = has_frames && query->from_tick != MUSTER_UNSET && tick <= epoch.first_tick;
    subscriber->owes_current_frame = has_frames && !subscriber->cursor.owes_frame;
    write_hello(subscriber, epoch);
    return true;
}

static bool want_frames(Subscriber *subscriber, Reply *reply) {
    FrameSettings *settings = &subscriber->cursor.frames;
    memcpy(settings->area, subscriber->filter.area, sizeof settings->area);
    return settings->every_ticks == 0 ||
           event_buffer_want_frames(live_world_event_buffer(subscriber->world), &subscriber->reader, settings) ||
           reply_fail(reply, STATUS_EXHAUSTED, "frames",
                      "this world makes %d different kinds already; close a stream, or use the frames, area and "
                      "maxFrameAgents of one",
                      MAX_FRAME_VIEWS);
}

/* A stream shows its caller's seat, or else its receiver's. A seat learns nothing of other seats' receivers. */
static bool take_view(Subscriber *subscriber, const Caller *caller, const char *receiver, Reply *reply) {
    bool is_found = receiver && receiver_matcher_load(&subscriber->matcher,
                                                      live_world_committed_metadata(subscriber->world), receiver);
    const char *receiver_seat = is_found && subscriber->matcher.settings.seat ? subscriber->matcher.settings.seat : "";
    char *seat = subscriber->reader.seat;
    snprintf(seat, MUSTER_SEAT_NAME_SIZE, "%s", caller->seat[0] ? caller->seat : receiver_seat);
    memcpy(subscriber->cursor.frames.seat, seat, MUSTER_SEAT_NAME_SIZE);
    subscriber->cursor.seat = seat;
    if (!receiver) return true;
    subscriber->cursor.matcher = &subscriber->matcher;
    if (strcmp(seat, receiver_seat) != 0)
        return reply_fail(reply, STATUS_PERMISSION_DENIED, "receiver", "is not a receiver of seat %s; leave it out",
                          seat);
    return is_found || receiver_refuse_name(subscriber->world, receiver, STATUS_NOT_FOUND, "receiver", reply);
}

bool subscribe(History *history, LiveWorld *world, StreamQuery *query, const Caller *caller, Exchange *exchange,
               Reply *reply) {
    if (query->to_tick != MUSTER_UNSET && query->from_tick > query->to_tick) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "toTick", "is before fromTick; give %d or more",
                          query->from_tick);
    }
    if (query->frame_version != API_FRAME_VERSION && query->frames == 0)
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "frames",
                          "is missing; with frameVersion, give frames=2 or so");
    Subscriber *subscriber = subscriber_create(history, world, exchange);
    if (!subscriber) return reply_no_memory(reply);
    subscriber->filter = query->filter;
    subscriber->to_tick = query->to_tick == MUSTER_UNSET ? INT32_MAX : query->to_tick;
    subscriber->cursor = (EventCursor){&subscriber->filter, .form = query->batch ? CURSOR_BATCHES : CURSOR_MESSAGES,
                                       .frames = {.every_ticks = query->frames,
                                                  .version = query->frame_version,
                                                  .max_agents = query->max_frame_agents}};
    snprintf(subscriber->token_id, sizeof subscriber->token_id, "%s", caller->token_id);
    muster_value_init(&api_event_filter_schema, &query->filter);
    api_event_filter_prepare(&subscriber->filter);

    const char *id = exchange_header(exchange, "Last-Event-ID");
    if (!id || !id[0]) id = query->last_event_id;
    bool has_view = take_view(subscriber, caller, query->receiver, reply);
    EpochRecord current = event_buffer_join(live_world_event_buffer(world), &subscriber->reader);
    bool ok = has_view && want_frames(subscriber, reply) &&
              (id ? resume(subscriber, id, current, reply) : begin(subscriber, query, current, reply));
    if (ok) exchange_stream(exchange, &subscriber->stream);
    if (!ok) subscriber->stream.close(&subscriber->stream);
    return ok;
}
