/* Casting abilities, on a CAST order or by `autocast`. One with no cast time interrupts nothing. Energy is paid, and
 * the cooldown begins, when the cast lands. An agent casts at most once in a tick. */
#pragma once

#include "world/agent.h"

/* Goes on with the cast under way, or begins one that is due. */
void use_abilities(const Agent *agent);
/* Ends a cast that has not landed, at no cost. */
void cancel_cast(const Agent *agent);
/* Returns whether the agent is casting, or has come near enough to carry out its CAST order. */
bool stands_to_cast(const Agent *agent);
/* Returns the next tick in which the agent's abilities need it to think, or NEVER_TICK. */
int32_t abilities_due(const Agent *agent);
