/* The think phase, in which woken agents pick targets, attack and choose how to move, and the projectile phase after
 * it. Both only record hits, which land in the react phase. */
#include "behaviour/think.h"
#include "behaviour/move_mode.h"
#include "behaviour/seek.h"
#include "behaviour/trace.h"
#include "combat/combat.h"
#include "crowd/yielding.h"
#include "phases/phases.h"
#include "world/orders.h"

PREFETCHER fetch_thinker(const Agents *agents, int32_t row) {
    const void *const cells[] = {
        agents->steer_flags + row, agents->desired_speed + row, agents->face_x + row,
        agents->face_y + row,      agents->seek_x + row,        agents->seek_y + row,
        agents->seek_near + row,   agents->seek_far + row,      agents->vx + row,
        agents->vy + row,          agents->progress + row,      agents->animation_due + row,
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cells); i++) __builtin_prefetch(cells[i]);
    prefetch_for_event(agents, row);
    prefetch(&agents->ai_states[row], sizeof(AiState));
}

/* Prefetches for the agents that think next. An agent's navigation state is fetched only if its AI state, fetched
 * earlier, shows that it has an idle task. */
PREFETCHER look_ahead(const Agents *agents, const int32_t *rows, int32_t count) {
    if (count > LOOK_AHEAD) fetch_thinker(agents, rows[LOOK_AHEAD]);
    if (count > HALF_WAY && agents->ai_states[rows[HALF_WAY]].idle_task != IDLE_TASK_NONE)
        prefetch(&agents->nav_states[rows[HALF_WAY]], sizeof(NavState));
}

static void think_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = world->kernels->wake(world, chunk_rows(world, chunk), rows);
    for (int32_t i = 0; i < count && !should_abort_at(world, i); i++) {
        look_ahead(&world->agents, rows + i, count - i);
        Agent agent = agent_at(world, rows[i]);
        think(&agent);
    }
}

static void look_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    const DeferredList *lookers = &world->chunks.items[chunk].deferred[DEFERRED_LOOK];
    for (int32_t i = 0; i < lookers->count && !should_abort_at(world, i); i++) {
        Agent agent = agent_at(world, lookers->items[i].row);
        look_at_neighbours(&agent);
    }
}

static void check_paths(MusterWorld *world) {
    const DeferredRefs *wary = gather_deferred(world, DEFERRED_PATH_CHECK);
    for (int32_t i = 0; i < wary->count && !should_abort(world); i++) {
        Agent agent = agent_at(world, wary->items[i]->row);
        trace_by_paths(&agent);
        choose_move_mode(&agent, agent.tick + 1);
    }
}

static void send_seekers(MusterWorld *world) {
    const DeferredRefs *seekers = gather_deferred(world, DEFERRED_SEEK);
    if (seekers->count == 0) return;
    TeamMap map;
    if (!world->scenario.fog) team_map_fill(&map, world);
    for (int32_t i = 0; i < seekers->count && !should_abort_at(world, i); i++) {
        Agent agent = agent_at(world, seekers->items[i]->row);
        if (agent_has_target(&agent)) continue;
        choose_place_to_seek(&agent, &map);
        choose_move_mode(&agent, agent.tick + 1);
    }
}

static void start_queued_orders(MusterWorld *world) {
    const DeferredRefs *done = gather_deferred(world, DEFERRED_NEXT_ORDER);
    for (int32_t i = 0; i < done->count; i++) queue_advance(world, done->items[i]->row);
}

void phase_think(MusterWorld *world) {
    for_each_chunk(world, think_chunk);
    check_paths(world);
    send_seekers(world);
    if (has_deferred(world, DEFERRED_LOOK)) for_each_chunk(world, look_chunk);
    start_queued_orders(world);
}

void phase_projectiles(MusterWorld *world) {
    projectiles_fire(world);
    projectiles_fly(world);
}
