/* Pool and appear: agents come and go, and take up the orders given since the last tick. */
#include "behaviour/course.h"
#include "behaviour/life.h"
#include "behaviour/order.h"
#include "phases/phases.h"

static void age_chunk(void *world, int32_t chunk) {
    int32_t rows[CHUNK_ROWS];
    int32_t count = list_due_rows(world, ((MusterWorld *)world)->agents.life_due, chunk, rows);
    for (int32_t i = 0; i < count; i++) {
        Agent agent = agent_at(world, rows[i]);
        grow_older(&agent);
    }
}

static void stir_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = row_set_take(&world->chunks.items[chunk].stirred, chunk * CHUNK_ROWS, rows);
    for (int32_t i = 0; i < count; i++) {
        Agent agent = agent_at(world, rows[i]);
        if (agent.mind->has_new_order) begin_order(&agent);
        choose_course(&agent, agent.tick);
        world->agents.think_due[agent.row] = agent.tick;
    }
}

void phase_appear(MusterWorld *world) {
    for_each_chunk(world, age_chunk);
    bool is_anyone_stirred = false;
    for (int32_t i = 0; i < chunk_count(world); i++) {
        const Chunk *chunk = &world->chunks.items[i];
        world->grid.is_stale |= chunk->has_newcomers;
        is_anyone_stirred |= row_set_count(&chunk->stirred) > 0;
    }
    /* A pass of its own, because an order looks at whether its target is present. */
    if (is_anyone_stirred) for_each_chunk(world, stir_chunk);
}
