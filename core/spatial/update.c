/* Updating the grid in place, at a cost that follows the number of agents that move.
 *
 * An agent counts as moved when it walked, was pushed or left play in this tick. Two agents that have not moved did not
 * touch, and still do not. So collision detection skips agents that have no moving neighbour: only the moved and those
 * beside them are marked for the next tick. */
#include "spatial/grid.h"

#include "support/prefetch.h"
#include "world/state.h"

enum {
    AGENTS_PER_MOVED_AGENT = 4, /* If more than one agent in this many has moved, a full build is quicker. */
    /* An agent that changes cells shifts the entries in between. Beyond this many shifts for each agent, a full build
     * is quicker. */
    SHIFTS_PER_AGENT = 8,
    NOT_LISTED = -1,
};

static int32_t entry_of(const Grid *grid, int32_t row) {
    const int32_t *starts = grid->cell_starts.items + grid->cell_of_row.items[row];
    for (int32_t entry = starts[0]; entry < starts[1]; entry++) {
        if ((grid->keys.items[entry] & KEY_ROW_MASK) == row) return entry;
    }
    return NOT_LISTED;
}

static GridStrip *strip_for(const MusterWorld *world, int32_t row) {
    const Grid *grid = &world->grid;
    return &grid->strips.items[strip_at(&grid->layers[archetype_of(world, row)->layer], world->agents.y[row])];
}

static int32_t list_moved(const MusterWorld *world, int32_t chunk, int32_t rows[CHUNK_ROWS]) {
    return row_set_list(&world->chunks.items[chunk].moved, chunk * CHUNK_ROWS, rows);
}

/* Prefetches in three stages, each of which needs the one before: the row's cell, where that cell starts, and its
 * entries. */
PREFETCHER look_ahead(const MusterWorld *world, const int32_t *rows, int32_t count) {
    const Grid *grid = &world->grid;
    const int32_t *cells = grid->cell_of_row.items, *starts = grid->cell_starts.items;
    if (count <= LOOK_AHEAD + HALF_WAY) return;
    int32_t row = rows[LOOK_AHEAD + HALF_WAY], entry = starts[cells[rows[HALF_WAY]]];
    const void *const wanted[] = {
        cells + row,
        world->agents.x + row,
        world->agents.y + row,
        world->agents.tag + row,
        starts + cells[rows[LOOK_AHEAD]],
        grid->keys.items + entry,
        grid->x.items + entry,
        grid->y.items + entry,
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(wanted); i++) __builtin_prefetch(wanted[i]);
}

/* Writes the new positions into the entries where they are, and records which entries belong in another cell. */
static void update_chunk(void *argument, int32_t index) {
    MusterWorld *world = argument;
    const Grid *grid = &world->grid;
    Chunk *chunk = &world->chunks.items[index];
    row_set_clear(&chunk->needs_relocation);
    chunk->shift_count = 0;
    int32_t rows[CHUNK_ROWS];
    for (int32_t i = 0, count = list_moved(world, index, rows); i < count; i++) {
        look_ahead(world, rows + i, count - i);
        int32_t row = rows[i], entry = entry_of(grid, row);
        if (!is_present(&world->agents, row)) {
            if (entry != NOT_LISTED) grid->y.items[entry] = FAR; /* No search reaches that far. */
            continue;
        }
        Vec place = position_of(&world->agents, row);
        grid->x.items[entry] = place.x;
        grid->y.items[entry] = place.y;
        add_to_tile(&grid->tiles.items[tile_index_at(grid, place)], grid->keys.items[entry]);
        const GridStrip *strip = strip_for(world, row);
        int32_t cells_away = cell_at(strip, place.x) - grid->cell_of_row.items[row];
        if (cells_away == 0) continue;
        row_set_add(&chunk->needs_relocation, row);
        chunk->shift_count += cells_away < 0 ? -cells_away : cells_away;
    }
}

/* Moves one item of an array of 4-byte items, and shifts those in between by one place. */
static void move_cell(void *array, int32_t from, int32_t to) {
    enum { WIDTH = 4 };
    char *cells = array, moved[WIDTH];
    memcpy(moved, cells + (size_t)from * WIDTH, WIDTH);
    if (from < to)
        memmove(cells + (size_t)from * WIDTH, cells + (size_t)(from + 1) * WIDTH, (size_t)(to - from) * WIDTH);
    if (to < from) memmove(cells + (size_t)(to + 1) * WIDTH, cells + (size_t)to * WIDTH, (size_t)(from - to) * WIDTH);
    memcpy(cells + (size_t)to * WIDTH, moved, WIDTH);
}

static void move_entry(const Grid *grid, int32_t from, int32_t to) {
    move_cell(grid->x.items, from, to);
    move_cell(grid->y.items, from, to);
    move_cell(grid->keys.items, from, to);
}

/* Moves a row's entry to its new cell, and adjusts the bounds of the cells and strips that it passes. */
static void relocate(const MusterWorld *world, int32_t row) {
    const Grid *grid = &world->grid;
    GridStrip *strip = strip_for(world, row);
    int32_t *starts = grid->cell_starts.items, old_cell = grid->cell_of_row.items[row],
            cell = cell_at(strip, world->agents.x[row]);
    if (cell > old_cell) {
        move_entry(grid, entry_of(grid, row), starts[cell] - 1);
        for (int32_t passed = old_cell + 1; passed <= cell; passed++) starts[passed]--;
        for (; strip->first_cell > old_cell; strip--) strip[-1].end = --strip->begin;
    } else if (cell < old_cell) {
        move_entry(grid, entry_of(grid, row), starts[cell + 1]);
        for (int32_t passed = cell + 1; passed <= old_cell; passed++) starts[passed]++;
        for (; strip[1].first_cell <= old_cell; strip++) strip[1].begin = ++strip->end;
    }
    grid->cell_of_row.items[row] = cell;
}

/* Updates the entries of the agents that have moved. Returns false if the grid must be built again instead. */
static bool update_moved_entries(MusterWorld *world) {
    if (world->is_grid_order_observable) return false;
    for_each_chunk(world, update_chunk);
    int64_t shift_count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) shift_count += world->chunks.items[chunk].shift_count;
    if (shift_count > (int64_t)SHIFTS_PER_AGENT * world->agents.count) return false;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        int32_t rows[CHUNK_ROWS];
        int32_t count = row_set_list(&world->chunks.items[chunk].needs_relocation, chunk * CHUNK_ROWS, rows);
        for (int32_t i = 0; i < count; i++) relocate(world, rows[i]);
    }
    return true;
}

static void mark_chunk(void *argument, int32_t chunk) {
    const MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    for (int32_t i = 0, count = list_moved(world, chunk, rows); i < count; i++) {
        look_ahead(world, rows + i, count - i);
        if (is_present(&world->agents, rows[i]))
            world->kernels->mark_for_collision(&world->grid, position_of(&world->agents, rows[i]),
                                               archetype_of(world, rows[i])->radius);
    }
}

static void update(MusterWorld *world, int32_t moved_count) {
    Grid *grid = &world->grid;
    bool have_few_moved = moved_count <= world->agents.count / AGENTS_PER_MOVED_AGENT;
    bool is_current = moved_count == 0 || (have_few_moved && update_moved_entries(world));
    if ((!is_current && !grid_build(world, false)) || !have_few_moved) return;
    memset((void *)grid->collision_marks.items, 0, (size_t)mark_word_count(grid->keys.count) * sizeof(uint64_t));
    if (moved_count > 0) for_each_chunk(world, mark_chunk);
}

void grid_update(MusterWorld *world) {
    int32_t moved_count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++)
        moved_count += row_set_count(&world->chunks.items[chunk].moved);
    update(world, moved_count);
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) row_set_clear(&world->chunks.items[chunk].moved);
}
