/* The status of one matchup on a server, which the API calls a MatchupOperation. It has the members of a
 * google.longrunning.Operation, and `id`, `progress` and `result` besides. */
#pragma once

#include "service/matchup/matchup.h"

typedef struct {
    int64_t id;
    MatchupState state;
    double progress;
    MatchupResult result; /* The result, once the state is MATCHUP_DONE. */
    MusterError error;    /* The error, once the state is MATCHUP_FAILED. */
} MatchupStatus;

/* Returns the status as JSON, or NULL when memory runs out. */
json_t *matchup_status_json(const MatchupStatus *status);
extern const ApiShape matchup_status_shape;
