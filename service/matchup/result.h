/* The result of a matchup. It holds only integers, so its sums do not depend on the order in which the runs ended. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"
#include "muster/report.h"

enum { MATCHUP_MAX_ROWS = 10000 };

typedef struct {
    bool has_played;
    int32_t wins;
    int32_t sole_wins; /* Wins on the seeds where this team did not win in the other version. */
    int64_t survivors; /* The team's living agents at the end of a run, summed over all runs. */
} MatchupTeam;

typedef struct {
    MusterOutcome outcome;
    int32_t ticks;
    int32_t survivors[MUSTER_TEAM_COUNT];
} MatchupRow;

/* The totals over all runs of one version of the scenario. */
typedef struct {
    int32_t runs, draws, unfinished;
    int64_t ticks, agent_steps;
    MatchupTeam teams[MUSTER_TEAM_COUNT];
    bool has_chance;
    uint64_t least_ending, most_ending; /* Each run's ending has a digest, so these are equal if all ended alike. */
    /* The rest belongs to the matchup. */
    const MusterScenario *scenario; /* Its seed is the first run's, and its archetypes are in a world's order. */
    MatchupRow *rows;               /* There is one for each run, up to MATCHUP_MAX_ROWS. */
    MusterCohort *cohorts;          /* These are the sums, for each archetype of each team. A key of -1 is unused. */
    int32_t cohort_count;
} MatchupTally;

typedef struct {
    MatchupTally scenario;
    MatchupTally against; /* The second version's tally. It has no runs when there was no second version. */
} MatchupResult;

/* Returns a new reference, or NULL when memory runs out. */
json_t *matchup_result_json(const MatchupResult *result);
extern const ApiShape matchup_result_shape;
