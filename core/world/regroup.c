/* Sorting the rows by place. The grid is exact in every tick; the rows need only be roughly in its order for the cache
 * to hold an agent's neighbours, so the cost of moving every column is paid rarely. */
#include "world/pool.h"

#include <assert.h>

enum { REGROUP_EVERY_TICKS = 128, UNSORTED_SHARE = 8 };
/* Records move a piece at a time, so that the grid's own scratch is room enough. */
enum { WORD = 4, LARGEST_PIECE = sizeof(Entry) };
_Static_assert(LARGEST_PIECE == 3 * WORD, "copy_piece knows three widths");

typedef struct {
    MusterWorld *world;
    const int32_t *old_rows; /* For each new row. */
    int32_t *new_rows;       /* For each old row. */
    char *scratch;
    char *pieces; /* That of row 0. */
    size_t stride, width;
} Shuffle;

/* A width that the compiler knows is a plain move. */
static inline void copy_piece(char *to, const char *from, size_t width) {
    if (width == WORD) memcpy(to, from, WORD);
    if (width == 2 * (size_t)WORD) memcpy(to, from, 2 * (size_t)WORD);
    if (width == LARGEST_PIECE) memcpy(to, from, LARGEST_PIECE);
}

static void gather_chunk(void *argument, int32_t chunk) {
    const Shuffle shuffle = *(const Shuffle *)argument;
    Range rows = chunk_rows(shuffle.world, chunk);
    for (size_t row = (size_t)rows.begin; row < (size_t)rows.end; row++) {
        copy_piece(shuffle.scratch + row * shuffle.width,
                   shuffle.pieces + (size_t)shuffle.old_rows[row] * shuffle.stride, shuffle.width);
    }
}

static void copy_chunk_back(void *argument, int32_t chunk) {
    const Shuffle shuffle = *(const Shuffle *)argument;
    Range rows = chunk_rows(shuffle.world, chunk);
    for (size_t row = (size_t)rows.begin; row < (size_t)rows.end; row++)
        copy_piece(shuffle.pieces + row * shuffle.stride, shuffle.scratch + row * shuffle.width, shuffle.width);
}

static void move_array(Shuffle *shuffle, const Column *column, int32_t old_count) {
    MusterWorld *world = shuffle->world;
    char *array = column_data(column, &world->agents);
    size_t stride = shuffle->stride = column->stride;
    assert(stride % WORD == 0);
    bool are_all_alike = memcmp(array, array + stride, (size_t)(old_count - 1) * stride) == 0;
    for (size_t offset = 0; !are_all_alike && offset < stride; offset += LARGEST_PIECE) {
        shuffle->pieces = array + offset;
        shuffle->width = stride - offset < LARGEST_PIECE ? stride - offset : LARGEST_PIECE;
        run_in_parallel(world, chunk_count(world), gather_chunk, shuffle);
        run_in_parallel(world, chunk_count(world), copy_chunk_back, shuffle);
    }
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
        if (column->offset == 0) move_array(shuffle, column, old_count);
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

static bool is_rising(const int32_t *rows, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        if (rows[i] < rows[i - 1]) return false;
    }
    return true;
}

static bool is_due(const MusterWorld *world) {
    bool is_time = world->facts.tick % REGROUP_EVERY_TICKS == 0;
    if (chunk_count(world) <= 1) return is_time && pool_agent_count(world) < world->agents.count;
    return is_time || world->facts.unsorted_rows > world->agents.count / UNSORTED_SHARE;
}

void regroup_if_due(MusterWorld *world) {
    if (!is_due(world) || !grid_build(world, true)) return;
    int32_t count = pool_agent_count(world);
    /* The grid is stale from here on, so its arrays can hold the permutation. */
    int32_t *old_rows = world->grid.keys.items, *new_rows = world->grid.cell_of_row.items;
    list_rows(world, old_rows);
    if (count < world->agents.count || !is_rising(old_rows, count))
        move_rows(&(Shuffle){world, old_rows, new_rows, .scratch = (char *)world->grid.by_strip.items}, count);
    for (int32_t chunk = 0; chunk < world->chunks.count; chunk++) world->chunks.items[chunk].restless = (RowSet){0};
    world->facts.unsorted_rows = 0;
    pool_drop_stale_handles(world);
}
