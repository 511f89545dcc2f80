/* A strike is a swing or a projectile at the moment when it lands. It becomes a pending hit on its victim, and one on
 * each agent in its splash. */
#pragma once

#include "world/state.h"

typedef struct {
    int32_t id, row, team; /* `row` is NO_ROW if the instigator has been recycled. */
} Instigator;

typedef struct {
    PendingHits *hits;                  /* The hits are appended to this list. */
    const CompiledArchetype *archetype; /* The instigator's archetype gives the damage. */
    Instigator instigator;
    MusterCauserKind causer_kind;
    int32_t causer_id;
    Vec source;  /* The hit on the victim points away from here. */
    Vec heading; /* A hit points this way if its victim stands exactly on its source. */
    Vec splash_centre;
} Strike;

/* Records a hit on the agent in the row `victim`, wherever it stands, and the hits of the splash. With NO_ROW there is
 * only the splash. */
void strike_land(MusterWorld *world, const Strike *strike, int32_t victim);
