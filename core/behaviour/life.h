/* The stages of an agent's life: spawned, hidden, appearing, active and corpse, and then back to the pool. */
#pragma once

#include "world/agent.h"

/* Moves the agent through the stages whose time has come, or recycles it. An active agent is marked to replan. */
void advance_life(const Agent *agent);
/* Makes the agent a corpse. `cause` is a MUSTER_DEATH_ state, and `instigator_id` may be MUSTER_NOBODY. */
void die(const Agent *agent, int cause, int32_t instigator_id, int32_t killer_team);
/* Takes the agent out of play, so that it can no longer act, be found or be pushed. */
void remove_from_play(const Agent *agent);
