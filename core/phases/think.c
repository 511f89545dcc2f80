/* Trace, behaviour and attacks, and then projectiles: all that strikes a blow. */
#include "combat/combat.h"
#include "phases/phases.h"

static void list_outgoing_blows(MusterWorld *world, int32_t index) {
    Chunk *chunk = &world->chunks.items[index];
    for (int32_t i = 0; i < chunk->blows.count; i++) {
        if (chunk_of(world, chunk->blows.items[i].victim_row) == chunk) continue;
        Blow **entry = ARRAY_ADD(&world->memory, &chunk->outgoing);
        if (entry) *entry = &chunk->blows.items[i];
    }
}

static void think_chunk(void *argument, int32_t chunk) {
    enum { LOOK_AHEAD = 4 };
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = world->kernels->watch(world, chunk_rows(world, chunk), rows);
    for (int32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) __builtin_prefetch(&world->agents.minds[rows[i + LOOK_AHEAD]]);
        Agent agent = agent_at(world, rows[i]);
        think(&agent);
    }
    list_outgoing_blows(world, chunk);
}

void phase_think(MusterWorld *world) {
    for_each_chunk(world, think_chunk);
}

void phase_projectiles(MusterWorld *world) {
    projectiles_fire(world);
    projectiles_fly(world);
}
