/* Keeps a world's recent ticks in two lists. The world's turn adds each tick to `staged`, where no reader sees it.
 * Publishing moves the staged ticks to `held`, wakes the readers, and drops the ticks that all of them have passed. */
#include "service/event_buffer/feed.h"

#include "api/events/writer.h"
#include "muster/bisect.h"
#include "service/protocol/fields.h"

#include <stdlib.h>

typedef ARRAY(FeedTick *) FeedTicks;

struct Feed {
    MemoryBudget *budget;
    size_t limit_bytes;
    int32_t retained_epochs;
    TextAllowance allowance;
    atomic_int reader_count;
    atomic_size_t unasked_bytes; /* The bytes staged since any reader last asked for more. */
    FrameViews views;
    SeatViews seats;

    /* Only the world's turn touches the next three members. */
    FeedTicks staged;
    size_t staged_bytes;
    /* The tick key at which the staged ticks begin, if some before them were skipped; otherwise 0. */
    int64_t staged_from;

    pthread_mutex_t lock; /* Guards the members below. */
    EpochRecords ended_epochs;
    EpochRecord current;
    FeedTicks held; /* Every published tick that has events, from the tick key `held_from` on. */
    size_t held_bytes;
    int64_t held_from;
    Ring readers;
    bool has_ended;
};

/* Packs an epoch and a tick into one number that sorts in the order in which they happened. */
static int64_t place_of(int32_t epoch, int32_t tick) {
    return (int64_t)epoch << 32 | tick;
}

Feed *feed_create(MemoryBudget *budget, size_t limit_bytes, int32_t retained_epochs) {
    Feed *feed = malloc(sizeof *feed);
    if (!feed) return NULL;
    *feed = (Feed){budget, limit_bytes / 2, retained_epochs, .allowance.limit_bytes = limit_bytes / 2};
    pthread_mutex_init(&feed->lock, NULL);
    pthread_mutex_init(&feed->views.lock, NULL);
    pthread_mutex_init(&feed->seats.lock, NULL);
    ring_init(&feed->readers);
    return feed;
}

void feed_release_tick(Feed *feed, FeedTick *tick) {
    if (atomic_fetch_sub(&tick->holders, 1) > 1) return;
    memory_budget_give_back(feed->budget, tick->size);
    text_cache_free(&tick->texts);
    muster_events_free(tick->events);
    seat_events_free(tick->seat_events);
    frames_free(&tick->frames);
    pthread_mutex_destroy(&tick->lock);
    free(tick);
}

static void drop_held(Feed *feed, int64_t before_place) {
    int32_t count = 0;
    for (; count < feed->held.count; count++) {
        FeedTick *tick = feed->held.items[count];
        bool is_too_much = feed->held_bytes > feed->limit_bytes && count + 1 < feed->held.count;
        if (tick->place >= before_place && !is_too_much) break;
        if (tick->place >= feed->held_from) feed->held_from = tick->place + 1;
        feed->held_bytes -= tick->size;
        feed_release_tick(feed, tick);
    }
    ARRAY_REMOVE(&feed->held, 0, count);
}

void feed_destroy(Feed *feed) {
    if (!feed) return;
    feed_unstage(feed);
    drop_held(feed, INT64_MAX);
    free(feed->views.open.items);
    free(feed->seats.open.items);
    free(feed->held.items);
    free(feed->staged.items);
    free(feed->ended_epochs.items);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}

static FeedTick *copy_tick(Feed *feed, int32_t epoch, const MusterEvents *events, size_t view_bytes) {
    size_t size = sizeof(FeedTick) + muster_events_size(events) + view_bytes;
    if (!memory_budget_take(feed->budget, size)) return NULL;
    FeedTick *tick = malloc(sizeof *tick);
    MusterEvents *copy = tick ? muster_events_copy(events) : NULL;
    if (!copy) {
        memory_budget_give_back(feed->budget, size);
        free(tick);
        return NULL;
    }
    *tick = (FeedTick){1, place_of(epoch, events->tick), copy, .size = size, .texts.allowance = &feed->allowance};
    pthread_mutex_init(&tick->lock, NULL);
    return tick;
}

void feed_stage(Feed *feed, int32_t epoch, const MusterEvents *events, const MusterWorld *state) {
    /* Readers who have let a whole buffer's worth go unread will need history anyway, so nothing is copied for them. */
    bool is_wanted = atomic_load(&feed->reader_count) > 0 && atomic_load(&feed->unasked_bytes) <= feed->limit_bytes;
    Frames frames = {0};
    size_t view_bytes = is_wanted ? frame_views_encode(&feed->views, state, feed->limit_bytes / 2, &frames) : 0;
    bool has_news = events->count > 0 || api_has_outcome_event(events) || frames.count > 0;
    SeatEvents *seat_events = has_news && is_wanted ? seat_views_sift(&feed->seats, state, events, &view_bytes) : NULL;
    FeedTick *tick =
        has_news && is_wanted && ARRAY_RESERVE(&feed->staged, 1) ? copy_tick(feed, epoch, events, view_bytes) : NULL;
    if (!tick) {
        frames_free(&frames);
        seat_events_free(seat_events);
        if (has_news) feed_skip_to(feed, epoch, events->tick);
        return;
    }
    tick->frames = frames;
    tick->seat_events = seat_events;
    atomic_fetch_add(&feed->unasked_bytes, tick->size);
    feed->staged.items[feed->staged.count++] = tick;
    feed->staged_bytes += tick->size;
}

bool feed_is_staging_much(const Feed *feed) {
    return feed->staged_bytes > feed->limit_bytes / 4;
}

void feed_unstage(Feed *feed) {
    for (int32_t i = 0; i < feed->staged.count; i++) feed_release_tick(feed, feed->staged.items[i]);
    feed->staged.count = 0;
    feed->staged_bytes = 0;
    feed->staged_from = 0;
}

void feed_skip_to(Feed *feed, int32_t epoch, int32_t tick) {
    feed_unstage(feed);
    feed->staged_from = place_of(epoch, tick + 1);
}

static void hold_staged(Feed *feed) {
    if (!ARRAY_RESERVE(&feed->held, feed->staged.count))
        feed_skip_to(feed, feed->current.epoch, feed->current.last_tick);
    if (feed->staged_from > feed->held_from) {
        drop_held(feed, INT64_MAX);
        feed->held_from = feed->staged_from;
    }
    for (int32_t i = 0; i < feed->staged.count; i++) feed->held.items[feed->held.count++] = feed->staged.items[i];
    feed->held_bytes += feed->staged_bytes;
    feed->staged.count = 0;
    feed_unstage(feed);
}

/* Wakes the readers that have something to read, and returns the tick key of the one that is furthest behind. */
static int64_t wake_readers(Feed *feed, bool has_news) {
    int64_t hindmost = INT64_MAX;
    for (Ring *link = feed->readers.next; link != &feed->readers; link = link->next) {
        FeedReader *reader = CONTAINER_OF(link, FeedReader, link);
        if (reader->place < hindmost) hindmost = reader->place;
        if (!reader->is_waiting || !(has_news || reader->wake_tick <= feed->current.last_tick)) continue;
        reader->is_waiting = false;
        reader->wake(reader);
    }
    return hindmost;
}

void feed_publish(Feed *feed, EpochRecord current) {
    if (current.epoch < feed->current.epoch) return;
    pthread_mutex_lock(&feed->lock);
    bool is_new_epoch = current.epoch > feed->current.epoch;
    bool has_news = is_new_epoch || feed->staged.count > 0 || feed->staged_from > 0;
    if (is_new_epoch && feed->current.epoch > 0) (void)ARRAY_PUSH(&feed->ended_epochs, feed->current);
    if (feed->ended_epochs.count >= feed->retained_epochs) ARRAY_REMOVE(&feed->ended_epochs, 0, 1);
    feed->current = current;
    hold_staged(feed);
    drop_held(feed, wake_readers(feed, has_news));
    pthread_mutex_unlock(&feed->lock);
}

void feed_wake_all(Feed *feed) {
    pthread_mutex_lock(&feed->lock);
    wake_readers(feed, true);
    pthread_mutex_unlock(&feed->lock);
}

bool feed_has_ended(Feed *feed) {
    pthread_mutex_lock(&feed->lock);
    bool has_ended = feed->has_ended;
    pthread_mutex_unlock(&feed->lock);
    return has_ended;
}

void feed_end(Feed *feed) {
    pthread_mutex_lock(&feed->lock);
    feed->has_ended = true;
    wake_readers(feed, true);
    pthread_mutex_unlock(&feed->lock);
}

static EpochRecord first_epoch_from(const Feed *feed, int32_t epoch) {
    for (int32_t i = 0; i < feed->ended_epochs.count; i++) {
        if (feed->ended_epochs.items[i].epoch >= epoch) return feed->ended_epochs.items[i];
    }
    return feed->current;
}

bool feed_find_epoch(Feed *feed, int32_t epoch, EpochRecord *record) {
    pthread_mutex_lock(&feed->lock);
    *record = epoch == 0 ? feed->current : first_epoch_from(feed, epoch);
    pthread_mutex_unlock(&feed->lock);
    return epoch == 0 || record->epoch == epoch;
}

EpochRecord feed_join(Feed *feed, FeedReader *reader) {
    reader->has_seat_view = reader->seat[0] && seat_views_join(&feed->seats, reader->seat);
    pthread_mutex_lock(&feed->lock);
    EpochRecord current = feed->current;
    reader->place = place_of(current.epoch, current.last_tick + 1);
    ring_append(&feed->readers, &reader->link);
    atomic_fetch_add(&feed->reader_count, 1);
    atomic_store(&feed->unasked_bytes, 0);
    pthread_mutex_unlock(&feed->lock);
    return current;
}

void feed_leave(Feed *feed, FeedReader *reader) {
    pthread_mutex_lock(&feed->lock);
    ring_remove(&reader->link);
    if (atomic_fetch_sub(&feed->reader_count, 1) == 1) drop_held(feed, INT64_MAX);
    pthread_mutex_unlock(&feed->lock);
    frame_views_leave(&feed->views, reader->view);
    if (reader->has_seat_view) seat_views_leave(&feed->seats, reader->seat);
}

bool feed_want_frames(Feed *feed, FeedReader *reader, const FrameSettings *settings) {
    reader->view = frame_views_join(&feed->views, settings);
    return reader->view;
}

static FeedTick *first_held_from(const Feed *feed, int64_t place) {
    int32_t index = MUSTER_BISECT(i, 0, feed->held.count, feed->held.items[i]->place < place);
    return index < feed->held.count ? feed->held.items[index] : NULL;
}

Blob *feed_find_frame(Feed *feed, const FeedReader *reader, int32_t epoch, int32_t tick) {
    pthread_mutex_lock(&feed->lock);
    const FeedTick *held = first_held_from(feed, place_of(epoch, tick));
    Blob *json =
        held && held->place == place_of(epoch, tick) ? blob_hold(frames_find(&held->frames, reader->view)) : NULL;
    pthread_mutex_unlock(&feed->lock);
    return json;
}

static FeedNews look_ahead(Feed *feed, const char *seat, int32_t epoch_number, int32_t tick) {
    EpochRecord epoch = first_epoch_from(feed, epoch_number);
    if (epoch.epoch != epoch_number) return (FeedNews){FEED_LOST_EPOCH, .epoch = epoch};
    if (tick > epoch.last_tick) {
        if (epoch.epoch < feed->current.epoch)
            return (FeedNews){FEED_NEW_EPOCH, .epoch = first_epoch_from(feed, epoch.epoch + 1)};
        return (FeedNews){feed->has_ended ? FEED_ENDED : FEED_WAITING, .until_tick = epoch.last_tick};
    }
    int64_t place = place_of(epoch.epoch, tick), last_place = place_of(epoch.epoch, epoch.last_tick);
    if (place < feed->held_from) {
        int32_t until_tick =
            feed->held_from > last_place ? epoch.last_tick : (int32_t)(feed->held_from - place) + tick - 1;
        return (FeedNews){feed->has_ended ? FEED_ENDED : FEED_PAST, .until_tick = until_tick};
    }
    FeedTick *next = first_held_from(feed, place);
    if (!next || next->place > last_place) return (FeedNews){FEED_QUIET, .until_tick = epoch.last_tick};
    const MusterEvents *events = seat[0] ? seat_events_find(next->seat_events, seat) : next->events;
    if (!events) return (FeedNews){feed->has_ended ? FEED_ENDED : FEED_PAST, .until_tick = next->events->tick};
    atomic_fetch_add(&next->holders, 1);
    return (FeedNews){FEED_TICK, next, events, .is_shared = !seat[0] && atomic_load(&feed->reader_count) > 1};
}

FeedNews feed_next(Feed *feed, FeedReader *reader, int32_t epoch, int32_t tick, int32_t wake_tick) {
    pthread_mutex_lock(&feed->lock);
    FeedNews news = look_ahead(feed, reader->seat, epoch, tick);
    reader->place = place_of(epoch, tick);
    reader->wake_tick = wake_tick;
    atomic_store_explicit(&feed->unasked_bytes, 0, memory_order_relaxed);
    if (reader->view) atomic_store_explicit(&reader->view->unasked_bytes, 0, memory_order_relaxed);
    reader->is_waiting = news.kind == FEED_WAITING;
    pthread_mutex_unlock(&feed->lock);
    return news;
}
