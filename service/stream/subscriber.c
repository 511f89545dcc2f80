#include "service/stream/subscriber.h"

#include "api/frame.h"
#include "service/base/fields.h"
#include "service/base/time.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const MusterField query_fields[] = {
    {FIELDS_OF(StreamQuery, filter, api_event_filter_schema)},
    {FIELD_TEXT(StreamQuery, receiver, "receiver", MUSTER_RECEIVER_NAME_SIZE - 1),
     .help = "Only events that pass this receiver's filter too."},
    {FIELD_BOOL(StreamQuery, batch, "batch"), .help = "One `tick` message for each tick that has events."},
    {FIELD_BOOL(StreamQuery, initial_state, "initialState"), .help = "Opens with a REFRESH for each active FX host."},
    {FIELD_INT(StreamQuery, frames, "frames", 0, 0, MUSTER_LAST_TICK),
     .help = "Adds a `frame` after each tick that is a multiple of this. Of the filters, it keeps to `area` alone."},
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

typedef struct {
    Stream stream;
    FeedReader reader;
    Task task;
    Job glance;
    History *history;
    LiveWorld *world;
    ApiEventFilter filter;
    Audience audience;
    char token_id[ENTRY_NAME_SIZE];
    int roster_version;
    int32_t to_tick;
    int64_t last_write_nanoseconds;

    /* While `is_away`, the cursor and the piece belong to `task` or to `glance`. */
    pthread_mutex_t lock;
    Exchange *exchange; /* NULL once it has closed. */
    bool is_away, has_failed;
    bool owes_present; /* A frame of the world as it stands, which a paused world would otherwise never give. */
    Cursor cursor;
    ApiBuffer piece;
    int32_t history_until_tick;
} Subscriber;

static void destroy(Subscriber *subscriber) {
    muster_value_free(&api_event_filter_schema, &subscriber->filter);
    audience_free(&subscriber->audience);
    api_buffer_free(&subscriber->piece);
    live_world_release(subscriber->world);
    pthread_mutex_destroy(&subscriber->lock);
    free(subscriber);
}

static void close_stream(Stream *stream) {
    Subscriber *subscriber = CONTAINER_OF(stream, Subscriber, stream);
    feed_leave(subscriber->world->feed, &subscriber->reader);
    pthread_mutex_lock(&subscriber->lock);
    subscriber->exchange = NULL;
    bool is_away = subscriber->is_away;
    pthread_mutex_unlock(&subscriber->lock);
    if (!is_away) destroy(subscriber);
}

static void wake(FeedReader *reader) {
    exchange_wake(CONTAINER_OF(reader, Subscriber, reader)->exchange);
}

static void come_back(Subscriber *subscriber, bool ok) {
    pthread_mutex_lock(&subscriber->lock);
    subscriber->is_away = false;
    subscriber->has_failed = !ok || subscriber->piece.failed;
    bool is_open = subscriber->exchange;
    if (is_open) exchange_wake(subscriber->exchange);
    pthread_mutex_unlock(&subscriber->lock);
    if (!is_open) destroy(subscriber);
}

static void read_history(Task *task) {
    Subscriber *subscriber = CONTAINER_OF(task, Subscriber, task);
    pthread_mutex_lock(&subscriber->lock);
    bool is_open = subscriber->exchange;
    pthread_mutex_unlock(&subscriber->lock);
    come_back(subscriber, is_open && history_write(subscriber->history, subscriber->world, &subscriber->cursor,
                                                   subscriber->history_until_tick, &subscriber->piece));
}

/* A world that has moved on gives none: the frame would be ahead of the events. */
static JobProgress write_present(Job *job, LiveWorld *world) {
    Subscriber *subscriber = CONTAINER_OF(job, Subscriber, glance);
    Cursor *cursor = &subscriber->cursor;
    if (world->now.epoch == cursor->place.epoch && world->now.tick == cursor->place.tick - 1) {
        cursor_write_frame(cursor, world->state, &subscriber->piece);
    }
    return JOB_DONE;
}

static void finish_glance(Job *job) {
    reply_free(&job->reply);
    come_back(CONTAINER_OF(job, Subscriber, glance), true);
}

static StreamState go_to_world(Subscriber *subscriber) {
    /* Not light: it would then run on this thread, which holds the subscriber's lock. */
    static const JobType type = {JOB_READS, .run = write_present};
    subscriber->glance = (Job){.type = &type, .finish = finish_glance};
    subscriber->owes_present = false;
    subscriber->is_away = true;
    live_world_post(subscriber->world, &subscriber->glance);
    return STREAM_WAITS;
}

static StreamState go_to_history(Subscriber *subscriber, int32_t until_tick) {
    subscriber->history_until_tick = until_tick < subscriber->to_tick ? until_tick : subscriber->to_tick;
    subscriber->is_away = true;
    scheduler_post(subscriber->world->worlds->history_scheduler, &subscriber->task);
    return STREAM_WAITS;
}

static StreamState end(Subscriber *subscriber, const char *reason, ApiBuffer *out) {
    int32_t tick = (int32_t)sooner(subscriber->cursor.place.tick - 1, subscriber->to_tick);
    cursor_write_notice(&subscriber->cursor, "end", MARK_END, out, ",\"tick\":%d,\"reason\":\"%s\"", tick, reason);
    return STREAM_ENDS;
}

static void resync(Subscriber *subscriber, EpochRecord epoch, ApiBuffer *out) {
    Cursor *cursor = &subscriber->cursor;
    cursor->owes_frame = false;
    subscriber->owes_present = cursor->frames.every_ticks > 0;
    cursor_end_state(cursor, out);
    cursor->place = (EventPlace){epoch.epoch, epoch.first_tick + 1, 0};
    cursor_write_notice(cursor, "resync", MARK_RESYNC, out, ",\"epoch\":%d,\"tick\":%d", epoch.epoch, epoch.first_tick);
}

static void write_live_tick(Subscriber *subscriber, FeedNews news, ApiBuffer *out, size_t room) {
    FeedTick *tick = news.tick;
    if (tick->events->tick > subscriber->to_tick) {
        cursor_skip_past(&subscriber->cursor, subscriber->to_tick);
        return;
    }
    if (news.is_shared) pthread_mutex_lock(&tick->lock);
    cursor_write_tick(&subscriber->cursor, tick->events, news.is_shared ? &tick->texts : NULL, out, room);
    if (news.is_shared) pthread_mutex_unlock(&tick->lock);
}

static StreamState take_news(Subscriber *subscriber, FeedNews news, ApiBuffer *out, size_t room) {
    Cursor *cursor = &subscriber->cursor;
    switch (news.kind) {
    case FEED_TICK: write_live_tick(subscriber, news, out, room); break;
    case FEED_QUIET:
        cursor_skip_past(cursor, news.until_tick < subscriber->to_tick ? news.until_tick : subscriber->to_tick);
        break;
    case FEED_PAST: return go_to_history(subscriber, news.until_tick);
    case FEED_LOST_EPOCH:
        cursor_write_gap(cursor, -1, out);
        resync(subscriber, news.epoch, out);
        break;
    case FEED_NEW_EPOCH: resync(subscriber, news.epoch, out); break;
    case FEED_WAITING: return STREAM_WAITS;
    case FEED_ENDED: return end(subscriber, "DELETED", out);
    }
    return STREAM_HAS_MORE;
}

static StreamState write_frame(Subscriber *subscriber, ApiBuffer *out) {
    Cursor *cursor = &subscriber->cursor;
    Blob *json =
        feed_find_frame(subscriber->world->feed, &subscriber->reader, cursor->place.epoch, cursor->place.tick - 1);
    if (!json) return go_to_history(subscriber, cursor->place.tick - 1);
    cursor_copy_frame(cursor, json, out);
    blob_release(json);
    return STREAM_HAS_MORE;
}

/* Why the stream must end, or NULL. */
static const char *consult_roster(Subscriber *subscriber) {
    Roster *roster = &subscriber->world->roster;
    int version = atomic_load(&roster->version);
    if (version == subscriber->roster_version) return NULL;
    subscriber->roster_version = version;
    if (subscriber->token_id[0] && !roster_has(roster, ENTRY_TOKEN, subscriber->token_id)) return "TOKEN_DELETED";
    Audience *audience = subscriber->cursor.audience;
    return !audience || audience_load(audience, roster, audience->settings.name) ? NULL : "RECEIVER_DELETED";
}

static StreamState advance(Subscriber *subscriber, ApiBuffer *out, size_t room) {
    const Cursor *cursor = &subscriber->cursor;
    Feed *feed = subscriber->world->feed;
    EventPlace place = cursor->place;
    EpochRecord epoch;
    const char *reason = consult_roster(subscriber);
    if (reason) return end(subscriber, reason, out);
    if (cursor->owes_frame) return write_frame(subscriber, out);
    if (subscriber->owes_present) return go_to_world(subscriber);
    if (cursor->owes_state && feed_find_epoch(feed, place.epoch, &epoch) && epoch.last_tick >= place.tick - 1) {
        return go_to_history(subscriber, epoch.last_tick);
    }
    if (place.tick > subscriber->to_tick) return end(subscriber, "TO_TICK", out);
    int32_t wake_tick =
        cursor->owes_state ? place.tick - 1 : (int32_t)sooner(subscriber->to_tick, cursor_next_frame_tick(cursor));
    FeedNews news = feed_next(feed, &subscriber->reader, place.epoch, place.tick, wake_tick);
    /* The tick whose state is owed may have come just now. */
    bool has_state_come =
        cursor->owes_state && (news.kind <= FEED_PAST || (news.kind == FEED_WAITING && news.until_tick >= wake_tick));
    /* A change to the roster wakes only those who were waiting by then. */
    bool has_roster_news = atomic_load(&subscriber->world->roster.version) != subscriber->roster_version;
    StreamState state = has_state_come || has_roster_news ? STREAM_HAS_MORE : take_news(subscriber, news, out, room);
    if (news.tick) feed_release_tick(feed, news.tick);
    return state;
}

static StreamState fill(Subscriber *subscriber, ApiBuffer *out, size_t room) {
    if (subscriber->piece.size > 0) api_buffer_append(out, subscriber->piece.bytes, subscriber->piece.size);
    api_buffer_free(&subscriber->piece);
    if (subscriber->has_failed) return STREAM_ENDS; /* With no `end`, so the client resumes. */

    int64_t now = clock_now_nanoseconds();
    if (now - subscriber->last_write_nanoseconds >= STREAM_PULSE_SECONDS * SECOND / 2 &&
        !subscriber->cursor.is_in_batch) {
        api_buffer_append_text(out, ": alive\n\n");
    }
    /* A narrow filter may pass over many ticks, and the thread has other connections. */
    enum { MOST_TICKS_AT_ONCE = 64 };
    StreamState state = STREAM_HAS_MORE;
    for (int i = 0; i < MOST_TICKS_AT_ONCE && state == STREAM_HAS_MORE && out->size < room; i++) {
        state = advance(subscriber, out, room);
    }
    if (out->size > 0) subscriber->last_write_nanoseconds = now;
    return state;
}

static StreamState produce(Stream *stream, ApiBuffer *out, size_t room) {
    Subscriber *subscriber = CONTAINER_OF(stream, Subscriber, stream);
    pthread_mutex_lock(&subscriber->lock);
    StreamState state = subscriber->is_away ? STREAM_WAITS : fill(subscriber, out, room);
    pthread_mutex_unlock(&subscriber->lock);
    return state;
}

static void greet(Subscriber *subscriber, EpochRecord epoch) {
    cursor_write_notice(&subscriber->cursor, "hello", MARK_HELLO, &subscriber->piece,
                        ",\"world\":\"%s\",\"epoch\":%d,\"tick\":%d", subscriber->world->id, epoch.epoch,
                        epoch.last_tick);
}

static bool resume(Subscriber *subscriber, const char *id, EpochRecord current, Reply *reply) {
    Cursor *cursor = &subscriber->cursor;
    EventMark mark;
    if (!event_id_parse(id, &cursor->place, &mark)) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "Last-Event-ID",
                          "is not an id that a stream gave; send the `id` of the last message, or none");
    }
    bool asks_for_more = subscriber->to_tick != INT32_MAX && subscriber->to_tick >= cursor->place.tick;
    if (mark == MARK_END && !asks_for_more) {
        reply->status = STATUS_NO_CONTENT;
        return false;
    }
    cursor->owes_state = mark == MARK_STATE;
    /* A batch's id is the start of the next tick, although its frame comes in between. */
    int32_t every = cursor->frames.every_ticks;
    cursor->owes_frame =
        mark == MARK_NONE && cursor->place.index == 0 && every > 0 && (cursor->place.tick - 1) % every == 0;
    EpochRecord epoch;
    bool is_known = feed_find_epoch(subscriber->world->feed, cursor->place.epoch, &epoch);
    greet(subscriber, is_known ? epoch : current);
    /* A place that this world never came to is one of an earlier world of the same id. */
    bool waited_for_future = mark == MARK_HELLO || mark == MARK_STATE;
    bool is_foreign =
        is_known ? cursor->place.tick <= epoch.first_tick ||
                       (!waited_for_future && cursor->place.tick > epoch.last_tick + (cursor->place.index == 0))
                 : cursor->place.epoch > current.epoch;
    if (is_foreign) resync(subscriber, current, &subscriber->piece);
    return true;
}

static bool begin(Subscriber *subscriber, const StreamQuery *query, EpochRecord current, Reply *reply) {
    EpochRecord epoch = current;
    bool is_past_epoch = query->epoch != MUSTER_UNSET && query->epoch != current.epoch;
    if (query->epoch > current.epoch) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "epoch", "is yet to come; the world is in epoch %d",
                          current.epoch);
    }
    if (is_past_epoch && !feed_find_epoch(subscriber->world->feed, query->epoch, &epoch)) {
        epoch = (EpochRecord){.epoch = query->epoch};
    }
    int32_t tick = query->from_tick == MUSTER_UNSET && !is_past_epoch ? epoch.last_tick + 1 : query->from_tick;
    subscriber->cursor.place = (EventPlace){epoch.epoch, tick > epoch.first_tick ? tick : epoch.first_tick + 1, 0};
    subscriber->cursor.owes_state =
        query->initial_state && api_event_filter_wants_type(&subscriber->filter, MUSTER_EVENT_FX);
    bool has_frames = query->frames > 0;
    subscriber->cursor.owes_frame = has_frames && query->from_tick != MUSTER_UNSET && tick <= epoch.first_tick;
    subscriber->owes_present = has_frames && !subscriber->cursor.owes_frame;
    greet(subscriber, epoch);
    return true;
}

static bool want_frames(Subscriber *subscriber, Reply *reply) {
    FrameSettings *settings = &subscriber->cursor.frames;
    memcpy(settings->area, subscriber->filter.area, sizeof settings->area);
    return settings->every_ticks == 0 || feed_want_frames(subscriber->world->feed, &subscriber->reader, settings) ||
           reply_fail(reply, STATUS_EXHAUSTED, "frames",
                      "this world makes %d different kinds already; close a stream, or use the frames, area and "
                      "maxFrameAgents of one",
                      MOST_FRAME_VIEWS);
}

static bool join_audience(Subscriber *subscriber, const char *receiver, Reply *reply) {
    if (!receiver) return true;
    subscriber->cursor.audience = &subscriber->audience;
    return audience_load(&subscriber->audience, &subscriber->world->roster, receiver) ||
           receiver_refuse_name(subscriber->world, receiver, STATUS_NOT_FOUND, "receiver", reply);
}

bool subscriber_start(History *history, LiveWorld *world, StreamQuery *query, const char *token_id, Exchange *exchange,
                      Reply *reply) {
    if (query->to_tick != MUSTER_UNSET && query->from_tick > query->to_tick) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "toTick", "is before fromTick; give %d or more",
                          query->from_tick);
    }
    Subscriber *subscriber = malloc(sizeof *subscriber);
    if (!subscriber) return reply_no_memory(reply);
    *subscriber = (Subscriber){
        .stream = {produce, close_stream},
        .reader.wake = wake,
        .task.run = read_history,
        .history = history,
        .world = live_world_hold(world),
        .filter = query->filter,
        .roster_version = -1,
        .to_tick = query->to_tick == MUSTER_UNSET ? INT32_MAX : query->to_tick,
        .last_write_nanoseconds = clock_now_nanoseconds(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .exchange = exchange,
        .cursor = {.filter = &subscriber->filter,
                   .form = query->batch ? CURSOR_BATCHES : CURSOR_MESSAGES,
                   .frames = {query->frames, query->max_frame_agents}},
    };
    snprintf(subscriber->token_id, sizeof subscriber->token_id, "%s", token_id);
    muster_value_init(&api_event_filter_schema, &query->filter);
    api_event_filter_prepare(&subscriber->filter);

    const char *id = exchange_header(exchange, "Last-Event-ID");
    if (!id || !id[0]) id = query->last_event_id;
    EpochRecord current = feed_join(world->feed, &subscriber->reader);
    bool ok = join_audience(subscriber, query->receiver, reply) && want_frames(subscriber, reply) &&
              (id ? resume(subscriber, id, current, reply) : begin(subscriber, query, current, reply));
    if (ok) exchange_stream(exchange, &subscriber->stream);
    if (!ok) close_stream(&subscriber->stream);
    return ok;
}
