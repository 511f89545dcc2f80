/* Produces a stream's bytes on its connection's HTTP thread, whenever the client can take more. Work that would block
 * that thread runs elsewhere and leaves its output in `piece`: history on the history scheduler, and the current frame
 * as a job on the world. */
#include "service/sse/subscriber.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>

/* The frame view is left only here, since a job may still use it after the connection has closed. */
static void destroy(Subscriber *subscriber) {
    event_buffer_leave_frames(live_world_event_buffer(subscriber->world), &subscriber->reader);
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

static void begin_busy(Subscriber *subscriber) {
    subscriber->is_busy = true;
    subscriber->cursor_before_piece = subscriber->cursor;
}

static void end_busy(Subscriber *subscriber, HistoryResult result) {
    pthread_mutex_lock(&subscriber->lock);
    subscriber->is_busy = false;
    subscriber->piece_result = subscriber->piece.failed ? HISTORY_LACKS_MEMORY : result;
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
    History *history = subscriber->history;
    HistoryResult result = HISTORY_FAILED;
    if (is_open) {
        result = history_write(history, &subscriber->history_reader, subscriber->world, &subscriber->cursor,
                               subscriber->history_until_tick, &subscriber->piece);
    } else {
        history_unclaim(history, &subscriber->history_reader);
    }
    if (result == HISTORY_WAITS) {
        scheduler_post_at(history->worlds->history_scheduler, task,
                          clock_now_nanoseconds() + HISTORY_RETRY_NANOSECONDS);
    } else {
        end_busy(subscriber, result);
    }
}

/* No frame is written if the world has moved on, because it would be ahead of the stream's events. */
static JobProgress write_current_frame(Job *job, LiveWorld *world) {
    Subscriber *subscriber = CONTAINER_OF(job, Subscriber, frame_job);
    EventCursor *cursor = &subscriber->cursor;
    if (live_world_now(world).epoch == cursor->position.epoch &&
        live_world_now(world).tick == cursor->position.tick - 1) {
        event_cursor_write_present(cursor, subscriber->reader.view, live_world_state(world), live_world_now(world),
                                   &subscriber->piece);
    }
    return JOB_DONE;
}

static void finish_frame_job(Job *job) {
    reply_free(&job->reply);
    end_busy(CONTAINER_OF(job, Subscriber, frame_job), HISTORY_WRITTEN);
}

static StreamState request_current_frame(Subscriber *subscriber) {
    /* The job must not run inline, because this thread holds the subscriber's lock. */
    static const JobType type = {JOB_READS, .run = write_current_frame};
    subscriber->frame_job = (Job){.type = &type, .finish = finish_frame_job};
    subscriber->owes_current_frame = false;
    begin_busy(subscriber);
    live_world_post(subscriber->world, &subscriber->frame_job);
    return STREAM_WAITS;
}

static StreamState request_history(Subscriber *subscriber, int32_t until_tick) {
    subscriber->history_until_tick = until_tick < subscriber->to_tick ? until_tick : subscriber->to_tick;
    begin_busy(subscriber);
    history_claim(subscriber->history, &subscriber->history_reader, subscriber->world, &subscriber->cursor);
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
    cursor->delta_tick = 0;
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
    Blob *json =
        event_buffer_find_frame(live_world_event_buffer(subscriber->world), &subscriber->reader, cursor->position.epoch,
                                cursor->position.tick - 1, event_cursor_takes_delta(cursor));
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

/* Ends the stream with a reason, where `sent` is the cursor as of the last bytes that the client gets. The message is
 * not `end`, after which a client would never resume. Within a batch only a comment can say it, because a blank line
 * would deliver half of the batch. */
static StreamState interrupt(EventCursor sent, HistoryResult cause, ApiBuffer *out) {
    bool lacks_memory = cause == HISTORY_LACKS_MEMORY;
    const char *advice =
        lacks_memory
            ? "the server lacks the memory for these events; resume later, delete a world, or raise --max-memory-mib"
            : "the server could not make these events again; resume later, and see its log";
    out->charge.priority = API_PRIORITY_ESSENTIAL;
    if (sent.is_in_batch) {
        api_buffer_printf(out, "\n: %s\n", advice);
    } else {
        /* These are the marks with which a resumed stream owes the same frame as this one, or none. */
        event_cursor_write_notice(&sent, "interrupted", sent.owes_frame ? MARK_NONE : MARK_HELLO, out,
                                  ",\"tick\":%d,\"reason\":\"%s\",\"message\":\"%s\"", sent.position.tick - 1,
                                  lacks_memory ? "OUT_OF_MEMORY" : "UNAVAILABLE", advice);
    }
    return STREAM_ENDS;
}

static void keep_alive(const Subscriber *subscriber, const EventCursor *sent, ApiBuffer *out) {
    int64_t silence = clock_now_nanoseconds() - subscriber->last_write_nanoseconds;
    if (silence >= STREAM_HEARTBEAT_SECONDS * SECOND / 2 && !sent->is_in_batch)
        api_buffer_append_text(out, ": alive\n\n");
}

static StreamState send_piece(Subscriber *subscriber, ApiBuffer *out) {
    size_t size = out->size;
    if (subscriber->piece_result == HISTORY_WRITTEN) api_buffer_join(out, &subscriber->piece);
    if (subscriber->piece_result == HISTORY_WRITTEN && !out->failed) return STREAM_HAS_MORE;
    HistoryResult cause = out->failed ? HISTORY_LACKS_MEMORY : subscriber->piece_result;
    api_buffer_truncate(out, size);
    return interrupt(subscriber->cursor_before_piece, cause, out);
}

static StreamState advance_or_interrupt(Subscriber *subscriber, ApiBuffer *out, size_t room) {
    size_t size = out->size;
    EventCursor sent = subscriber->cursor;
    StreamState state = advance(subscriber, out, room);
    if (!out->failed) return state;
    api_buffer_truncate(out, size);
    return interrupt(sent, HISTORY_LACKS_MEMORY, out);
}

static StreamState fill(Subscriber *subscriber, ApiBuffer *out, size_t room) {
    StreamState state = send_piece(subscriber, out);
    if (state == STREAM_HAS_MORE) keep_alive(subscriber, &subscriber->cursor, out);
    /* A narrow filter may skip many ticks without output, and this thread has other connections to serve. */
    enum { MAX_TICKS_AT_ONCE = 64 };
    size_t enough = subscriber->stream.is_compressed ? STREAM_LEAST_SEGMENT_BYTES : room;
    for (int i = 0; i < MAX_TICKS_AT_ONCE && state == STREAM_HAS_MORE && out->size < enough; i++) {
        state = advance_or_interrupt(subscriber, out, room);
    }
    return state;
}

static StreamState produce(Stream *stream, ApiBuffer *out, size_t room) {
    Subscriber *subscriber = CONTAINER_OF(stream, Subscriber, stream);
    pthread_mutex_lock(&subscriber->lock);
    StreamState state = STREAM_WAITS;
    if (subscriber->is_busy) {
        keep_alive(subscriber, &subscriber->cursor_before_piece, out); /* A turn at history may be long in coming. */
    } else {
        state = fill(subscriber, out, room);
    }
    if (out->size > 0) subscriber->last_write_nanoseconds = clock_now_nanoseconds();
    pthread_mutex_unlock(&subscriber->lock);
    return state;
}

Subscriber *subscriber_create(History *history, LiveWorld *world, Exchange *exchange) {
    Subscriber *subscriber = malloc(sizeof *subscriber);
    if (!subscriber) return NULL;
    *subscriber = (Subscriber){
        .stream = {.produce = produce, .close = close_stream},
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
