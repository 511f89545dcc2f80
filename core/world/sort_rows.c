/* Sorting the agents' rows into the grid's order. The grid is exact in every tick, but the rows need only be roughly in
 * its order for the cache to hold an agent's neighbours. So the cost of moving every column is paid rarely. */
#include "world/pool.h"

#include "support/prefetch.h"

#include <assert.h>

enum { SORT_EVERY_TICKS = 128, UNSORTED_SHARE = 8 };

/* Rows move in place, round the cycles of their permutation. */
typedef struct {
    MusterWorld *world;
    int32_t old_count;
    const int32_t *old_rows; /* This gives the old row of each new row. Empty rows come last. */
    int32_t *new_rows;       /* This gives the new row of each old row. */
    /* The cycles follow one another here. Each row takes the cells of the next, and the last of a cycle, which has
     * END_OF_CYCLE set, takes those of its first. */
    int32_t *cycles, moving_count;
} Permutation;

enum { END_OF_CYCLE = KEY_ROW_MASK + 1, LARGEST_RECORD = 128, ROWS_AHEAD = 16 };

static void find_cycles(Permutation *permutation) {
    const int32_t *old_rows = permutation->old_rows;
    int32_t *new_rows = permutation->new_rows, *cycles = permutation->cycles, count = 0;
    memset(new_rows, 0xFF, (size_t)permutation->old_count * sizeof *new_rows);
    for (int32_t first = 0; first < permutation->old_count; first++) {
        if (old_rows[first] == first) new_rows[first] = first;
        if (new_rows[first] != NO_ROW) continue;
        for (int32_t row = first; new_rows[first] == NO_ROW; row = old_rows[row]) {
            new_rows[old_rows[row]] = row;
            cycles[count++] = row;
        }
        cycles[count - 1] |= END_OF_CYCLE;
    }
    permutation->moving_count = count;
}

static inline void rotate_cycles(const Permutation *permutation, char *array, size_t width) {
    const int32_t *cycles = permutation->cycles;
    for (int32_t i = 0, count = permutation->moving_count; i < count; i++) {
        char first[LARGEST_RECORD], *cell = array + (size_t)cycles[i] * width;
        memcpy(first, cell, width);
        while (!(cycles[i] & END_OF_CYCLE)) {
            if (width > sizeof(int32_t) && i + ROWS_AHEAD < count)
                prefetch(array + (size_t)(cycles[i + ROWS_AHEAD] & KEY_ROW_MASK) * width, width);
            char *next = array + (size_t)(cycles[++i] & KEY_ROW_MASK) * width;
            memcpy(cell, next, width);
            cell = next;
        }
        memcpy(cell, first, width);
    }
}

static void move_array(void *argument, int32_t column_index) {
    const Permutation *permutation = argument;
    const TableColumn *column = &agents_layout.columns[column_index];
    if (column->offset != 0) return;
    char *array = column_data(column, &permutation->world->agents);
    size_t width = column->stride;
    assert(width <= LARGEST_RECORD);
    bool are_all_alike = memcmp(array, array + width, (size_t)(permutation->old_count - 1) * width) == 0;
    if (are_all_alike) return;
    /* The common width is spelled out, because a memcpy of constant size compiles to a plain move. */
    if (width == sizeof(int32_t)) {
        rotate_cycles(permutation, array, sizeof(int32_t));
    } else {
        rotate_cycles(permutation, array, width);
    }
}

/* Updates all that refers to an agent by its row. */
static void relink_chunk(void *argument, int32_t chunk) {
    const Permutation *permutation = argument;
    MusterWorld *world = permutation->world;
    IndexRange rows = chunk_rows(world, chunk);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        int32_t *target = &world->agents.target_row[row];
        if (*target != NO_ROW) *target = permutation->new_rows[*target];
        if (*target >= world->agents.count) *target = NO_ROW;
        world->row_of_slot.items[world->agents.slot[row]] = row;
    }
}

static void move_rows(Permutation *permutation, int32_t count) {
    MusterWorld *world = permutation->world;
    world->agents.count = count;
    if (chunk_count(world) > 1) {
        run_in_parallel(world, agents_layout.column_count, move_array, permutation);
    } else {
        for (int32_t column = 0; column < agents_layout.column_count; column++) move_array(permutation, column);
    }
    run_in_parallel(world, chunk_count(world), relink_chunk, permutation);
    table_clear_rows(&agents_layout, &world->agents, count, permutation->old_count);
}

/* Lists the old rows in their new order. A world of one chunk fits the cache anyway, so it keeps its order, and its
 * events then come by rising id. */
static void list_rows(const MusterWorld *world, int32_t *old_rows) {
    int32_t count = 0, empty_count = 0;
    if (chunk_count(world) > 1) {
        for (; count < world->grid.keys.count; count++) old_rows[count] = world->grid.keys.items[count] & KEY_ROW_MASK;
    }
    for (int32_t row = 0; row < world->agents.count; row++) {
        if (world->agents.id[row] == 0) {
            old_rows[pool_agent_count(world) + empty_count++] = row;
        } else if (chunk_count(world) <= 1) {
            old_rows[count++] = row;
        }
    }
}

static bool is_due(const MusterWorld *world) {
    bool is_time = world->scalars.tick % SORT_EVERY_TICKS == 0;
    if (chunk_count(world) <= 1) return is_time && pool_agent_count(world) < world->agents.count;
    return is_time || world->scalars.unsorted_rows > world->agents.count / UNSORTED_SHARE;
}

void sort_rows_if_due(MusterWorld *world) {
    if (!is_due(world) || !grid_build(world, true)) return;
    int32_t count = pool_agent_count(world);
    /* The grid is stale from here on, so its arrays can hold the permutation. */
    Grid *grid = &world->grid;
    Permutation permutation = {world, world->agents.count, grid->keys.items, grid->cell_of_row.items,
                               .cycles = grid->by_strip.keys.items};
    list_rows(world, grid->keys.items);
    find_cycles(&permutation);
    if (count < world->agents.count || permutation.moving_count > 0) move_rows(&permutation, count);
    for (int32_t chunk = 0; chunk < world->chunks.count; chunk++) {
        world->chunks.items[chunk].moved = (RowSet){0};
        world->chunks.items[chunk].is_all_active = false;
    }
    world->scalars.unsorted_rows = 0;
    pool_drop_stale_handles(world);
}
