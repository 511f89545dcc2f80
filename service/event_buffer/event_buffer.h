/* The event buffer passes a world's events to its streams and webhooks. It keeps the event records of recent ticks
 * while some reader has yet to read them, up to a limit in bytes. The world only copies the records in and wakes the
 * readers, which encode them on their own threads. A reader who finds that a tick is gone gets it from
 * sse/history.h. */
#pragma once

#include "service/collections/ring.h"
#include "service/event_buffer/frames.h"
#include "service/event_buffer/seat_views.h"
#include "service/event_buffer/text_cache.h"
#include "service/store/store.h"

#include <pthread.h>

typedef struct EventBuffer EventBuffer;

/* Returns NULL when memory runs out. Half of `limit_bytes` is for event records, and half for their JSON. */
EventBuffer *event_buffer_create(size_t limit_bytes, int32_t retained_epochs);
void event_buffer_destroy(EventBuffer *buffer);

/* The functions from here to event_buffer_end are for the world's turn. Every tick is staged as it is run, and
 * published once the store covers it. */

/* Copies a tick's events, and makes the frames and seat views that readers want from `state`. */
void event_buffer_stage(EventBuffer *buffer, int32_t epoch, const MusterEvents *events, const MusterWorld *state);
/* Tells whether so much is staged that a long step should stop to commit and publish. */
bool event_buffer_is_staging_much(const EventBuffer *buffer);
/* Discards the staged ticks. */
void event_buffer_unstage(EventBuffer *buffer);
/* Notes that the world has reached this tick without staging the ticks that led there. */
void event_buffer_skip_to(EventBuffer *buffer, int32_t epoch, int32_t tick);
/* Shows the staged ticks to the readers, and wakes those that wait for them. */
void event_buffer_publish(EventBuffer *buffer, EpochRecord current);
/* Wakes all readers, for a change that is not in the buffer, such as a deleted token. */
void event_buffer_wake_all(EventBuffer *buffer);
/* Tells the readers that the world is deleted or evicted. */
void event_buffer_end(EventBuffer *buffer);

/* Any thread may call the remaining functions. */

/* Finds an epoch's span, where epoch 0 means the current one. Returns false for an epoch that is not retained or is yet
 * to come. */
bool event_buffer_find_epoch(EventBuffer *buffer, int32_t epoch, EpochRecord *record);

bool event_buffer_has_ended(EventBuffer *buffer);

typedef struct EventReader EventReader;

/* One stream's or webhook's registration. Its owner sets `wake` and `seat`, and leaves the rest to the buffer. */
struct EventReader {
    void (*wake)(EventReader *reader); /* Called with the buffer's lock held, so it must be quick. */
    char seat[MUSTER_SEAT_NAME_SIZE];  /* The seat whose events the reader gets, or empty for all events. */
    Ring link;
    bool has_seat_view;
    SharedFrameView *view; /* The frames that the reader wants, or NULL. */
    int64_t tick_key;      /* The epoch and tick that the reader last asked for. Earlier ticks are not kept for it. */
    int32_t wake_tick;
    bool is_waiting;
};

/* Adds a reader, and returns the current epoch. The buffer keeps later ticks for this reader. */
EpochRecord event_buffer_join(EventBuffer *buffer, EventReader *reader);
void event_buffer_leave(EventBuffer *buffer, EventReader *reader);
/* Has frames with these settings made for a reader who has joined. Returns false when the world has too many frame
 * views. */
bool event_buffer_want_frames(EventBuffer *buffer, EventReader *reader, const FrameSettings *settings);
void event_buffer_leave_frames(EventBuffer *buffer, EventReader *reader);
/* Returns a reference to the reader's frame of this tick, or NULL when it is not in memory. */
Blob *event_buffer_find_frame(EventBuffer *buffer, const EventReader *reader, int32_t epoch, int32_t tick,
                              bool may_be_delta);

typedef struct {
    atomic_int ref_count;
    int64_t tick_key;
    MusterEvents *events;
    SeatEvents *seat_events; /* The same events as each subscribed seat sees them. */
    Frames frames;
    size_t size;          /* The bytes that the tick holds, without `texts`. */
    pthread_mutex_t lock; /* Guards `texts`. */
    TextCache texts;
} BufferedTick;

typedef enum {
    READ_TICK,          /* `tick` is the next tick with events or frames. Release it with event_buffer_release_tick. */
    READ_QUIET,         /* No tick up to `until_tick` has events. */
    READ_NEEDS_HISTORY, /* The ticks up to `until_tick` are not in memory. */
    READ_NEW_EPOCH,     /* The reader's epoch has no more ticks, and `epoch` is the next one. */
    READ_LOST_EPOCH,    /* The reader's epoch is not retained, and `epoch` is the oldest one that is. */
    READ_WAITING,       /* The reader will be woken by the next events, or when the world reaches `wake_tick`. */
    READ_ENDED,         /* The world is gone, and the buffer has no more for this reader. */
} EventReadKind;

typedef struct {
    EventReadKind kind;
    BufferedTick *tick;
    const MusterEvents *events; /* The events of `tick` that the reader may see. */
    bool is_shared;             /* Other readers may want the same events, so the tick's `texts` are worth using. */
    int32_t until_tick;
    EpochRecord epoch;
} EventRead;

/* Tells the reader what there is from this tick on, and notes that it no longer needs earlier ticks. */
EventRead event_buffer_read(EventBuffer *buffer, EventReader *reader, int32_t epoch, int32_t tick, int32_t wake_tick);
void event_buffer_release_tick(EventBuffer *buffer, BufferedTick *tick);
