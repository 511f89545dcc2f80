/* Produces a stream's bytes on its connection's HTTP thread, whenever the client can take more. Work that would block
 * that thread runs elsewhere and leaves its output in `piece`: history on the history scheduler, and the current frame
 * as a job on the world. */
#include "service/sse/subscriber.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>

static void destroy(Subscriber *subscriber) {
    muster_value_free(&api_event_filter_schema, &subscriber->filter);
    receiver_matcher_free(&subscriber->matcher);
    api_buffer_free(&subscriber->piece);
    live_world_release(subscriber->world);
    pthread_mutex_destroy(&subscriber->lock);
    free(subscriber);
    meter_add(METER_SUBSCRIBERS, -1);
}

static void close_stream(Stream *stream) {
    Subscriber *subscriber = CONTAINER_OF(stream, Subscriber, stream);
    event_buffer_leave(live_world_event_buffer(subscriber->world), &subscriber->reader);
    pthread_mutex_lock(&subscriber->lock);
    subscriber->exchange = NULL;
    bool is_busy = subscriber->is_busy;
    pthread_mutex_unlock(&subscriber->lock);
    if (!is_busy) destroy(subscriber);
}

static void wake(EventReader *reader) {
    exchange_wake(CONTAINER_OF(reader, Subscriber, reader)->exchange);
}

static void end_busy(Subscriber *subscriber, bool ok) {
    pthread_mutex_lock(&subscriber->lock);
    subscriber->is_busy = false;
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
    end_busy(subscriber, is_open && history_write(subscriber->history, subscriber->world, &subscriber->cursor,
                                                  subscriber->history_until_tick, &subscriber->piece));
}

/* No frame is written if the world has moved on, because it would be ahead of the stream's events. */
static JobProgress write_current_frame(Job *job, LiveWorld *world) {
    Subscriber *subscriber = CONTAINER_OF(job, Subscriber, frame_job);
    EventCursor *cursor = &subscriber->cursor;
    if (live_world_now(world).epoch == cursor->position.epoch &&
        live_world_now(world).tick == cursor->position.tick - 1) {
        event_cursor_write_frame(cursor, live_world_state(world), &subscriber->piece);
    }
    return JOB_DONE;
}

static void finish_frame_job(Job *job) {
    reply_free(&job->reply);
    end_busy(CONTAINER_OF(job, Subscriber, frame_job), true);
}

static StreamState request_current_frame(Subscriber *subscriber) {
    /* The job must not run inline, because this thread holds the subscriber's lock. */
    static const JobType type = {JOB_READS, .run = write_current_frame};
    subscriber->frame_job = (Job){.type = &type, .finish = finish_frame_job};
    subscriber->owes_current_frame = false;
    subscriber->is_busy = true;
    live_world_post(subscriber->world, &subscriber->frame_job);
    return STREAM_WAITS;
}

static StreamState request_history(Subscriber *subscriber, int32_t until_tick) {
    subscriber->history_until_tick = until_tick < subscriber->to_tick ? until_tick : subscriber->to_tick;
    subscriber->is_busy = true;
    scheduler_post(subscriber->history->worlds->history_scheduler, &subscriber->task);
    return STREAM_WAITS;
}

static StreamState end(Subscriber *subscriber, const char *reason, ApiBuffer *out) {
    int32_t tick = (int32_t)min_int64(subscriber->cursor.position.tick - 1, subscriber->to_tick);
    event_cursor_write_notice(&subscriber->cursor, "end", MARK_END, out, ",\"tick\":%d,\"reason\":\"%s\"", tick,
                              reason);
    return STREAM_ENDS;
}

void subscriber_resync(Subscriber *subscriber, EpochRecord epoch, ApiBuffer *out) {
    EventCursor *cursor = &subscriber->cursor;
    cursor->owes_frame = false;
    subscriber->owes_current_frame = cursor->frames.every_ticks > 0;
    event_cursor_end_state(cursor, out);
    cursor->position = (EventPosition){epoch.epoch, epoch.first_tick + 1, 0};
    event_cursor_write_notice(cursor, "resync", MARK_RESYNC, out, ",\"epoch\":%d,\"tick\":%d", epoch.epoch,
                              epoch.first_tick);
}

static void write_live_tick(Subscriber *subscriber, EventRead read_result, ApiBuffer *out, size_t room) {
    BufferedTick *tick = read_result.tick;
    if (tick->events->tick > subscriber->to_tick) {
        event_cursor_skip_past(&subscriber->cursor, subscriber->to_tick);
        return;
    }
    if (read_result.is_shared) pthread_mutex_lock(&tick->lock);
    event_cursor_write_tick(&subscriber->cursor, read_result.events, read_result.is_shared ? &tick->texts : NULL, out,
                            room);
    if (read_result.is_shared) pthread_mutex_unlock(&tick->lock);
}

static StreamState handle_read(Subscriber *subscriber, EventRead read_result, ApiBuffer *out, size_t room) {
    EventCursor *cursor = &subscriber->cursor;
    switch (read_result.kind) {
    case READ_TICK: write_live_tick(subscriber, read_result, out, room); break;
    case READ_QUIET:
        event_cursor_skip_past(cursor, read_result.until_tick < subscriber->to_tick ? read_result.until_tick
                                                                                    : subscriber->to_tick);
        break;
    case READ_NEEDS_HISTORY: return request_history(subscriber, read_result.until_tick);
    case READ_LOST_EPOCH:
        event_cursor_write_gap(cursor, -1, out);
        subscriber_resync(subscriber, read_result.epoch, out);
        break;
    case READ_NEW_EPOCH: subscriber_resync(subscriber, read_result.epoch, out); break;
    case READ_WAITING: return STREAM_WAITS;
    case READ_ENDED: return end(subscriber, "DELETED", out);
    }
    return STREAM_HAS_MORE;
}

static StreamState write_frame(Subscriber *subscriber, ApiBuffer *out) {
    EventCursor *cursor = &subscriber->cursor;
    Blob *json = event_buffer_find_frame(live_world_event_buffer(subscriber->world), &subscriber->reader,
                                         cursor->position.epoch, cursor->position.tick - 1);
    if (!json) return request_history(subscriber, cursor->position.tick - 1);
    event_cursor_copy_frame(cursor, json, out);
    blob_release(json);
    return STREAM_HAS_MORE;
}

/* Checks the stream's token and receiver after a change of metadata. Returns why the stream must end, or NULL. */
static const char *check_metadata(Subscriber *subscriber) {
    WorldMetadata *metadata = live_world_committed_metadata(subscriber->world);
    int version = atomic_load(&metadata->version);
    if (version == subscriber->metadata_version) return NULL;
    subscriber->metadata_version = version;
    if (subscriber->token_id[0] && !metadata_has(metadata, METADATA_TOKEN, subscriber->token_id))
        return "TOKEN_DELETED";
    ReceiverMatcher *matcher = subscriber->cursor.matcher;
    return !matcher || receiver_matcher_load(matcher, metadata, matcher->settings.name) ? NULL : "RECEIVER_DELETED";
}

static StreamState advance(Subscriber *subscriber, ApiBuffer *out, size_t room) {
    const EventCursor *cursor = &subscriber->cursor;
    EventBuffer *event_buffer = live_world_event_buffer(subscriber->world);
    EventPosition position = cursor->position;
    EpochRecord epoch;
    const char *reason = check_metadata(subscriber);
    if (reason) return end(subscriber, reason, out);
    if (cursor->owes_frame) return write_frame(subscriber, out);
    if (subscriber->owes_current_frame) return request_current_frame(subscriber);
    if (cursor->owes_state && event_buffer_find_epoch(event_buffer, position.epoch, &epoch) &&
        epoch.last_tick >= position.tick - 1) {
        return request_history(subscriber, epoch.last_tick);
    }
    if (position.tick > subscriber->to_tick) return end(subscriber, "TO_TICK", out);
    int32_t wake_tick = cursor->owes_state
                            ? position.tick - 1
                            : (int32_t)min_int64(subscriber->to_tick, event_cursor_next_frame_tick(cursor));
    EventRead read_result =
        event_buffer_read(event_buffer, &subscriber->reader, position.epoch, position.tick, wake_tick);
    /* The tick whose state is owed may have been published just now. */
    bool has_state_come =
        cursor->owes_state && (read_result.kind <= READ_NEEDS_HISTORY ||
                               (read_result.kind == READ_WAITING && read_result.until_tick >= wake_tick));
    /* A change of metadata wakes only the readers that were waiting by then, so the version is checked again. */
    bool has_metadata_changed =
        atomic_load(&live_world_committed_metadata(subscriber->world)->version) != subscriber->metadata_version;
    StreamState state =
        has_state_come || has_metadata_changed ? STREAM_HAS_MORE : handle_read(subscriber, read_result, out, room);
    if (read_result.tick) event_buffer_release_tick(event_buffer, read_result.tick);
    return state;
}

static StreamState fill(Subscriber *subscriber, ApiBuffer *out, size_t room) {
    if (subscriber->piece.size > 0) api_buffer_append(out, subscriber->piece.bytes, subscriber->piece.size);
    api_buffer_free(&subscriber->piece);
    if (subscriber->has_failed) return STREAM_ENDS; /* No `end` message is sent, so the client resumes. */

    int64_t now = clock_now_nanoseconds();
    if (now - subscriber->last_write_nanoseconds >= STREAM_HEARTBEAT_SECONDS * SECOND / 2 &&
        !subscriber->cursor.is_in_batch) {
        api_buffer_append_text(out, ": alive\n\n");
    }
    /* A narrow filter may skip many ticks without output, and this thread has other connections to serve. */
    enum { MAX_TICKS_AT_ONCE = 64 };
    StreamState state = STREAM_HAS_MORE;
    for (int i = 0; i < MAX_TICKS_AT_ONCE && state == STREAM_HAS_MORE && out->size < room; i++) {
        state = advance(subscriber, out, room);
    }
    if (out->size > 0) subscriber->last_write_nanoseconds = now;
    return state;
}

static StreamState produce(Stream *stream, ApiBuffer *out, size_t room) {
    Subscriber *subscriber = CONTAINER_OF(stream, Subscriber, stream);
    pthread_mutex_lock(&subscriber->lock);
    StreamState state = subscriber->is_busy ? STREAM_WAITS : fill(subscriber, out, room);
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
        .metadata_version = -1,
        .last_write_nanoseconds = clock_now_nanoseconds(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .exchange = exchange,
    };
    meter_add(METER_SUBSCRIBERS, 1);
    return subscriber;
}
