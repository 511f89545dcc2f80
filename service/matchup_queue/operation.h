/* What is known of one served matchup, and how the API shows it. */
#pragma once

#include "service/matchup/matchup.h"

typedef struct {
    int64_t id;
    MatchupState state;
    double progress;
    MatchupResult result; /* After MATCHUP_DONE. */
    MusterError error;    /* After MATCHUP_FAILED. */
} OperationStatus;

/* NULL without memory. */
json_t *operation_json(const OperationStatus *status);
extern const ApiShape operation_shape;
