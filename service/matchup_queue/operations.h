/* The matchup queue holds the matchups that a server is running or has run. They take turns on all its cores, and live
 * only in its memory. Any thread may call these functions, and those that take a `reply` answer in it. */
#pragma once

#include "service/matchup/matchup.h"
#include "service/runner/worlds.h"

enum {
    OPERATIONS_MOST_RUNNING = 8,
    OPERATIONS_MOST_KEPT = 256, /* After this many, a new matchup replaces the oldest one that is done. */
    OPERATION_MOST_WORK_SECONDS = 3600,
};

typedef struct Operations Operations;

bool operations_open(Operations **opened, Worlds *worlds, int32_t thread_count, MusterError *error);
/* Cancels the running matchups and frees the queue. It accepts NULL. */
void operations_close(Operations *operations);

typedef struct {
    MatchupPlan plan;
    const char *request_id; /* The client's `requestId`, or empty for none. */
    uint64_t fingerprint;
    json_t *warnings;
} OperationRequest;

/* Starts a matchup and returns its id, or 0 after a refusal. It blocks for as long as creating the scenario's world
 * takes. */
int64_t operations_start(Operations *operations, const OperationRequest *request, Reply *reply);
void operations_describe(Operations *operations, int64_t id, Reply *reply);
/* Cancels a matchup, unless it is done already. */
void operations_cancel(Operations *operations, int64_t id, Reply *reply);
