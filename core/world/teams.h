/* The teams' totals, and the outcome of the battle, which follows from them. */
#pragma once

#include "world/state.h"

/* Adds an amount in MUSTER_POINTs, which may be negative. */
void point_sum_add(PointSum *sum, int64_t points);
/* Returns the sum in whole units, as users see it. */
double point_sum_value(PointSum sum);

/* Adds each chunk's team deltas to the teams' totals, and clears them. */
void teams_apply_deltas(MusterWorld *world);

/* Any outcome but the last team standing is final. Triggers and powers stop with it. */
bool outcome_is_final(const MusterWorld *world);
bool outcome_check_not_final(const MusterWorld *world, MusterError *error);
/* Lets the side of `team` win, or nobody if that is negative. */
void outcome_set(MusterWorld *world, int32_t tick, int32_t team, MusterOutcomeReason reason);
/* Reopens a decided battle because that team has new agents or a new wave. A battle that this team's side won, or whose
 * outcome is final, stays decided. */
void outcome_reopen(MusterWorld *world, int32_t team);
/* Sets the outcome if at most one side is left and no wave or death effect is to come, or if the time limit is reached.
 */
void outcome_decide(MusterWorld *world);
/* Returns the outcome with its winners. */
MusterOutcome outcome_of(const MusterWorld *world);
