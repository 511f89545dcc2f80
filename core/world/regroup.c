/* Sorting the rows by place. The grid is exact in every tick; the rows need only be roughly in its order for the cache
 * to hold an agent's neighbours, so the cost of moving every column is paid rarely. */
#include "world/pool.h"

enum { REGROUP_EVERY_TICKS = 128, UNSORTED_SHARE = 8 };
_Static_assert(sizeof(Travel) >= sizeof(Mind) && sizeof(Travel) >= sizeof(Vitals) &&
                   sizeof(Travel) >= sizeof(Afflictions),
               "the scratch must hold the widest array");

typedef struct {
    MusterWorld *world;
    const int32_t *old_rows; /* For each new row. */
    int32_t *new_rows;       /* For each old row. */
    char *array, *scratch;
    size_t stride;
} Shuffle;

static void gather_chunk(void *argument, int32_t chunk) {
    const Shuffle shuffle = *(const Shuffle *)argument;
    Range rows = chunk_rows(shuffle.world, chunk);
    for (size_t row = (size_t)rows.begin; row < (size_t)rows.end; row++) {
        size_t old_row = (size_t)shuffle.old_rows[row];
        if (shuffle.stride == 4) {
            memcpy(shuffle.scratch + row * 4, shuffle.array + old_row * 4, 4);
        } else {
            memcpy(shuffle.scratch + row * shuffle.stride, shuffle.array + old_row * shuffle.stride, shuffle.stride);
        }
    }
}

static void copy_chunk_back(void *argument, int32_t chunk) {
    const Shuffle *shuffle = argument;
    Range rows = chunk_rows(shuffle->world, chunk);
    size_t offset = (size_t)rows.begin * shuffle->stride;
    memcpy(shuffle->array + offset, shuffle->scratch + offset, (size_t)(rows.end - rows.begin) * shuffle->stride);
}

static void relink_chunk(void *argument, int32_t chunk) {
    const Shuffle *shuffle = argument;
    MusterWorld *world = shuffle->world;
    Range rows = chunk_rows(world, chunk);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        int32_t *target = &world->agents.target_row[row];
        if (*target != NO_ROW) *target = shuffle->new_rows[*target];
        world->row_of_slot.items[world->agents.slot[row]] = row;
    }
}

static void move_rows(Shuffle *shuffle, int32_t count) {
    MusterWorld *world = shuffle->world;
    int32_t old_count = world->agents.count;
    memset(shuffle->new_rows, 0xFF, (size_t)old_count * sizeof(int32_t));
    for (int32_t row = 0; row < count; row++) shuffle->new_rows[shuffle->old_rows[row]] = row;
    world->agents.count = count;
    for (const Column *column = agents_layout.columns; column < agents_layout.columns + agents_layout.column_count;
         column++) {
        if (column->offset != 0) continue;
        shuffle->array = column_data(column, &world->agents);
        shuffle->stride = column->stride;
        run_in_parallel(world, chunk_count(world), gather_chunk, shuffle);
        run_in_parallel(world, chunk_count(world), copy_chunk_back, shuffle);
    }
    run_in_parallel(world, chunk_count(world), relink_chunk, shuffle);
    table_clear_rows(&agents_layout, &world->agents, count, old_count);
}

/* A world of one chunk fits the cache anyway, and keeps its order: its events then come by rising id. */
static void list_rows(const MusterWorld *world, int32_t *old_rows) {
    if (chunk_count(world) > 1) {
        for (int32_t i = 0; i < world->grid.keys.count; i++) old_rows[i] = world->grid.keys.items[i] & KEY_ROW_MASK;
        return;
    }
    for (int32_t row = 0; row < world->agents.count; row++) {
        if (world->agents.id[row] != 0) *old_rows++ = row;
    }
}

static bool is_due(const MusterWorld *world) {
    bool is_time = world->facts.tick % REGROUP_EVERY_TICKS == 0;
    if (chunk_count(world) <= 1) return is_time && pool_agent_count(world) < world->agents.count;
    return is_time || world->facts.unsorted_rows > world->agents.count / UNSORTED_SHARE;
}

void regroup_if_due(MusterWorld *world) {
    if (!is_due(world) || !grid_build(world, true)) return;
    int32_t count = pool_agent_count(world);
    if (!ARRAY_RESERVE(&world->memory, &world->scratch, count)) return;
    /* The grid is stale from here on, so two of its arrays can hold the permutation. */
    int32_t *old_rows = world->grid.keys.items, *new_rows = world->grid.cell_of_row.items;
    list_rows(world, old_rows);
    move_rows(&(Shuffle){world, old_rows, new_rows, .scratch = (char *)world->scratch.items}, count);
    for (int32_t chunk = 0; chunk < world->chunks.count; chunk++) world->chunks.items[chunk].restless = (RowSet){0};
    world->facts.unsorted_rows = 0;
    pool_drop_stale_handles(world);
}
