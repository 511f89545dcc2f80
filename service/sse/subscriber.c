/* Produces a stream's bytes on its connection's HTTP thread, whenever the client can take more. Work that would block
 * that thread runs elsewhere and leaves its output in `piece`: history on the history scheduler, and the current frame
 * as a job on the world. */
#include "service/sse/subscriber.h"

#include "service/platform/time.h"
#include "service/protocol/fields.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>

static void destroy(Subscriber *subscriber) {
    muster_value_free(&api_event_filter_schema, &subscriber->filter);
    audience_free(&subscriber->audience);
    api_buffer_free(&subscriber->piece);
    live_world_release(subscriber->world);
    pthread_mutex_destroy(&subscriber->lock);
    free(subscriber);
    meter_add(METER_SUBSCRIBERS, -1);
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

/* No frame is written if the world has moved on, because it would be ahead of the stream's events. */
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
    /* The job must not run inline, because this thread holds the subscriber's lock. */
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

void subscriber_resync(Subscriber *subscriber, EpochRecord epoch, ApiBuffer *out) {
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
    cursor_write_tick(&subscriber->cursor, news.events, news.is_shared ? &tick->texts : NULL, out, room);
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
        subscriber_resync(subscriber, news.epoch, out);
        break;
    case FEED_NEW_EPOCH: subscriber_resync(subscriber, news.epoch, out); break;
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

/* Checks the stream's token and receiver after a change of metadata. Returns why the stream must end, or NULL. */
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
    /* The tick whose state is owed may have been published just now. */
    bool has_state_come =
        cursor->owes_state && (news.kind <= FEED_PAST || (news.kind == FEED_WAITING && news.until_tick >= wake_tick));
    /* A change of metadata wakes only the readers that were waiting by then, so the version is checked again. */
    bool has_roster_news = atomic_load(&subscriber->world->roster.version) != subscriber->roster_version;
    StreamState state = has_state_come || has_roster_news ? STREAM_HAS_MORE : take_news(subscriber, news, out, room);
    if (news.tick) feed_release_tick(feed, news.tick);
    return state;
}

static StreamState fill(Subscriber *subscriber, ApiBuffer *out, size_t room) {
    if (subscriber->piece.size > 0) api_buffer_append(out, subscriber->piece.bytes, subscriber->piece.size);
    api_buffer_free(&subscriber->piece);
    if (subscriber->has_failed) return STREAM_ENDS; /* No `end` message is sent, so the client resumes. */

    int64_t now = clock_now_nanoseconds();
    if (now - subscriber->last_write_nanoseconds >= STREAM_PULSE_SECONDS * SECOND / 2 &&
        !subscriber->cursor.is_in_batch) {
        api_buffer_append_text(out, ": alive\n\n");
    }
    /* A narrow filter may skip many ticks without output, and this thread has other connections to serve. */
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

Subscriber *subscriber_create(History *history, LiveWorld *world, Exchange *exchange) {
    Subscriber *subscriber = malloc(sizeof *subscriber);
    if (!subscriber) return NULL;
    *subscriber = (Subscriber){
        .stream = {produce, close_stream},
        .reader.wake = wake,
        .task.run = read_history,
        .history = history,
        .world = live_world_hold(world),
        .roster_version = -1,
        .last_write_nanoseconds = clock_now_nanoseconds(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .exchange = exchange,
    };
    meter_add(METER_SUBSCRIBERS, 1);
    return subscriber;
}
