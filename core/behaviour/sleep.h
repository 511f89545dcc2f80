/* Falling asleep and waking up. Each function raises its event, and does nothing if the agent is in that state
 * already. */
#pragma once

#include "world/agent.h"

void fall_asleep(const Agent *agent);
/* Waking also ends a SLEEP order. */
void wake_up(const Agent *agent);
