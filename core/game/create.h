/* Making a world from a scenario that is known to be sound. */
#pragma once

#include "muster/world.h"

/* Works like muster_world_create, for a scenario that has passed check_scenario_for_world. */
MusterWorld *world_create(const MusterScenario *scenario, const MusterRuntime *runtime, MusterError *error);
