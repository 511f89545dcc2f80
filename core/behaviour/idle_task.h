/* An idle task is what an agent does while it has no target to fight: it walks to an ordered goal, patrols,
 * reinforces an ally, follows, steers, seeks or goes back to its station. Each is a small state machine over the values
 * of IdleTask. */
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

/* Has an agent that was at the end of its leash go back to its station. */
void go_back(const Agent *agent);
