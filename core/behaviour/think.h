/* One agent's turn in the think phase. An agent thinks only when its timer is due or a kernel has woken it. */
#pragma once

#include "world/agent.h"

/* Updates the agent's idle task, target, swing and move mode, in that order. */
void think(const Agent *agent);
