/* The teams' totals, and the outcome that follows from them. */
#pragma once

#include "world/state.h"

void total_add(Total *total, int64_t points);
double total_value(Total total);

int32_t living_count(const MusterWorld *world);

/* Adds what the chunks have tallied to the teams. */
void teams_take_tallies(MusterWorld *world);

/* Agents of that team have come, or will. */
void outcome_reopen(MusterWorld *world, int32_t team);
void outcome_decide(MusterWorld *world);
