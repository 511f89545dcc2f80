/* The world that a follower copies: where it is, what it says, and how far the copy has come. */
#pragma once

#include "api/json/shapes.h"
#include "api/replay/replay.h"
#include "service/follow/journal_cursor.h"
#include "service/http/outbound.h"
#include "service/runner/live_world.h"

enum { LEADER_URL_BYTES = 1024, LEADER_TOKEN_BYTES = 4096 };

typedef struct {
    char url[LEADER_URL_BYTES + 1], token[LEADER_TOKEN_BYTES + 1];
    JournalCursor cursor; /* Its key is 0 when the copy needs a snapshot. */
    int32_t resyncs;
} Leader;

/* Kept in the world's record, so that it is committed together with the commands that it counts. From a job. */
bool leader_load(Leader *leader, const LiveWorld *world);
bool leader_store(const Leader *leader, LiveWorld *world);

/* Asks for a snapshot, or for the journal from the cursor on. Set the call's `done` and `max_body_bytes`. */
void leader_ask(const Leader *leader, Outbound *outbound, bool may_wait, OutboundCall *call);

typedef struct {
    ApiReplay replay;
    JournalCursor cursor;
    int32_t world_tick;
} JournalPage;

/* Each reads the reply to leader_ask. */
MusterWorld *leader_read_snapshot(const OutboundCall *call, const Worlds *worlds, JournalCursor *cursor,
                                  MusterError *error);
bool leader_read_page(const OutboundCall *call, JournalPage *page, MusterError *error);

typedef enum { FOLLOW_CONNECTING, FOLLOW_FOLLOWING, FOLLOW_RESYNCING, FOLLOW_DISCONNECTED } FollowState;

extern const ApiShape follow_status_shape;

/* Sets the World's `follow`. `trouble` may be NULL. */
void leader_show(const Leader *leader, LiveWorld *world, FollowState state, int32_t lag_ticks, const char *trouble);
