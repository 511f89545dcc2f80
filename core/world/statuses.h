/* Putting statuses on an agent and taking them off. Each agent has a few places for them, so a worker can change those
 * of its own agents with no lock and no allocation. */
#pragma once

#include "world/agent.h"
#include "world/modifiers.h"

/* Returns the index of the scenario's status with that name, or -1. */
int32_t find_status(const MusterScenario *scenario, const char *name);
/* Returns NULL if the agent does not have that status. */
HeldStatus *find_held_status(const MusterWorld *world, int32_t row, int32_t index);

/* Adds a stack of `given.index`, from the source, team and direction in `given`. If the agent has no place left, the
 * status that would end first makes room. Returns whether more has changed than its time. */
bool status_add(const Agent *agent, HeldStatus given);
void status_remove(const Agent *agent, HeldStatus *held);
void statuses_clear(const Agent *agent);
/* Returns the next tick in which one of the agent's statuses ends or has its effects, or NEVER_TICK. */
int32_t statuses_due(const Agent *agent);

static inline int32_t status_interval(const MusterWorld *world, const MusterStatusConfig *config) {
    return max_int(1, world_ticks(world, config->interval));
}
