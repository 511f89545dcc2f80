/* A Leader describes the world that a follower copies: its URL and token, and how far the copy has come. The functions
 * here make the requests to it and read its replies. */
#pragma once

#include "api/json/shapes.h"
#include "api/replay/replay.h"
#include "service/follow/journal_cursor.h"
#include "service/http/outbound.h"
#include "service/runner/live_world.h"

enum { LEADER_URL_BYTES = 1024, LEADER_TOKEN_BYTES = 4096 };

typedef struct {
    char url[LEADER_URL_BYTES + 1], token[LEADER_TOKEN_BYTES + 1];
    JournalCursor cursor; /* How far the copy has come. Its key is 0 when the copy needs a snapshot. */
    int32_t resyncs;
} Leader;

/* These read and write the Leader in the world's record, where it is committed together with the commands that its
 * cursor counts. Call them from a job. */
bool leader_load(Leader *leader, const LiveWorld *world);
bool leader_store(const Leader *leader, LiveWorld *world);

/* Asks for a snapshot, or for the journal from the cursor on. The caller sets the call's `done` and `max_body_bytes`
 * first. */
void leader_ask(const Leader *leader, Outbound *outbound, bool may_wait, OutboundCall *call);

typedef struct {
    ApiReplay replay;
    JournalCursor cursor;
    int32_t world_tick;
} JournalPage;

/* These two read the reply to leader_ask. */
MusterWorld *leader_read_snapshot(const OutboundCall *call, const Worlds *worlds, JournalCursor *cursor,
                                  MusterError *error);
bool leader_read_page(const OutboundCall *call, JournalPage *page, MusterError *error);

typedef enum { FOLLOW_CONNECTING, FOLLOW_FOLLOWING, FOLLOW_RESYNCING, FOLLOW_DISCONNECTED } FollowState;

extern const ApiShape follow_status_shape;

/* Sets the `follow` member of the world's JSON. `last_error` may be NULL. */
void leader_show(const Leader *leader, LiveWorld *world, FollowState state, int32_t lag_ticks, const char *last_error);
