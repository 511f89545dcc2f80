/* The attack state machine. A swing goes through aiming, winding up, following through and cooling, and raises an
 * `attack` event at each change. Its damage is only recorded here, and lands in the react phase. */
#pragma once

#include "world/agent.h"

/* Advances the agent's swing, and starts one if its target is in reach. */
void attack(const Agent *agent);
/* Cancels a swing that is still aiming, and raises the MUSTER_ATTACK_ `state` as the reason. Later stages go on. */
void stop_aiming(const Agent *agent, int state);
/* Returns the next tick in which the swing needs the agent to think, or NEVER_TICK. */
int32_t attack_due(const Agent *agent, bool is_in_reach);
