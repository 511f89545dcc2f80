/* Whether a scenario leaves anything to its seed. */
#pragma once

#include "muster/scenario.h"

/* Returns false if nothing in it draws on the seed, but for the ticks in which agents look round and what only shows,
 * such as clips and FX. */
bool scenario_has_chance(const MusterScenario *scenario);
