/* Move: routes, pushes and steps, and then the grid of where everyone has ended up. */
#include "behaviour/steering.h"
#include "combat/combat.h"
#include "phases/phases.h"

static void route_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = list_due_rows(world, world->agents.route_due, chunk, rows);
    for (int32_t i = 0; i < count && !must_give_up_at(world, i); i++) {
        if (i + LOOK_AHEAD < count) {
            prefetch(&world->agents.minds[rows[i + LOOK_AHEAD]], sizeof(Mind));
            prefetch(&world->agents.travels[rows[i + LOOK_AHEAD]], sizeof(Travel));
        }
        Agent agent = agent_at(world, rows[i]);
        if (!follow_route(&agent, false)) leave_note(&agent, NOTE_UNROUTED, (Note){0});
    }
}

static void find_routes(MusterWorld *world) {
    for_each_chunk(world, route_chunk);
    /* In the order of rows, where neighbours want the same fields. The order changes no route. */
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        const Notes *unrouted = &world->chunks.items[chunk].notes[NOTE_UNROUTED];
        for (int32_t i = 0; i < unrouted->count && !must_give_up(world); i++) {
            Agent agent = agent_at(world, unrouted->items[i].row);
            follow_route(&agent, true);
        }
    }
}

static void collide_band(void *argument, int32_t band) {
    MusterWorld *world = argument;
    Range strips = grid_band(&world->grid, band);
    for (int32_t strip = strips.begin; strip < strips.end; strip++) world->kernels->collide(world, strip);
}

static void walk_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    Stride strides[CHUNK_ROWS];
    int32_t count = world->kernels->walk(world, chunk_rows(world, chunk), strides);
    for (int32_t i = 0; i < count && !must_give_up_at(world, i); i++) {
        Agent agent = agent_at(world, strides[i].row);
        finish_stride(&agent, strides[i].from);
    }
}

void phase_move(MusterWorld *world) {
    if (!terrain_is_empty(&world->terrain)) find_routes(world);
    if (world->grid.is_stale && !grid_build(world, false)) return;
    run_in_parallel(world, grid_band_count(&world->grid), collide_band, world);
    for_each_chunk(world, walk_chunk);
    grid_update(world);
}
