/* The move phase. It updates routes, sums the pushes between overlapping agents, moves everyone, and then updates the
 * grid. */
#include "behaviour/steering.h"
#include "combat/combat.h"
#include "phases/phases.h"

static void route_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = list_due_rows(world, world->agents.route_due, chunk, rows);
    for (int32_t i = 0; i < count && !should_abort_at(world, i); i++) {
        if (i + LOOK_AHEAD < count) {
            prefetch(&world->agents.ai_states[rows[i + LOOK_AHEAD]], sizeof(AiState));
            prefetch(&world->agents.nav_states[rows[i + LOOK_AHEAD]], sizeof(NavState));
        }
        Agent agent = agent_at(world, rows[i]);
        if (!follow_route(&agent, false)) defer(&agent, DEFERRED_ROUTE, (Deferred){0});
    }
}

static void find_routes(MusterWorld *world) {
    for_each_chunk(world, route_chunk);
    /* Routes that need something built are planned on one thread. They go in the order of rows, where
     * neighbours want the same fields. The order changes no route. */
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        const DeferredList *unrouted = &world->chunks.items[chunk].deferred[DEFERRED_ROUTE];
        for (int32_t i = 0; i < unrouted->count && !should_abort(world); i++) {
            Agent agent = agent_at(world, unrouted->items[i].row);
            follow_route(&agent, true);
        }
    }
}

static void collide_band(void *argument, int32_t band) {
    MusterWorld *world = argument;
    world->kernels->collide[world->rules->crowd_kernels](world, grid_band(&world->grid, band));
}

static void walk_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    TerrainStep terrain_steps[CHUNK_ROWS];
    int32_t count = world->kernels->walk(world, chunk_rows(world, chunk), terrain_steps);
    for (int32_t i = 0; i < count && !should_abort_at(world, i); i++) {
        if (i + LOOK_AHEAD < count) {
            prefetch(&world->agents.ai_states[terrain_steps[i + LOOK_AHEAD].row], sizeof(AiState));
            prefetch(&world->agents.debuff_states[terrain_steps[i + LOOK_AHEAD].row], sizeof(DebuffState));
            __builtin_prefetch(&world->agents.z[terrain_steps[i + LOOK_AHEAD].row]);
        }
        Agent agent = agent_at(world, terrain_steps[i].row);
        finish_terrain_step(&agent, terrain_steps[i].from);
    }
}

static void place_stranded_agents(MusterWorld *world) {
    const DeferredRefs *stranded = gather_deferred(world, DEFERRED_PLACEMENT);
    for (int32_t i = 0; i < stranded->count; i++) {
        Agent agent = agent_at(world, stranded->items[i]->row);
        move_agent_to_free_place(&agent);
        world->agents.clearance[agent.row] = 0;
        world->agents.think_due[agent.row] = agent.tick;
    }
}

void phase_move(MusterWorld *world) {
    if (needs_routes(world)) find_routes(world);
    if (world->grid.is_stale && !grid_build(world, false)) return;
    run_in_parallel(world, grid_band_count(&world->grid), collide_band, world);
    for_each_chunk(world, walk_chunk);
    if (world->terrain.map.heights) place_stranded_agents(world);
    grid_update(world);
}
