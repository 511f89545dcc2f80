/* The state of a game: the teams' counters, and the timers of powers and triggers. */
#pragma once

#include "world/state.h"

/* Gives a new world's tables their rows. Returns false if memory runs out. */
bool game_begin(MusterWorld *world);
/* Returns whether a loaded world's tables have the rows that its scenario needs. */
bool game_is_sound(const MusterWorld *world);

/* Returns the teams that a scenario with counters or powers has a part for, which may never have an agent. */
uint32_t teams_named_in(const MusterScenario *scenario);

/* The name must be that of one of the scenario's counters. */
CounterState *counter_of(const MusterWorld *world, const char *name, int32_t team);
/* Adds an amount that many times. A counter stops at a million million either way. */
void counter_add(const MusterWorld *world, const char *name, int32_t team, double amount, int32_t times);
/* Raises an event for each counter that has changed since its last one. */
void counters_announce(MusterWorld *world);
/* Returns whether any of the team's counters differs from its first value. */
bool has_changed_counter(const MusterWorld *world, int32_t team);

/* Returns the index of the power with that name, which must exist. */
int32_t find_power(const MusterScenario *scenario, const char *name);
