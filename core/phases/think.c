/* Trace, behaviour and attacks, and then projectiles: all that strikes a blow. */
#include "behaviour/think.h"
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

PREFETCHER fetch_thinker(const Agents *agents, int32_t row) {
    const void *const cells[] = {
        agents->id + row,    agents->slot + row,  agents->tag + row,      agents->stance + row,  agents->pace + row,
        agents->x + row,     agents->y + row,     agents->z + row,        agents->face_x + row,  agents->face_y + row,
        agents->aim_x + row, agents->aim_y + row, agents->aim_near + row, agents->aim_far + row,
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cells); i++) __builtin_prefetch(cells[i]);
    prefetch(&agents->minds[row], sizeof(Mind));
}

PREFETCHER look_ahead(const Agents *agents, const int32_t *rows, int32_t count) {
    if (count > LOOK_AHEAD) fetch_thinker(agents, rows[LOOK_AHEAD]);
    if (count > HALF_WAY && agents->minds[rows[HALF_WAY]].errand != ERRAND_NONE)
        prefetch(&agents->travels[rows[HALF_WAY]], sizeof(Travel));
}

static void think_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = world->kernels->watch(world, chunk_rows(world, chunk), rows);
    for (int32_t i = 0; i < count && !must_give_up_at(world, i); i++) {
        look_ahead(&world->agents, rows + i, count - i);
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
