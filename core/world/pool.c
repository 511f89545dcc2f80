/* Allocating and freeing agents' rows and slots, and the list of handles by which an id is found. */
#include "world/pool.h"

#include "muster/bisect.h"
#include "world/gauges.h"
#include "world/orders.h"

static bool reserve_chunks(MusterWorld *world, int64_t rows) {
    int64_t wanted = (rows + CHUNK_ROWS - 1) / CHUNK_ROWS;
    if (wanted > world->chunks.capacity) {
        /* Allocate exactly as many as are needed, because chunks are large and most worlds have only one. */
        Chunk *items = memory_resize(&world->memory, world->chunks.items,
                                     (size_t)world->chunks.capacity * sizeof *items, (size_t)wanted * sizeof *items);
        if (!items) return false;
        memset(items + world->chunks.count, 0, (size_t)(wanted - world->chunks.count) * sizeof *items);
        world->chunks.items = items;
        world->chunks.count = world->chunks.capacity = (int32_t)wanted;
    }
    return true;
}

bool pool_reserve(MusterWorld *world, int64_t more) {
    Memory *memory = &world->memory;
    int64_t rows = world->agents.count + more, new_slots = more - world->free_slots.count;
    return rows <= KEY_ROW_MASK && table_reserve(memory, &agents_layout, &world->agents, rows) &&
           ARRAY_RESERVE_TOTAL(memory, &world->row_of_slot, world->row_of_slot.count + new_slots) &&
           ARRAY_RESERVE_TOTAL(memory, &world->handles_by_id, world->handles_by_id.count + more) &&
           reserve_chunks(world, rows);
}

int32_t pool_alloc(MusterWorld *world) {
    Agents *agents = &world->agents;
    int32_t row = agents->count++;
    agents->id[row] = world->scalars.next_agent_id++;
    agents->slot[row] =
        world->free_slots.count > 0 ? world->free_slots.items[--world->free_slots.count] : world->row_of_slot.count++;
    world->row_of_slot.items[agents->slot[row]] = row;
    world->handles_by_id.items[world->handles_by_id.count++] = handle_of(agents, row);
    world->scalars.unsorted_rows++;
    chunk_of(world, row)->is_all_active = false;
    return row;
}

void pool_blank_row(Agents *agents, int32_t row) {
    agents->target_row[row] = NO_ROW;
    agents->clearance[row] = FAR;
    agents->life_due[row] = agents->route_due[row] = agents->think_due[row] = agents->animation_due[row] = NEVER_TICK;
}

void pool_free(MusterWorld *world, int32_t row) {
    Agents *agents = &world->agents;
    queue_clear(world, row);
    gauges_clear(world, row);
    int32_t *free_slot = ARRAY_ADD(&world->memory, &world->free_slots);
    if (free_slot) *free_slot = agents->slot[row];
    world->row_of_slot.items[agents->slot[row]] = NO_ROW;
    agents->id[row] = 0;
    agents->ai_states[row].life = LIFE_NONE;
    pool_blank_row(agents, row);
}

int32_t pool_seek(const MusterWorld *world, int64_t id) {
    const AgentHandle *handles_by_id = world->handles_by_id.items;
    int32_t low = 0, high = world->handles_by_id.count;
    if (high == 0 || id <= handles_by_id[0].id) return 0;
    if (id > handles_by_id[high - 1].id) return high;
    /* Each id is at least one above the last, which bounds the search from both ends. The bounds meet while no agent
     * has been dropped from the list. */
    low = max_int(low, high - 1 - (int32_t)(handles_by_id[high - 1].id - id));
    high = min_int(high - 1, (int32_t)(id - handles_by_id[0].id));
    return MUSTER_BISECT(i, low, high, handles_by_id[i].id < id);
}

int32_t pool_find(const MusterWorld *world, int32_t id) {
    int32_t place = pool_seek(world, id);
    if (place == world->handles_by_id.count || world->handles_by_id.items[place].id != id) return NO_ROW;
    return row_of(world, world->handles_by_id.items[place]);
}

void pool_drop_stale_handles(MusterWorld *world) {
    if (world->handles_by_id.count - pool_agent_count(world) <= world->handles_by_id.count / 4) return;
    int32_t kept = 0;
    for (int32_t i = 0; i < world->handles_by_id.count; i++) {
        if (row_of(world, world->handles_by_id.items[i]) != NO_ROW)
            world->handles_by_id.items[kept++] = world->handles_by_id.items[i];
    }
    world->handles_by_id.count = kept;
}
