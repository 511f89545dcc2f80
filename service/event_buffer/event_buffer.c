/* Keeps a world's recent ticks in two lists. The world's turn adds each tick to `staged`, where no reader sees it.
 * Publishing moves the staged ticks to `held`, wakes the readers, and drops the ticks that all of them have passed. */
#include "service/event_buffer/event_buffer.h"

#include "api/events/writer.h"
#include "muster/bisect.h"
#include "service/collections/container_of.h"

#include <stdlib.h>

typedef ARRAY(BufferedTick *) BufferedTicks;

struct EventBuffer {
    size_t limit_bytes;
    int32_t retained_epochs;
    TextCacheBudget text_budget;
    atomic_int reader_count;
    atomic_size_t unread_bytes; /* The bytes staged since any reader last asked for more. */
    FrameViews views;
    SeatViews seats;
    pthread_mutex_t charge_lock; /* Guards `charge`. It may be taken while `lock` is held. */
    ApiCharge charge;            /* For all the ticks that exist. */

    /* Only the world's turn touches the next three members. */
    BufferedTicks staged;
    size_t staged_bytes;
    /* The tick key at which the staged ticks begin, if some before them were skipped; otherwise 0. */
    int64_t staged_from;

    pthread_mutex_t lock; /* Guards the members below. */
    EpochRecords ended_epochs;
    EpochRecord current;
    BufferedTicks held; /* Every published tick that has events, from the tick key `held_from` on. */
    size_t held_bytes;
    int64_t held_from;
    Ring readers;
    bool has_ended;
};

/* Packs an epoch and a tick into one number that sorts in the order in which they happened. */
static int64_t tick_key_of(int32_t epoch, int32_t tick) {
    return (int64_t)epoch << 32 | tick;
}

EventBuffer *event_buffer_create(size_t limit_bytes, int32_t retained_epochs) {
    EventBuffer *buffer = malloc(sizeof *buffer);
    if (!buffer) return NULL;
    *buffer = (EventBuffer){limit_bytes / 2, retained_epochs, .text_budget.limit_bytes = limit_bytes / 2};
    /* Publishing cannot fail, so the room for the epochs is taken now. */
    if (!ARRAY_RESERVE_MORE(&buffer->ended_epochs, retained_epochs)) {
        free(buffer);
        return NULL;
    }
    pthread_mutex_init(&buffer->lock, NULL);
    pthread_mutex_init(&buffer->charge_lock, NULL);
    pthread_mutex_init(&buffer->views.lock, NULL);
    pthread_mutex_init(&buffer->seats.lock, NULL);
    ring_init(&buffer->readers);
    return buffer;
}

/* A tick is also charged for the text that readers may cache in it, as far as that is too small to count by itself. */
static size_t charged_bytes(size_t tick_bytes) {
    enum { TEXT_BYTES_PER_RECORD_BYTE = 3 };
    size_t text_bytes = tick_bytes * TEXT_BYTES_PER_RECORD_BYTE;
    return tick_bytes + (text_bytes < API_UNCOUNTED_BYTES ? text_bytes : API_UNCOUNTED_BYTES);
}

static bool charge_for_tick(EventBuffer *buffer, size_t tick_bytes) {
    pthread_mutex_lock(&buffer->charge_lock);
    bool is_granted = api_charge_add(&buffer->charge, charged_bytes(tick_bytes));
    pthread_mutex_unlock(&buffer->charge_lock);
    return is_granted;
}

static void refund_tick(EventBuffer *buffer, size_t tick_bytes) {
    pthread_mutex_lock(&buffer->charge_lock);
    api_charge_remove(&buffer->charge, charged_bytes(tick_bytes));
    pthread_mutex_unlock(&buffer->charge_lock);
}

void event_buffer_release_tick(EventBuffer *buffer, BufferedTick *tick) {
    if (atomic_fetch_sub(&tick->ref_count, 1) > 1) return;
    refund_tick(buffer, tick->size);
    text_cache_free(&tick->texts);
    muster_events_free(tick->events);
    seat_events_free(tick->seat_events);
    frames_free(&tick->frames);
    pthread_mutex_destroy(&tick->lock);
    free(tick);
}

static void drop_held(EventBuffer *buffer, int64_t before_key) {
    int32_t count = 0;
    for (; count < buffer->held.count; count++) {
        BufferedTick *tick = buffer->held.items[count];
        bool is_too_much = buffer->held_bytes > buffer->limit_bytes && count + 1 < buffer->held.count;
        if (tick->tick_key >= before_key && !is_too_much) break;
        if (tick->tick_key >= buffer->held_from) buffer->held_from = tick->tick_key + 1;
        buffer->held_bytes -= tick->size;
        event_buffer_release_tick(buffer, tick);
    }
    ARRAY_REMOVE(&buffer->held, 0, count);
}

void event_buffer_destroy(EventBuffer *buffer) {
    if (!buffer) return;
    event_buffer_unstage(buffer);
    drop_held(buffer, INT64_MAX);
    free(buffer->views.open.items);
    free(buffer->seats.open.items);
    free(buffer->held.items);
    free(buffer->staged.items);
    free(buffer->ended_epochs.items);
    pthread_mutex_destroy(&buffer->lock);
    free(buffer);
}

static BufferedTick *copy_tick(EventBuffer *buffer, int32_t epoch, const MusterEvents *events, size_t view_bytes) {
    size_t size = sizeof(BufferedTick) + muster_events_size(events) + view_bytes;
    if (!charge_for_tick(buffer, size)) return NULL;
    BufferedTick *tick = malloc(sizeof *tick);
    MusterEvents *copy = tick ? muster_events_copy(events) : NULL;
    if (!copy) {
        refund_tick(buffer, size);
        free(tick);
        return NULL;
    }
    *tick = (BufferedTick){1, tick_key_of(epoch, events->tick), copy, .size = size,
                           .texts.text_budget = &buffer->text_budget};
    pthread_mutex_init(&tick->lock, NULL);
    return tick;
}

void event_buffer_stage(EventBuffer *buffer, int32_t epoch, const MusterEvents *events, const MusterWorld *state) {
    /* Readers who have let a whole buffer's worth go unread will need history anyway, so nothing is copied for them. */
    bool is_wanted =
        atomic_load(&buffer->reader_count) > 0 && atomic_load(&buffer->unread_bytes) <= buffer->limit_bytes;
    Frames frames = {0};
    size_t view_bytes =
        is_wanted ? frame_views_encode(&buffer->views, epoch, state, buffer->limit_bytes / 2, &frames) : 0;
    bool has_news = events->count > 0 || api_has_outcome_event(events) || frames.count > 0;
    SeatEvents *seat_events =
        has_news && is_wanted ? seat_views_filter(&buffer->seats, state, events, &view_bytes) : NULL;
    BufferedTick *tick = has_news && is_wanted && ARRAY_RESERVE_MORE(&buffer->staged, 1)
                             ? copy_tick(buffer, epoch, events, view_bytes)
                             : NULL;
    if (!tick) {
        frames_free(&frames);
        seat_events_free(seat_events);
        if (has_news) event_buffer_skip_to(buffer, epoch, events->tick);
        return;
    }
    tick->frames = frames;
    tick->seat_events = seat_events;
    atomic_fetch_add(&buffer->unread_bytes, tick->size);
    buffer->staged.items[buffer->staged.count++] = tick;
    buffer->staged_bytes += tick->size;
}

bool event_buffer_is_staging_much(const EventBuffer *buffer) {
    return buffer->staged_bytes > buffer->limit_bytes / 4;
}

static void drop_staged(EventBuffer *buffer) {
    for (int32_t i = 0; i < buffer->staged.count; i++) event_buffer_release_tick(buffer, buffer->staged.items[i]);
    buffer->staged.count = 0;
    buffer->staged_bytes = 0;
    buffer->staged_from = 0;
}

void event_buffer_unstage(EventBuffer *buffer) {
    drop_staged(buffer);
    frame_views_forget(&buffer->views);
}

void event_buffer_skip_to(EventBuffer *buffer, int32_t epoch, int32_t tick) {
    drop_staged(buffer);
    buffer->staged_from = tick_key_of(epoch, tick + 1);
}

static void hold_staged(EventBuffer *buffer) {
    if (!ARRAY_RESERVE_MORE(&buffer->held, buffer->staged.count))
        event_buffer_skip_to(buffer, buffer->current.epoch, buffer->current.last_tick);
    if (buffer->staged_from > buffer->held_from) {
        drop_held(buffer, INT64_MAX);
        buffer->held_from = buffer->staged_from;
    }
    for (int32_t i = 0; i < buffer->staged.count; i++)
        buffer->held.items[buffer->held.count++] = buffer->staged.items[i];
    buffer->held_bytes += buffer->staged_bytes;
    buffer->staged.count = 0;
    drop_staged(buffer);
}

/* Wakes the readers that have something to read, and returns the tick key of the one that is furthest behind. */
static int64_t wake_readers(EventBuffer *buffer, bool has_news) {
    int64_t hindmost = INT64_MAX;
    for (Ring *link = buffer->readers.next; link != &buffer->readers; link = link->next) {
        EventReader *reader = CONTAINER_OF(link, EventReader, link);
        if (reader->tick_key < hindmost) hindmost = reader->tick_key;
        if (!reader->is_waiting || !(has_news || reader->wake_tick <= buffer->current.last_tick)) continue;
        reader->is_waiting = false;
        reader->wake(reader);
    }
    return hindmost;
}

void event_buffer_publish(EventBuffer *buffer, EpochRecord current) {
    if (current.epoch < buffer->current.epoch) return;
    pthread_mutex_lock(&buffer->lock);
    bool is_new_epoch = current.epoch > buffer->current.epoch;
    bool has_news = is_new_epoch || buffer->staged.count > 0 || buffer->staged_from > 0;
    if (is_new_epoch && buffer->current.epoch > 0)
        buffer->ended_epochs.items[buffer->ended_epochs.count++] = buffer->current;
    if (buffer->ended_epochs.count >= buffer->retained_epochs) ARRAY_REMOVE(&buffer->ended_epochs, 0, 1);
    buffer->current = current;
    hold_staged(buffer);
    drop_held(buffer, wake_readers(buffer, has_news));
    pthread_mutex_unlock(&buffer->lock);
}

void event_buffer_wake_all(EventBuffer *buffer) {
    pthread_mutex_lock(&buffer->lock);
    wake_readers(buffer, true);
    pthread_mutex_unlock(&buffer->lock);
}

bool event_buffer_has_ended(EventBuffer *buffer) {
    pthread_mutex_lock(&buffer->lock);
    bool has_ended = buffer->has_ended;
    pthread_mutex_unlock(&buffer->lock);
    return has_ended;
}

void event_buffer_end(EventBuffer *buffer) {
    pthread_mutex_lock(&buffer->lock);
    buffer->has_ended = true;
    wake_readers(buffer, true);
    pthread_mutex_unlock(&buffer->lock);
}

static EpochRecord first_epoch_from(const EventBuffer *buffer, int32_t epoch) {
    for (int32_t i = 0; i < buffer->ended_epochs.count; i++) {
        if (buffer->ended_epochs.items[i].epoch >= epoch) return buffer->ended_epochs.items[i];
    }
    return buffer->current;
}

bool event_buffer_find_epoch(EventBuffer *buffer, int32_t epoch, EpochRecord *record) {
    pthread_mutex_lock(&buffer->lock);
    *record = epoch == 0 ? buffer->current : first_epoch_from(buffer, epoch);
    pthread_mutex_unlock(&buffer->lock);
    return epoch == 0 || record->epoch == epoch;
}

EpochRecord event_buffer_join(EventBuffer *buffer, EventReader *reader) {
    reader->has_seat_view = reader->seat[0] && seat_views_join(&buffer->seats, reader->seat);
    pthread_mutex_lock(&buffer->lock);
    EpochRecord current = buffer->current;
    reader->tick_key = tick_key_of(current.epoch, current.last_tick + 1);
    ring_append(&buffer->readers, &reader->link);
    atomic_fetch_add(&buffer->reader_count, 1);
    atomic_store(&buffer->unread_bytes, 0);
    pthread_mutex_unlock(&buffer->lock);
    return current;
}

void event_buffer_leave(EventBuffer *buffer, EventReader *reader) {
    pthread_mutex_lock(&buffer->lock);
    ring_remove(&reader->link);
    if (atomic_fetch_sub(&buffer->reader_count, 1) == 1) drop_held(buffer, INT64_MAX);
    pthread_mutex_unlock(&buffer->lock);
    if (reader->has_seat_view) seat_views_leave(&buffer->seats, reader->seat);
}

bool event_buffer_want_frames(EventBuffer *buffer, EventReader *reader, const FrameSettings *settings) {
    reader->view = frame_views_join(&buffer->views, settings);
    return reader->view;
}

void event_buffer_leave_frames(EventBuffer *buffer, EventReader *reader) {
    frame_views_leave(&buffer->views, reader->view);
    reader->view = NULL;
}

static BufferedTick *first_held_from(const EventBuffer *buffer, int64_t tick_key) {
    int32_t index = MUSTER_BISECT(i, 0, buffer->held.count, buffer->held.items[i]->tick_key < tick_key);
    return index < buffer->held.count ? buffer->held.items[index] : NULL;
}

Blob *event_buffer_find_frame(EventBuffer *buffer, const EventReader *reader, int32_t epoch, int32_t tick,
                              bool may_be_delta) {
    pthread_mutex_lock(&buffer->lock);
    const BufferedTick *held = first_held_from(buffer, tick_key_of(epoch, tick));
    Blob *json = held && held->tick_key == tick_key_of(epoch, tick)
                     ? blob_hold(frames_find(&held->frames, reader->view, may_be_delta))
                     : NULL;
    pthread_mutex_unlock(&buffer->lock);
    return json;
}

static EventRead look_ahead(EventBuffer *buffer, const char *seat, int32_t epoch_number, int32_t tick) {
    EpochRecord epoch = first_epoch_from(buffer, epoch_number);
    if (epoch.epoch != epoch_number) return (EventRead){READ_LOST_EPOCH, .epoch = epoch};
    if (tick > epoch.last_tick) {
        if (epoch.epoch < buffer->current.epoch)
            return (EventRead){READ_NEW_EPOCH, .epoch = first_epoch_from(buffer, epoch.epoch + 1)};
        return (EventRead){buffer->has_ended ? READ_ENDED : READ_WAITING, .until_tick = epoch.last_tick};
    }
    int64_t tick_key = tick_key_of(epoch.epoch, tick), last_key = tick_key_of(epoch.epoch, epoch.last_tick);
    if (tick_key < buffer->held_from) {
        int32_t until_tick =
            buffer->held_from > last_key ? epoch.last_tick : (int32_t)(buffer->held_from - tick_key) + tick - 1;
        return (EventRead){buffer->has_ended ? READ_ENDED : READ_NEEDS_HISTORY, .until_tick = until_tick};
    }
    BufferedTick *next = first_held_from(buffer, tick_key);
    if (!next || next->tick_key > last_key) return (EventRead){READ_QUIET, .until_tick = epoch.last_tick};
    const MusterEvents *events = seat[0] ? seat_events_find(next->seat_events, seat) : next->events;
    if (!events)
        return (EventRead){buffer->has_ended ? READ_ENDED : READ_NEEDS_HISTORY, .until_tick = next->events->tick};
    atomic_fetch_add(&next->ref_count, 1);
    return (EventRead){READ_TICK, next, events, .is_shared = !seat[0] && atomic_load(&buffer->reader_count) > 1};
}

EventRead event_buffer_read(EventBuffer *buffer, EventReader *reader, int32_t epoch, int32_t tick, int32_t wake_tick) {
    pthread_mutex_lock(&buffer->lock);
    EventRead result = look_ahead(buffer, reader->seat, epoch, tick);
    reader->tick_key = tick_key_of(epoch, tick);
    reader->wake_tick = wake_tick;
    atomic_store_explicit(&buffer->unread_bytes, 0, memory_order_relaxed);
    if (reader->view) atomic_store_explicit(&reader->view->unread_bytes, 0, memory_order_relaxed);
    reader->is_waiting = result.kind == READ_WAITING;
    pthread_mutex_unlock(&buffer->lock);
    return result;
}
