/* Sorting the agents' rows into the grid's order. The grid is exact in every tick, but the rows need only be roughly in
 * its order for the cache to hold an agent's neighbours. So the cost of moving every column is paid rarely. */
#include "world/pool.h"

#include <assert.h>

enum { SORT_EVERY_TICKS = 128, UNSORTED_SHARE = 8 };
/* Structs are moved one piece at a time, so that the grid's scratch array is large enough to hold a piece of every
 * row. */
enum { WORD = 4, LARGEST_PIECE = sizeof(GridEntry) };
_Static_assert(LARGEST_PIECE == 3 * WORD, "copy_piece knows three widths");

typedef struct {
    MusterWorld *world;
    const int32_t *old_rows; /* This gives the old row of each new row. */
    int32_t *new_rows;       /* This gives the new row of each old row, or NO_ROW. */
    char *scratch;
    char *pieces;         /* The piece being moved is at this address in row 0. */
    size_t stride, width; /* The bytes from one row's piece to the next, and the bytes of a piece. */
} Permutation;

/* The widths are spelled out, because a memcpy of constant size compiles to a plain move. */
static inline void copy_piece(char *to, const char *from, size_t width) {
    if (width == WORD) memcpy(to, from, WORD);
    if (width == 2 * (size_t)WORD) memcpy(to, from, 2 * (size_t)WORD);
    if (width == LARGEST_PIECE) memcpy(to, from, LARGEST_PIECE);
}

static void gather_chunk(void *argument, int32_t chunk) {
    const Permutation permutation = *(const Permutation *)argument;
    IndexRange rows = chunk_rows(permutation.world, chunk);
    for (size_t row = (size_t)rows.begin; row < (size_t)rows.end; row++) {
        copy_piece(permutation.scratch + row * permutation.width,
                   permutation.pieces + (size_t)permutation.old_rows[row] * permutation.stride, permutation.width);
    }
}

static void copy_chunk_back(void *argument, int32_t chunk) {
    const Permutation permutation = *(const Permutation *)argument;
    IndexRange rows = chunk_rows(permutation.world, chunk);
    for (size_t row = (size_t)rows.begin; row < (size_t)rows.end; row++)
        copy_piece(permutation.pieces + row * permutation.stride, permutation.scratch + row * permutation.width,
                   permutation.width);
}

static void move_array(Permutation *permutation, const TableColumn *column, int32_t old_count) {
    MusterWorld *world = permutation->world;
    char *array = column_data(column, &world->agents);
    size_t stride = permutation->stride = column->stride;
    assert(stride % WORD == 0);
    bool are_all_alike = memcmp(array, array + stride, (size_t)(old_count - 1) * stride) == 0;
    for (size_t offset = 0; !are_all_alike && offset < stride; offset += LARGEST_PIECE) {
        permutation->pieces = array + offset;
        permutation->width = stride - offset < LARGEST_PIECE ? stride - offset : LARGEST_PIECE;
        run_in_parallel(world, chunk_count(world), gather_chunk, permutation);
        run_in_parallel(world, chunk_count(world), copy_chunk_back, permutation);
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
        world->row_of_slot.items[world->agents.slot[row]] = row;
    }
}

static void move_rows(Permutation *permutation, int32_t count) {
    MusterWorld *world = permutation->world;
    int32_t old_count = world->agents.count;
    memset(permutation->new_rows, 0xFF, (size_t)old_count * sizeof(int32_t));
    for (int32_t row = 0; row < count; row++) permutation->new_rows[permutation->old_rows[row]] = row;
    world->agents.count = count;
    for (const TableColumn *column = agents_layout.columns; column < agents_layout.columns + agents_layout.column_count;
         column++) {
        if (column->offset == 0) move_array(permutation, column, old_count);
    }
    run_in_parallel(world, chunk_count(world), relink_chunk, permutation);
    table_clear_rows(&agents_layout, &world->agents, count, old_count);
}

/* Lists the old rows in their new order. A world of one chunk fits the cache anyway, so it keeps its order, and its
 * events then come by rising id. */
static void list_rows(const MusterWorld *world, int32_t *old_rows) {
    if (chunk_count(world) > 1) {
        for (int32_t i = 0; i < world->grid.keys.count; i++) old_rows[i] = world->grid.keys.items[i] & KEY_ROW_MASK;
        return;
    }
    for (int32_t row = 0; row < world->agents.count; row++) {
        if (world->agents.id[row] != 0) *old_rows++ = row;
    }
}

static bool is_rising(const int32_t *rows, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        if (rows[i] < rows[i - 1]) return false;
    }
    return true;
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
    int32_t *old_rows = world->grid.keys.items, *new_rows = world->grid.cell_of_row.items;
    list_rows(world, old_rows);
    if (count < world->agents.count || !is_rising(old_rows, count))
        move_rows(&(Permutation){world, old_rows, new_rows, .scratch = (char *)world->grid.by_strip.items}, count);
    for (int32_t chunk = 0; chunk < world->chunks.count; chunk++) {
        world->chunks.items[chunk].moved = (RowSet){0};
        world->chunks.items[chunk].is_all_active = false;
    }
    world->scalars.unsorted_rows = 0;
    pool_drop_stale_handles(world);
}
