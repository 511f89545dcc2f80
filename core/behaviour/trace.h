/* Target acquisition, which the API calls the trace. An agent scans the grid for enemies once in each `trace.cooldown`,
 * and loses a target that is gone or has moved too far away. */
#pragma once

#include "world/agent.h"

/* Drops a target that is lost, or else scans for one if a scan is due. */
void trace(const Agent *agent);
/* Does a scan that `trace` has deferred, in which the pathfinder says whom the agent can get at. No worker may be
 * running. */
void trace_by_paths(const Agent *agent);
/* Tells an agent that retaliates who has hit it. It answers in the next tick. */
void note_provocation(const Agent *agent, int32_t instigator_id);
/* Takes the target of the agent's ATTACK order. */
void take_ordered_target(const Agent *agent);
/* Clears the agent's target, if it has one, and ends the aiming and the chase that depended on it. */
void drop_target(const Agent *agent);
/* Drops the target, gives up an order to attack it, and schedules a scan for the next tick. */
void lose_target(const Agent *agent);
/* Returns the tick of the agent's next scan, or NEVER_TICK. */
int32_t trace_due(const Agent *agent, bool is_in_reach);
/* Returns the square of the distance beyond which the agent loses its target. */
float losing_distance_squared(const Agent *agent);
