/* A world's receivers as entries, and what each lets through. */
#pragma once

#include "api/events/receiver.h"
#include "service/event_buffer/event_id.h"
#include "service/runner/bindings.h"

/* On the world's turn. A new webhook begins with the next tick, and one that is changed goes on from where it is. */
void receiver_put(LiveWorld *world, const ApiReceiver *receiver);
void receiver_delete(LiveWorld *world, const char *name);

/* On success free it with muster_value_free. False without memory. */
bool receiver_decode(const Blob *value, ApiReceiver *receiver);
/* Says that the world has no such receiver, and suggests one. Returns false. */
bool receiver_refuse_name(LiveWorld *world, const char *name, Status status, const char *field, Reply *reply);

/* How far a webhook has come. */
typedef struct {
    EventPlace place;     /* The events before it are delivered. */
    int32_t pending_tick; /* The last tick of a batch from there on that may have been sent; 0 for none. */
} Bookmark;

void bookmark_put(LiveWorld *world, const char *name, Bookmark bookmark);
bool bookmark_find(Roster *roster, const char *name, Bookmark *bookmark);

/* A receiver at work for one reader. All zero is none. */
typedef struct {
    Roster *roster;
    Blob *value; /* What `settings` was read from. */
    ApiReceiver settings;
    BoundAgents bound;
} Audience;

/* Takes up the receiver as it is now. False, and no change, when there is none or no memory. */
bool audience_load(Audience *audience, Roster *roster, const char *name);
void audience_free(Audience *audience);
/* Call before matching a tick's events. False without memory. */
bool audience_begin_tick(Audience *audience, int32_t epoch, int32_t tick);
bool audience_matches(const Audience *audience, const MusterEvents *events, MusterEventType type,
                      const MusterEvent *event);
