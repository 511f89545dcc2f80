/* The phase between moving and thinking, which only a world with fog has. */
#pragma once

#include "behaviour/agent.h"

void phase_fog(MusterWorld *world);

/* behaviour/trace.c: it gives up its target, and any order to attack that, and looks again in the next tick. */
void lose_target(const Agent *agent);
