/* What the core needs in order to keep spawns, beyond their public schema. */
#pragma once

#include "muster/scenario.h"

/* Fills in a spawn's count and formation, if they were left to follow from its other fields. */
void spawn_fill_in(MusterSpawn *spawn);
