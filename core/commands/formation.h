/* Where the agents of a spawn stand. */
#pragma once

#include "world/state.h"

typedef struct {
    const MusterSpawn *spawn;
    double centre[2], extent[2]; /* Of the box around all places. */
    double spacing;
    int32_t columns, rings;
    bool is_adjusted; /* It was moved or squeezed to fit on the field. */
} Formation;

/* `spawn` is filled in, and has at least one agent. */
Formation formation_of(const MusterWorld *world, const MusterSpawn *spawn);
/* The place of the spawn's agent number `index`, which gets that id. It may be in an obstacle. */
Vec formation_place(const MusterWorld *world, const Formation *formation, int32_t index, int32_t id, float radius);
