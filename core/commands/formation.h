/* A formation says where each agent of a spawn stands. */
#pragma once

#include "world/state.h"

typedef struct {
    const MusterSpawn *spawn;
    double centre[2], extent[2]; /* The centre and size of the box around all places, in metres. */
    double spacing;         /* Neighbours are this many metres apart, which may be less than the spawn asked for. */
    int32_t columns, rings; /* A grid uses the first, and a disc the second. */
    bool is_adjusted;       /* The formation was moved or squeezed to fit on the field. */
} Formation;

/* `spawn` must be filled in, and have at least one agent. */
Formation formation_of(const MusterWorld *world, const MusterSpawn *spawn);
/* Returns the place of the spawn's agent number `index`, whose id seeds a scatter. The place may be in an obstacle. */
Vec formation_place(const MusterWorld *world, const Formation *formation, int32_t index, int32_t id,
                    const Mover *mover);
