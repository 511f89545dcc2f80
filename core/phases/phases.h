/* The phases of a tick, in order. Each reads the state that the last one left. */
#pragma once

#include "world/state.h"

void phase_appear(MusterWorld *world);
void phase_move(MusterWorld *world);
void phase_fog(MusterWorld *world);
void phase_think(MusterWorld *world);
void phase_projectiles(MusterWorld *world);
void phase_react(MusterWorld *world);
void phase_report(MusterWorld *world);
void phase_fx(MusterWorld *world);
void phase_drain(MusterWorld *world);

/* A listed row's records are rarely in the cache, so a loop asks for those of the row that is this far ahead. */
enum { LOOK_AHEAD = 6 };

/* gcc takes a function that only prefetches for one that does nothing, and drops the call unless it is inlined. */
#define PREFETCHER static inline __attribute__((always_inline)) void

PREFETCHER prefetch(const void *record, size_t size) {
    __builtin_prefetch(record);
    __builtin_prefetch((const char *)record + size - 1);
}

/* The rows of a chunk whose timer in `due` has come. */
static inline int32_t list_due_rows(const MusterWorld *world, const int32_t *due, int32_t chunk,
                                    int32_t rows[CHUNK_ROWS]) {
    return world->kernels->list_due(due, chunk_rows(world, chunk), world->facts.tick, rows);
}
