/* What a matchup found. It holds whole numbers alone, whose sums do not depend on the order in which runs ended. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"

typedef struct {
    bool has_played;
    int32_t wins;
    int32_t sole_wins; /* On seeds where it did not win in the other version. */
    int64_t survivors; /* Summed over all runs. */
} MatchupTeam;

/* The runs of one version of the scenario. */
typedef struct {
    int32_t runs, draws, unfinished;
    int64_t ticks, agent_steps;
    MatchupTeam teams[MUSTER_TEAM_COUNT];
} MatchupTally;

typedef struct {
    MatchupTally scenario;
    MatchupTally against; /* No runs, if there was nothing to compare with. */
} MatchupResult;

/* A new reference, or NULL without memory. */
json_t *matchup_result_json(const MatchupResult *result);
extern const ApiShape matchup_result_shape;
