/* A strike is a swing or a projectile at the moment when it lands. It becomes pending hits on its victim, and on each
 * agent in its splash or beam. */
#pragma once

#include "behaviour/delivery.h"

typedef struct {
    Delivery delivery;                  /* Its point of aim is the centre of the splash. */
    const CompiledArchetype *archetype; /* This gives the weapon. */
    int32_t causer_id;                  /* The id of the agent or projectile. */
    Vec velocity;                       /* The velocity of one who charges, in m/s, or zero. */
} Strike;

/* Records the hits on the agent in the row `victim`, wherever it stands, and those of the splash or beam. With NO_ROW
 * there are only the latter. */
void strike_land(MusterWorld *world, const Strike *strike, int32_t victim);
