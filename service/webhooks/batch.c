/* Fills a webhook's batch tick by tick, until it is full, the epoch ends or it has caught up with the world. */
#include "service/webhooks/batch.h"

#include "service/platform/clock.h"

#include <stdio.h>

bool webhook_batch_open(WebhookBatch *batch, LiveWorld *world, const char *receiver,
                        void (*wake)(EventReader *reader)) {
    *batch = (WebhookBatch){.world = world, .reader.wake = wake};
    Bookmark bookmark;
    if (!receiver_matcher_load(&batch->matcher, live_world_committed_metadata(world), receiver) ||
        !batch->matcher.settings.webhook.url ||
        !bookmark_find(live_world_committed_metadata(world), receiver, &bookmark)) {
        receiver_matcher_free(&batch->matcher);
        return false;
    }
    const char *seat = batch->matcher.settings.seat;
    snprintf(batch->reader.seat, sizeof batch->reader.seat, "%s", seat ? seat : "");
    muster_value_init(&api_event_filter_schema, &batch->everything);
    webhook_batch_restart(batch, bookmark);
    event_buffer_join(live_world_event_buffer(live_world_hold(world)), &batch->reader);
    return true;
}

void webhook_batch_close(WebhookBatch *batch) {
    event_buffer_leave(live_world_event_buffer(batch->world), &batch->reader);
    receiver_matcher_free(&batch->matcher);
    api_buffer_free(&batch->events);
    live_world_release(batch->world);
}

void webhook_batch_restart(WebhookBatch *batch, Bookmark bookmark) {
    api_buffer_free(&batch->events);
    batch->bookmark = bookmark;
    batch->cursor = (EventCursor){&batch->everything, &batch->matcher, CURSOR_LIST, batch->reader.seat,
                                  .position = bookmark.position};
}

static void take_tick(WebhookBatch *batch, EventRead read_result, int32_t last_tick) {
    BufferedTick *tick = read_result.tick;
    if (tick->events->tick > last_tick) {
        event_cursor_skip_past(&batch->cursor, last_tick);
    } else if (read_result.events != tick->events) {
        event_cursor_write_tick(&batch->cursor, read_result.events, NULL, &batch->events, HISTORY_PIECE_BYTES);
    } else {
        pthread_mutex_lock(&tick->lock);
        event_cursor_write_tick(&batch->cursor, tick->events, &tick->texts, &batch->events, HISTORY_PIECE_BYTES);
        pthread_mutex_unlock(&tick->lock);
    }
    event_buffer_release_tick(live_world_event_buffer(batch->world), tick);
}

/* A batch holds the events of only one epoch. */
static WebhookBatchState change_epoch(WebhookBatch *batch, EventRead read_result) {
    if (read_result.epoch.epoch < batch->cursor.position.epoch) return BATCH_IS_EARLY;
    if (batch->events.size > 0) return BATCH_IS_READY;
    if (read_result.kind == READ_LOST_EPOCH) event_cursor_write_gap(&batch->cursor, -1, &batch->events);
    batch->cursor.position = (EventPosition){read_result.epoch.epoch, read_result.epoch.first_tick + 1, 0};
    return read_result.kind == READ_LOST_EPOCH ? BATCH_IS_READY : BATCH_GOES_ON;
}

/* Ticks that had nothing for this receiver count as delivered. */
static void move_bookmark(Bookmark *bookmark, EventPosition position) {
    if (position.epoch != bookmark->position.epoch || position.tick > bookmark->pending_tick)
        bookmark->pending_tick = 0;
    bookmark->position = position;
}

static WebhookBatchState advance(WebhookBatch *batch) {
    EventPosition position = batch->cursor.position;
    if (batch->events.size == 0 && !batch->events.failed) move_bookmark(&batch->bookmark, position);
    int32_t last_tick = batch->bookmark.pending_tick > 0 ? batch->bookmark.pending_tick : INT32_MAX;
    if (batch->events.failed || batch->events.size >= HISTORY_PIECE_BYTES || position.tick > last_tick)
        return BATCH_IS_READY;
    EventRead read_result = event_buffer_read(live_world_event_buffer(batch->world), &batch->reader, position.epoch,
                                              position.tick, position.tick);
    switch (read_result.kind) {
    case READ_TICK: take_tick(batch, read_result, last_tick); break;
    case READ_QUIET:
        event_cursor_skip_past(&batch->cursor, (int32_t)min_int64(read_result.until_tick, last_tick));
        break;
    case READ_NEEDS_HISTORY:
        batch->history_until_tick = (int32_t)min_int64(read_result.until_tick, last_tick);
        return BATCH_NEEDS_HISTORY;
    case READ_NEW_EPOCH:
    case READ_LOST_EPOCH: return change_epoch(batch, read_result);
    case READ_WAITING: return batch->events.size > 0 ? BATCH_IS_READY : BATCH_WAITS;
    case READ_ENDED: return BATCH_HAS_NO_WORLD;
    }
    return BATCH_GOES_ON;
}

WebhookBatchState webhook_batch_fill(WebhookBatch *batch) {
    enum { MAX_TICKS_AT_ONCE = 64 };
    WebhookBatchState state = BATCH_GOES_ON;
    for (int i = 0; i < MAX_TICKS_AT_ONCE && state == BATCH_GOES_ON; i++) state = advance(batch);
    if (state != BATCH_IS_READY) return state;
    EventPosition start = batch->bookmark.position, end = batch->cursor.position;
    batch->bookmark.pending_tick = end.epoch == start.epoch ? end.tick - (end.index == 0) : start.tick;
    return state;
}

HistoryResult webhook_batch_fill_from_history(WebhookBatch *batch, History *history) {
    return history_write(history, &batch->history_reader, batch->world, &batch->cursor, batch->history_until_tick,
                         &batch->events);
}

void webhook_batch_write(const WebhookBatch *batch, ApiBuffer *body) {
    if (batch->events.failed) {
        body->failed = true;
        return;
    }
    api_buffer_printf(body, "{\"world\":\"%s\",\"epoch\":%d,\"events\":[", live_world_id(batch->world),
                      batch->bookmark.position.epoch);
    api_buffer_append(body, batch->events.bytes + 1, batch->events.size - 1);
    api_buffer_append_text(body, "]}");
}
