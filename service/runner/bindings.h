/* Which receiver each agent is bound to. It is kept as a log of changes, each with the first tick that it holds for, so
 * that events which are made again reach the same receivers as they did live. An epoch begins with no bindings. */
#pragma once

#include "muster/events.h"
#include "service/runner/id_ranges.h"
#include "service/runner/job.h"
#include "service/runner/roster.h"

/* On the world's turn. Only a receiver that exists gets agents. */

/* From the next tick on. An empty name unbinds. */
void bindings_add(LiveWorld *world, const char *receiver, const IdRange *ranges, int32_t count);
/* Of a spawn that has just made these agents. `receiver` may be NULL. */
void bindings_add_group(LiveWorld *world, const char *receiver, int32_t first_id, int32_t count);
/* Of a world that has just been made from its scenario. */
void bindings_add_first_spawns(LiveWorld *world);
/* Of a tick that has just run. It does nothing new for one that is run again. */
void bindings_add_waves(LiveWorld *world, int32_t epoch, const MusterEvents *events);
void bindings_drop_before(Roster *roster, int32_t epoch);

/* The name of the agent's receiver now, or null. NULL without memory. */
json_t *bindings_view(LiveWorld *world, int32_t unique_id);

/* From any thread: the agents of one receiver, followed through time. All zero is a start. Free `ids.items`. */
typedef struct {
    IdRanges ids;
    int32_t epoch;
    char last_name[ENTRY_NAME_SIZE];
} BoundAgents;

/* Moves on to a tick that has been published. False without memory. */
bool bound_agents_advance(BoundAgents *bound, Roster *roster, const char *receiver, int32_t epoch, int32_t tick);
