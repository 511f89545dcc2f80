/* A swing or a projectile that lands: the blows on its victim, and on those in its splash. */
#pragma once

#include "world/state.h"

typedef struct {
    int32_t id, row, team; /* `row` is NO_ROW once it has been recycled. */
} Instigator;

typedef struct {
    Blows *blows; /* Where the blows go. */
    const Kind *kind;
    Instigator instigator;
    MusterCauserKind causer_kind;
    int32_t causer_id;
    Vec source;
    Vec heading; /* The direction of a blow on someone who stands on its source. */
    Vec splash_centre;
} Strike;

/* `victim` is hit wherever it stands. A splash needs none (NO_ROW). */
void strike_land(MusterWorld *world, const Strike *strike, int32_t victim);
