/* The matchups that a server is running, or has run. They take turns on all its cores, and live in its memory alone.
 * Any thread may call these. Each answers in `reply`. */
#pragma once

#include "service/matchup/matchup.h"
#include "service/runner/worlds.h"

enum {
    OPERATIONS_MOST_RUNNING = 8,
    OPERATIONS_MOST_KEPT = 256, /* Then the oldest that is done makes room. */
    OPERATION_MOST_WORK_SECONDS = 3600,
};

typedef struct Operations Operations;

bool operations_open(Operations **opened, Worlds *worlds, int32_t thread_count, MusterError *error);
/* Cancels what is running. Takes NULL too. */
void operations_close(Operations *operations);

typedef struct {
    MatchupPlan plan;
    const char *request_id; /* Empty for none. */
    uint64_t fingerprint;
    json_t *warnings;
} OperationRequest;

/* It takes as long as making the scenario's world does. Returns the matchup's id; 0 after a refusal. */
int64_t operations_start(Operations *operations, const OperationRequest *request, Reply *reply);
void operations_describe(Operations *operations, int64_t id, Reply *reply);
/* Changes nothing about one that is done. */
void operations_cancel(Operations *operations, int64_t id, Reply *reply);
