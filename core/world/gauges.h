/* The tables that are kept by slot: each agent's gauges, and its places for statuses. A world whose scenario has no use
 * for one leaves it empty, and a slot never moves, so they cost nothing when rows are sorted. */
#pragma once

#include "world/state.h"

static inline int32_t statuses_per_agent(const MusterWorld *world) {
    return min_int(world->scenario.statuses.count, MUSTER_MAX_STATUSES_HELD);
}

/* The agent's archetype must have gauges, or have had them. */
static inline Gauges *gauges_of(const MusterWorld *world, int32_t row) {
    return &world->gauges.items[world->agents.slot[row]];
}

/* Makes room for that many slots in all. */
bool slot_tables_reserve(MusterWorld *world, int64_t slots);
/* Gives the tables that are in use zeroed rows for all slots, for which room must be reserved. */
void slot_tables_fit(MusterWorld *world);
/* Returns whether a loaded world's tables have the right sizes, and hold what its agents could have. */
bool slot_tables_are_sound(const MusterWorld *world);

/* Gives a new agent its shield and energy. */
void gauges_start(const MusterWorld *world, int32_t row);
/* Fits an agent's gauges to its archetype, whose abilities had `old_keys`. Each ability keeps the cooldown of the one
 * with its name. */
void gauges_refit(const MusterWorld *world, int32_t row, const int32_t old_keys[MUSTER_MAX_ABILITIES]);
void gauges_clear(const MusterWorld *world, int32_t row);
int64_t initial_energy(const CompiledArchetype *archetype);
