/* A walk is the part that all idle tasks share: a goal, and how near to it the agent must come. */
#pragma once

#include "world/agent.h"

/* Sets the agent's idle task, and has it plan a way to the goal. */
void start_walk(const Agent *agent, IdleTask idle_task, Vec goal);

/* Returns how near to its goal the agent must come to have arrived, in metres. */
float arrival_radius(const Agent *agent);
/* Returns how far from its goal an arrived agent may be pushed before it heads back, in metres. */
float rest_radius(const Agent *agent);

/* Returns the tick in which an agent gives up a walk to that place, if nobody has ordered it. */
int32_t tick_of_giving_up(const Agent *agent, Vec goal);

/* An agent that watches something which raises no wake of its own looks at it this often. */
static inline int32_t poll_period(const Agent *agent) {
    return world_ticks(agent->world, 0.2);
}
static inline int32_t next_poll_tick(const Agent *agent) {
    return next_staggered_tick(agent, poll_period(agent));
}
