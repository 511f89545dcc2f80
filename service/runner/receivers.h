/* A receiver is a named, stored subscription to a world's events, with a filter and perhaps a webhook. These functions
 * store receivers as metadata, and match events against them. */
#pragma once

#include "api/events/receiver.h"
#include "service/event_buffer/event_id.h"
#include "service/runner/bindings.h"

/* Adds or replaces a receiver, on the world's turn. A new webhook begins with the next tick, and a changed or disabled
 * one goes on from where it is. */
void receiver_put(LiveWorld *world, const ApiReceiver *receiver);
void receiver_delete(LiveWorld *world, const char *name);

/* Decodes a stored receiver, which the caller frees with muster_value_free. Returns false when memory runs out. */
bool receiver_decode(const Blob *value, ApiReceiver *receiver);
/* Replies that the world has no such receiver, suggests a similar name, and returns false. */
bool receiver_refuse_name(LiveWorld *world, const char *name, Status status, const char *field, Reply *reply);

/* A bookmark records how far a webhook's deliveries have come. */
typedef struct {
    EventPosition position; /* The events before this position have been delivered. */
    int32_t pending_tick;   /* The last tick of a batch that starts there and may have been sent, or 0 for none. */
    bool is_disabled;       /* The endpoint answered 410 Gone, and gets nothing until the receiver is put again. */
} Bookmark;

void bookmark_put(LiveWorld *world, const char *name, Bookmark bookmark);
bool bookmark_find(WorldMetadata *metadata, const char *name, Bookmark *bookmark);

/* One reader's copy of a receiver, with which it matches events. A zeroed matcher has no receiver. */
typedef struct {
    WorldMetadata *metadata;
    Blob *value; /* The stored value that `settings` was decoded from. */
    ApiReceiver settings;
    BoundAgents bound;
} ReceiverMatcher;

/* Loads the receiver's current settings. Returns false, and changes nothing, when there is no such receiver or memory
 * runs out. */
bool receiver_matcher_load(ReceiverMatcher *matcher, WorldMetadata *metadata, const char *name);
void receiver_matcher_free(ReceiverMatcher *matcher);
/* Call this before matching a tick's events. Returns false when memory runs out. */
bool receiver_matcher_begin_tick(ReceiverMatcher *matcher, int32_t epoch, int32_t tick);
bool receiver_matcher_matches(const ReceiverMatcher *matcher, const MusterEvents *events, MusterEventType type,
                              const MusterEvent *event);
