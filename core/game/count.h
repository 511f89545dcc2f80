/* Counting the agents that a selector picks, which triggers do in every tick. */
#pragma once

#include "world/state.h"

/* The count may stop once it has reached `enough`. Those who have yet to appear count, and those who are being
 * despawned do not. Looking for the latter is slow, so it is done only with `may_be_despawning`. */
int32_t count_agents(MusterWorld *world, const MusterSelector *selector, int32_t enough, bool may_be_despawning);
