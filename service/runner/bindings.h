/* Bindings record which receiver each agent is bound to. They are kept as a log of changes, each with the first tick
 * that it holds for, so that events which are simulated again reach the same receivers as they did live. An epoch
 * begins with no bindings. */
#pragma once

#include "muster/events.h"
#include "service/runner/id_ranges.h"
#include "service/runner/job.h"
#include "service/runner/metadata.h"

/* The functions from here to bindings_view are for the world's turn. Agents are bound only to a receiver that
 * exists. */

/* Binds these agents from the next tick on. An empty name unbinds them. */
void bindings_add(LiveWorld *world, const char *receiver, const IdRange *ranges, int32_t count);
/* Binds the agents that a spawn has just made. `receiver` may be NULL. */
void bindings_add_group(LiveWorld *world, const char *receiver, int32_t first_id, int32_t count);
/* Binds the first agents of a world that has just been created from its scenario. */
void bindings_add_first_spawns(LiveWorld *world);
/* Binds the waves of a tick that has just run. It adds nothing for a tick that is being run again. */
void bindings_add_waves(LiveWorld *world, int32_t epoch, const MusterEvents *events);
void bindings_drop_before(WorldMetadata *metadata, int32_t epoch);

/* Returns the name of the agent's current receiver or a JSON null, or NULL when memory runs out. */
json_t *bindings_view(LiveWorld *world, int32_t unique_id);

/* The agents that are bound to one receiver, followed through time. Any thread may keep one. Start with it zeroed, and
 * free `ids.items` at the end. */
typedef struct {
    IdRanges ids;
    int32_t epoch;
    char last_name[METADATA_NAME_SIZE]; /* The name of the last binding that was applied to `ids`. */
} BoundAgents;

/* Brings the set up to a tick that has been published. Returns false when memory runs out. */
bool bound_agents_advance(BoundAgents *bound, WorldMetadata *metadata, const char *receiver, int32_t epoch,
                          int32_t tick);
