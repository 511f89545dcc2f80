/* An idle task is what an agent does while it has no target to fight: it walks to an ordered goal, patrols, or
 * reinforces an ally. Each is a small state machine over the values of IdleTask. */
#pragma once

#include "world/agent.h"

/* Advances the task after this tick's movement: the agent may have arrived, been blocked or finished waiting. */
void update_idle_task(const Agent *agent);
/* Starts a task if the agent's order or archetype calls for one, and returns the move mode that the task needs. */
MoveMode idle_task_move_mode(const Agent *agent);
/* Ends the task, and raises its EXIT event if it has one. */
void leave_idle_task(const Agent *agent);
/* Ends the task because the agent has found a target. An ordered goal is kept, to be resumed after the fight. */
void leave_idle_task_for_target(const Agent *agent);
/* Returns the next tick in which the task needs the agent to think, or NEVER_TICK. */
int32_t idle_task_due(const Agent *agent);

bool is_free_to_reinforce(const Agent *agent);
/* Sends the agent to where the ally in `ally_row` stands now. */
void begin_reinforcing(const Agent *agent, int32_t ally_row);

/* Returns how near to its goal the agent must come to have arrived, in metres. */
float arrival_radius(const Agent *agent);
/* Returns how far from its goal an arrived agent may be pushed before it heads back, in metres. */
float leash_length(const Agent *agent);
