/* Starting an order. A command only stores the order with the agent, which begins it at the start of the next tick. */
#pragma once

#include "world/agent.h"

/* Ends what the agent was doing, and starts its stored order. */
void begin_order(const Agent *agent);
