/* The pool of agents. A new agent takes a new row at the end of the table and reuses a free slot. A recycled agent
 * leaves an empty row, until the rows are next sorted. */
#pragma once

#include "world/state.h"

/* Returns how many agents there are, corpses included. */
static inline int32_t pool_agent_count(const MusterWorld *world) {
    return world->row_of_slot.count - world->free_slots.count;
}

/* Makes room for `more` further agents, so that `pool_alloc` cannot fail for them. */
bool pool_reserve(MusterWorld *world, int64_t more);
/* Returns a new row, which is all zero except for a new id and a slot. */
int32_t pool_alloc(MusterWorld *world);
void pool_free(MusterWorld *world, int32_t row);
/* Clears a row's target, timers and clearance, so that no phase visits it. */
void pool_blank_row(Agents *agents, int32_t row);

/* Returns the index in `handles_by_id` of the first handle with at least that id. */
int32_t pool_seek(const MusterWorld *world, int64_t id);
/* Returns the row of the agent with that id, or NO_ROW. */
int32_t pool_find(const MusterWorld *world, int32_t id);
/* Removes recycled agents from `handles_by_id`, once they are more than a quarter of it. */
void pool_drop_stale_handles(MusterWorld *world);

/* Every so often, closes the gaps between rows and sorts them by position, so that neighbours on the field are near in
 * memory too. */
void sort_rows_if_due(MusterWorld *world);
