/* Where a world's events meet its subscribers: the records of recent ticks, kept while someone has yet to read them and
 * within a bound. The world only copies and wakes. A reader who finds that a tick is gone turns to history. */
#pragma once

#include "service/collections/ring.h"
#include "service/event_buffer/frames.h"
#include "service/event_buffer/seat_views.h"
#include "service/event_buffer/text_cache.h"
#include "service/platform/memory_budget.h"
#include "service/store/store.h"

#include <pthread.h>

typedef struct Feed Feed;

/* NULL without memory. */
Feed *feed_create(MemoryBudget *budget, size_t limit_bytes, int32_t retained_epochs);
void feed_destroy(Feed *feed);

/* On the world's turn. Every tick is staged as it is run, and published once it is safe to show. */

void feed_stage(Feed *feed, int32_t epoch, const MusterEvents *events, const MusterWorld *state);
bool feed_is_staging_much(const Feed *feed);
void feed_unstage(Feed *feed);
/* The world has come to this tick without staging the ones that led there. */
void feed_skip_to(Feed *feed, int32_t epoch, int32_t tick);
void feed_publish(Feed *feed, EpochRecord current);
/* For news that is not in the feed. */
void feed_wake_all(Feed *feed);
/* The world is deleted. */
void feed_end(Feed *feed);

/* From any thread. */

/* Epoch 0 is the current one. False for one that is not retained, or yet to come. */
bool feed_find_epoch(Feed *feed, int32_t epoch, EpochRecord *record);

bool feed_has_ended(Feed *feed);

typedef struct FeedReader FeedReader;

/* Set `wake` and `seat`, and leave the rest to the feed. */
struct FeedReader {
    void (*wake)(FeedReader *reader); /* Called with the feed's lock, so it must be quick. */
    char seat[MUSTER_SEAT_NAME_SIZE]; /* Whose events it gets; empty for all. */
    Ring link;
    bool has_seat_view;
    FrameView *view;
    int64_t place;
    int32_t wake_tick;
    bool is_waiting;
};

/* Tells the epoch that is current. The feed keeps the ticks after it for this reader. */
EpochRecord feed_join(Feed *feed, FeedReader *reader);
void feed_leave(Feed *feed, FeedReader *reader);
/* Has the feed make these frames for a reader who has joined. False when it has too many views. */
bool feed_want_frames(Feed *feed, FeedReader *reader, const FrameSettings *settings);
/* The reader's frame of this tick, held for the caller. NULL when it is not in memory. */
Blob *feed_find_frame(Feed *feed, const FeedReader *reader, int32_t epoch, int32_t tick);

typedef struct {
    atomic_int holders;
    int64_t place;
    MusterEvents *events;
    SeatEvents *seat_events;
    Frames frames;
    size_t size;
    pthread_mutex_t lock; /* Of `texts`. */
    TextCache texts;
} FeedTick;

typedef enum {
    FEED_TICK,       /* `tick` is the next with events or frames. Give it back with feed_release_tick. */
    FEED_QUIET,      /* No tick up to `until_tick` has events. */
    FEED_PAST,       /* The ticks up to `until_tick` are not in memory. */
    FEED_NEW_EPOCH,  /* The reader's epoch has no more ticks. `epoch` is the next. */
    FEED_LOST_EPOCH, /* The reader's epoch is not retained. `epoch` is the oldest that is. */
    FEED_WAITING,    /* The reader will be woken by the next events, or when the world reaches `wake_tick`. */
    FEED_ENDED,
} FeedNewsKind;

typedef struct {
    FeedNewsKind kind;
    FeedTick *tick;
    const MusterEvents *events; /* Those of `tick` that the reader may have. */
    bool is_shared;             /* Others may want the same, so its `texts` are of use. */
    int32_t until_tick;
    EpochRecord epoch;
} FeedNews;

/* What there is from this tick on. */
FeedNews feed_next(Feed *feed, FeedReader *reader, int32_t epoch, int32_t tick, int32_t wake_tick);
void feed_release_tick(Feed *feed, FeedTick *tick);
