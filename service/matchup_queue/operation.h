/* The status of one matchup on a server, which the API calls a MatchupOperation. */
#pragma once

#include "service/matchup/matchup.h"

typedef struct {
    int64_t id;
    MatchupState state;
    double progress;
    MatchupResult result; /* The result, once the state is MATCHUP_DONE. */
    MusterError error;    /* The error, once the state is MATCHUP_FAILED. */
} OperationStatus;

/* Returns the status as JSON, or NULL when memory runs out. */
json_t *operation_json(const OperationStatus *status);
extern const ApiShape operation_shape;
