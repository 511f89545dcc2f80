/* The appear phase. Agents pass through their stages of life, and those that are new or have a new order choose how to
 * move. */
#include "behaviour/life.h"
#include "behaviour/move_mode.h"
#include "behaviour/order.h"
#include "phases/phases.h"

/* This spares a selector from looking through the chunk for those who are not in the grid yet. */
static void note_if_all_active(MusterWorld *world, int32_t chunk) {
    const Agents *agents = &world->agents;
    IndexRange rows = chunk_rows(world, chunk);
    while (rows.begin < rows.end &&
           (is_present(agents, rows.begin) || !has_yet_to_appear(&agents->ai_states[rows.begin])))
        rows.begin++;
    world->chunks.items[chunk].is_all_active = rows.begin == rows.end;
}

static void age_chunk(void *world, int32_t chunk) {
    int32_t rows[CHUNK_ROWS];
    int32_t count = list_due_rows(world, ((MusterWorld *)world)->agents.life_due, chunk, rows);
    for (int32_t i = 0; i < count; i++) {
        Agent agent = agent_at(world, rows[i]);
        advance_life(&agent);
    }
    if (!((MusterWorld *)world)->chunks.items[chunk].is_all_active) note_if_all_active(world, chunk);
}

static void replan_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = row_set_take(&world->chunks.items[chunk].needs_replan, chunk * CHUNK_ROWS, rows);
    for (int32_t i = 0; i < count; i++) {
        Agent agent = agent_at(world, rows[i]);
        if (agent.ai->has_new_order) begin_order(&agent);
        choose_move_mode(&agent, agent.tick);
        world->agents.think_due[agent.row] = agent.tick;
    }
}

void phase_appear(MusterWorld *world) {
    for_each_chunk(world, age_chunk);
    bool must_anyone_replan = false;
    for (int32_t i = 0; i < chunk_count(world); i++) {
        const Chunk *chunk = &world->chunks.items[i];
        world->grid.is_stale |= chunk->has_newcomers;
        must_anyone_replan |= !row_set_is_empty(&chunk->needs_replan);
    }
    /* This is a pass of its own, because an order reads whether its target is present, which the first pass changes. */
    if (must_anyone_replan) for_each_chunk(world, replan_chunk);
}
