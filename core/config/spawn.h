/* Spawns as a world keeps them. */
#pragma once

#include "muster/scenario.h"

extern const MusterSchema waves_schema; /* Describes a MusterSpawnList. */

/* Sets the count and formation of a spawn that leaves them to its other fields. */
void spawn_fill_in(MusterSpawn *spawn);
