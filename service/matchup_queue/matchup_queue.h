/* The matchup queue holds the matchups that a server is running or has run. They take turns on all its cores, and live
 * only in its memory. Any thread may call these functions, and those that take a `reply` answer in it. */
#pragma once

#include "service/matchup/matchup.h"
#include "service/runner/worlds.h"

enum {
    MAX_RUNNING_MATCHUPS = 8,
    MAX_KEPT_MATCHUPS = 256, /* After this many, a new matchup replaces the oldest one that is done. */
    MAX_MATCHUP_WORK_SECONDS = 3600,
};

typedef struct MatchupQueue MatchupQueue;

bool matchup_queue_open(MatchupQueue **opened, Worlds *worlds, int32_t thread_count, MusterError *error);
/* Cancels the running matchups and frees the queue. It accepts NULL. */
void matchup_queue_close(MatchupQueue *queue);

typedef struct {
    MatchupPlan plan;
    const char *request_id; /* The client's `requestId`, or empty for none. */
    uint64_t fingerprint;
    json_t *warnings;
} MatchupRequest;

/* Starts a matchup and returns its id, or 0 after a refusal. It blocks for as long as creating the scenario's world
 * takes. */
int64_t matchup_queue_start(MatchupQueue *queue, const MatchupRequest *request, Reply *reply);
void matchup_queue_describe(MatchupQueue *queue, int64_t id, Reply *reply);
/* Returns the statuses of all matchups whose ids are above `after_id` as a new object, keyed by id, or NULL when memory
 * runs out. */
json_t *matchup_queue_list(MatchupQueue *queue, int64_t after_id);
/* Cancels a matchup, unless it is done already. */
void matchup_queue_cancel(MatchupQueue *queue, int64_t id, Reply *reply);
