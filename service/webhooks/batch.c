/* Fills a webhook's batch tick by tick, until it is full, the epoch ends or it has caught up with the world. */
#include "service/webhooks/batch.h"

#include "service/platform/time.h"

#include <stdio.h>

bool batch_open(Batch *batch, LiveWorld *world, const char *receiver, void (*wake)(FeedReader *reader)) {
    *batch = (Batch){.world = world, .reader.wake = wake};
    Bookmark bookmark;
    if (!audience_load(&batch->audience, &world->roster, receiver) || !batch->audience.settings.webhook.url ||
        !bookmark_find(&world->roster, receiver, &bookmark)) {
        audience_free(&batch->audience);
        return false;
    }
    const char *seat = batch->audience.settings.seat;
    snprintf(batch->reader.seat, sizeof batch->reader.seat, "%s", seat ? seat : "");
    muster_value_init(&api_event_filter_schema, &batch->everything);
    batch_restart(batch, bookmark);
    feed_join(live_world_hold(world)->feed, &batch->reader);
    return true;
}

void batch_close(Batch *batch) {
    feed_leave(batch->world->feed, &batch->reader);
    audience_free(&batch->audience);
    api_buffer_free(&batch->events);
    live_world_release(batch->world);
}

void batch_restart(Batch *batch, Bookmark bookmark) {
    api_buffer_free(&batch->events);
    batch->bookmark = bookmark;
    batch->cursor =
        (Cursor){&batch->everything, &batch->audience, CURSOR_LIST, batch->reader.seat, .place = bookmark.place};
}

static void take_tick(Batch *batch, FeedNews news, int32_t last_tick) {
    FeedTick *tick = news.tick;
    if (tick->events->tick > last_tick) {
        cursor_skip_past(&batch->cursor, last_tick);
    } else if (news.events != tick->events) {
        cursor_write_tick(&batch->cursor, news.events, NULL, &batch->events, HISTORY_PIECE_BYTES);
    } else {
        pthread_mutex_lock(&tick->lock);
        cursor_write_tick(&batch->cursor, tick->events, &tick->texts, &batch->events, HISTORY_PIECE_BYTES);
        pthread_mutex_unlock(&tick->lock);
    }
    feed_release_tick(batch->world->feed, tick);
}

/* A batch holds the events of only one epoch. */
static BatchState change_epoch(Batch *batch, FeedNews news) {
    if (news.epoch.epoch < batch->cursor.place.epoch) return BATCH_IS_EARLY;
    if (batch->events.size > 0) return BATCH_IS_READY;
    if (news.kind == FEED_LOST_EPOCH) cursor_write_gap(&batch->cursor, -1, &batch->events);
    batch->cursor.place = (EventPlace){news.epoch.epoch, news.epoch.first_tick + 1, 0};
    return news.kind == FEED_LOST_EPOCH ? BATCH_IS_READY : BATCH_GOES_ON;
}

/* Ticks that had nothing for this receiver count as delivered. */
static void move_bookmark(Bookmark *bookmark, EventPlace place) {
    if (place.epoch != bookmark->place.epoch || place.tick > bookmark->pending_tick) bookmark->pending_tick = 0;
    bookmark->place = place;
}

static BatchState advance(Batch *batch) {
    EventPlace place = batch->cursor.place;
    if (batch->events.size == 0 && !batch->events.failed) move_bookmark(&batch->bookmark, place);
    int32_t last_tick = batch->bookmark.pending_tick > 0 ? batch->bookmark.pending_tick : INT32_MAX;
    if (batch->events.failed || batch->events.size >= HISTORY_PIECE_BYTES || place.tick > last_tick)
        return BATCH_IS_READY;
    FeedNews news = feed_next(batch->world->feed, &batch->reader, place.epoch, place.tick, place.tick);
    switch (news.kind) {
    case FEED_TICK: take_tick(batch, news, last_tick); break;
    case FEED_QUIET: cursor_skip_past(&batch->cursor, (int32_t)sooner(news.until_tick, last_tick)); break;
    case FEED_PAST: batch->history_until_tick = (int32_t)sooner(news.until_tick, last_tick); return BATCH_NEEDS_HISTORY;
    case FEED_NEW_EPOCH:
    case FEED_LOST_EPOCH: return change_epoch(batch, news);
    case FEED_WAITING: return batch->events.size > 0 ? BATCH_IS_READY : BATCH_WAITS;
    case FEED_ENDED: return BATCH_HAS_NO_WORLD;
    }
    return BATCH_GOES_ON;
}

BatchState batch_fill(Batch *batch) {
    enum { MOST_TICKS_AT_ONCE = 64 };
    BatchState state = BATCH_GOES_ON;
    for (int i = 0; i < MOST_TICKS_AT_ONCE && state == BATCH_GOES_ON; i++) state = advance(batch);
    if (state != BATCH_IS_READY) return state;
    EventPlace start = batch->bookmark.place, end = batch->cursor.place;
    batch->bookmark.pending_tick = end.epoch == start.epoch ? end.tick - (end.index == 0) : start.tick;
    return state;
}

bool batch_fill_from_history(Batch *batch, History *history) {
    return history_write(history, batch->world, &batch->cursor, batch->history_until_tick, &batch->events);
}

void batch_write(const Batch *batch, ApiBuffer *body) {
    if (batch->events.failed) {
        body->failed = true;
        return;
    }
    api_buffer_printf(body, "{\"world\":\"%s\",\"epoch\":%d,\"events\":[", batch->world->id,
                      batch->bookmark.place.epoch);
    api_buffer_append(body, batch->events.bytes + 1, batch->events.size - 1);
    api_buffer_append_text(body, "]}");
}
