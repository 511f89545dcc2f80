/* The status of one matchup on a server, which the API calls a MatchupOperation. It has the members of a
 * google.longrunning.Operation, and `id`, `progress` and `result` besides. */
#pragma once

#include "service/collections/blob.h"
#include "service/matchup/matchup.h"

typedef struct {
    int64_t id;
    MatchupState state;
    double progress;
    /* Once the state is MATCHUP_DONE, these hold the compressed JSON of the result, whole and as a list shows it. */
    Blob *result, *brief_result;
    MusterError error; /* The error, once the state is MATCHUP_FAILED. */
} MatchupStatus;

/* Keeps a result in the status. Returns false when memory runs out. */
bool matchup_status_keep(MatchupStatus *status, const MatchupResult *result);
void matchup_status_free(MatchupStatus *status);

/* Returns the status as JSON, or NULL when memory runs out. */
json_t *matchup_status_json(const MatchupStatus *status, bool is_whole);
extern const ApiShape matchup_status_shape;
