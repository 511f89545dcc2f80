/* Stuck detection. Twice a second a walking agent compares the distance that it has gained with what its speed should
 * have brought, to learn whether it is in a jam or as near to its goal as it will get. */
#pragma once

#include "world/agent.h"

/* Starts a new measuring period from the agent's present position. */
void restart_progress_check(const Agent *agent);
/* Returns the tick of the agent's next check. */
int32_t progress_due(const Agent *agent);
/* Makes the check if a whole period has passed. Returns true if others block the agent so that it should stop. */
bool check_progress(const Agent *agent);
