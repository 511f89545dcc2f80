/* The pool of agents: rows, slots, and finding an agent by its id. */
#pragma once

#include "world/state.h"

static inline int32_t pool_agent_count(const MusterWorld *world) {
    return world->row_of_slot.count - world->free_slots.count;
}

/* Makes room for more agents, so that taking them cannot fail. */
bool pool_reserve(MusterWorld *world, int64_t more);
/* A row of zeros with a new id and a slot. */
int32_t pool_take(MusterWorld *world);
void pool_give_back(MusterWorld *world, int32_t row);
/* Makes a row one that holds nobody, and that no phase looks at. */
void pool_blank_row(Agents *agents, int32_t row);

/* The place in the roster of the first agent with at least that id. */
int32_t pool_seek(const MusterWorld *world, int64_t id);
int32_t pool_find(const MusterWorld *world, int32_t id);
void pool_drop_stale_handles(MusterWorld *world);

/* Now and then, closes the gaps between rows and sorts them by place, so that neighbours are near in memory too. */
void regroup_if_due(MusterWorld *world);
