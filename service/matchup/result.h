/* The result of a matchup. It holds only integers, so its sums do not depend on the order in which the runs ended. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"

typedef struct {
    bool has_played;
    int32_t wins;
    int32_t sole_wins; /* Wins on the seeds where this team did not win in the other version. */
    int64_t survivors; /* The team's living agents at the end of a run, summed over all runs. */
} MatchupTeam;

/* The totals over all runs of one version of the scenario. */
typedef struct {
    int32_t runs, draws, unfinished;
    int64_t ticks, agent_steps;
    MatchupTeam teams[MUSTER_TEAM_COUNT];
} MatchupTally;

typedef struct {
    MatchupTally scenario;
    MatchupTally against; /* The second version's tally. It has no runs when there was no second version. */
} MatchupResult;

/* Returns a new reference, or NULL when memory runs out. */
json_t *matchup_result_json(const MatchupResult *result);
extern const ApiShape matchup_result_shape;
