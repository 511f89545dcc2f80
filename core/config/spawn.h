/* What the core needs in order to keep spawns, beyond their public schema. */
#pragma once

#include "muster/scenario.h"

extern const MusterSchema waves_schema; /* This schema describes a MusterSpawnList of waves. */

/* Fills in a spawn's count and formation, if they were left to follow from its other fields. */
void spawn_fill_in(MusterSpawn *spawn);
