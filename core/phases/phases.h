/* The phases of a tick, in the order in which step.c runs them. Each reads the state that the one before has left. */
#pragma once

#include "support/prefetch.h"
#include "world/state.h"

void phase_appear(MusterWorld *world);
void phase_terrain(MusterWorld *world);
void phase_move(MusterWorld *world);
void phase_fog(MusterWorld *world);
void phase_think(MusterWorld *world);
void phase_projectiles(MusterWorld *world);
void phase_effects(MusterWorld *world);
void phase_react(MusterWorld *world);
void phase_credit(MusterWorld *world);
void phase_fx(MusterWorld *world);
void phase_drain(MusterWorld *world);

/* Lists the rows of a chunk whose timer in the column `due` has come, and returns their count. */
static inline int32_t list_due_rows(const MusterWorld *world, const int32_t *due, int32_t chunk,
                                    int32_t rows[CHUNK_ROWS]) {
    return world->kernels->list_due(due, chunk_rows(world, chunk), world->scalars.tick, rows);
}
