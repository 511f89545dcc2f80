#include "world/pool.h"

#include "muster/bisect.h"

static bool reserve_chunks(MusterWorld *world, int64_t rows) {
    int64_t wanted = (rows + CHUNK_ROWS - 1) / CHUNK_ROWS;
    if (wanted > world->chunks.capacity) {
        /* Exactly as many as needed: chunks are large, and most worlds have one. */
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
           ARRAY_RESERVE(memory, &world->row_of_slot, world->row_of_slot.count + new_slots) &&
           ARRAY_RESERVE(memory, &world->roster, world->roster.count + more) && reserve_chunks(world, rows);
}

int32_t pool_take(MusterWorld *world) {
    Agents *agents = &world->agents;
    int32_t row = agents->count++;
    agents->id[row] = world->facts.next_agent_id++;
    agents->slot[row] =
        world->free_slots.count > 0 ? world->free_slots.items[--world->free_slots.count] : world->row_of_slot.count++;
    world->row_of_slot.items[agents->slot[row]] = row;
    world->roster.items[world->roster.count++] = handle_of(agents, row);
    world->facts.unsorted_rows++;
    return row;
}

void pool_blank_row(Agents *agents, int32_t row) {
    agents->target_row[row] = NO_ROW;
    agents->clearance[row] = FAR;
    agents->life_due[row] = agents->route_due[row] = agents->think_due[row] = agents->animation_due[row] = NEVER;
}

void pool_give_back(MusterWorld *world, int32_t row) {
    Agents *agents = &world->agents;
    int32_t *free_slot = ARRAY_ADD(&world->memory, &world->free_slots);
    if (free_slot) *free_slot = agents->slot[row];
    world->row_of_slot.items[agents->slot[row]] = NO_ROW;
    agents->id[row] = 0;
    agents->minds[row].life = LIFE_NONE;
    pool_blank_row(agents, row);
}

int32_t pool_seek(const MusterWorld *world, int64_t id) {
    const Handle *roster = world->roster.items;
    int32_t low = 0, high = world->roster.count;
    if (high == 0 || id <= roster[0].id) return 0;
    if (id > roster[high - 1].id) return high;
    /* Ids rise by one at least, which bounds the place from both ends, and exactly while nobody is missing. */
    low = max_int(low, high - 1 - (int32_t)(roster[high - 1].id - id));
    high = min_int(high - 1, (int32_t)(id - roster[0].id));
    return MUSTER_BISECT(i, low, high, roster[i].id < id);
}

int32_t pool_find(const MusterWorld *world, int32_t id) {
    int32_t place = pool_seek(world, id);
    if (place == world->roster.count || world->roster.items[place].id != id) return NO_ROW;
    return row_of(world, world->roster.items[place]);
}

void pool_drop_stale_handles(MusterWorld *world) {
    if (world->roster.count - pool_agent_count(world) <= world->roster.count / 4) return;
    int32_t kept = 0;
    for (int32_t i = 0; i < world->roster.count; i++) {
        if (row_of(world, world->roster.items[i]) != NO_ROW) world->roster.items[kept++] = world->roster.items[i];
    }
    world->roster.count = kept;
}
