/* Keeping the grid true at a cost that follows those who move.
 *
 * An agent is restless when it walked, was pushed or left in this tick. Two who are not did not touch and have not
 * moved, so they still do not touch: only the restless and those beside them are roused for the next collisions. */
#include "spatial/grid.h"

#include "support/prefetch.h"
#include "world/state.h"

enum {
    AGENTS_A_RESTLESS_ONE = 4, /* Where there are more restless, it is quicker to treat all alike. */
    SHIFTS_AN_AGENT = 8, /* An agent that changes cells shifts the entries in between. More cost as much as a build. */
    NOT_LISTED = -1,
};

static int32_t entry_of(const Grid *grid, int32_t row) {
    const int32_t *starts = grid->cell_starts.items + grid->cell_of_row.items[row];
    for (int32_t entry = starts[0]; entry < starts[1]; entry++) {
        if ((grid->keys.items[entry] & KEY_ROW_MASK) == row) return entry;
    }
    return NOT_LISTED;
}

static Strip *strip_for(const MusterWorld *world, int32_t row) {
    const Grid *grid = &world->grid;
    return &grid->strips.items[strip_at(&grid->layers[kind_of(world, row)->layer], world->agents.y[row])];
}

static int32_t list_restless(const MusterWorld *world, int32_t chunk, int32_t rows[CHUNK_ROWS]) {
    return row_set_list(&world->chunks.items[chunk].restless, chunk * CHUNK_ROWS, rows);
}

/* Each step needs what the one before has fetched: the row's cell, where that starts, and its entries. */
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

/* Changes the entries where they are, and notes those that belong elsewhere. */
static void follow_chunk(void *argument, int32_t index) {
    MusterWorld *world = argument;
    const Grid *grid = &world->grid;
    Chunk *chunk = &world->chunks.items[index];
    chunk->displaced = (RowSet){0};
    chunk->shift_count = 0;
    int32_t rows[CHUNK_ROWS];
    for (int32_t i = 0, count = list_restless(world, index, rows); i < count; i++) {
        look_ahead(world, rows + i, count - i);
        int32_t row = rows[i], entry = entry_of(grid, row);
        if (!is_present(&world->agents, row)) {
            if (entry != NOT_LISTED) grid->y.items[entry] = FAR; /* Where no search reaches. */
            continue;
        }
        Vec place = position_of(&world->agents, row);
        grid->x.items[entry] = place.x;
        grid->y.items[entry] = place.y;
        mark_tile(grid, (Entry){place, grid->keys.items[entry]});
        const Strip *strip = strip_for(world, row);
        int32_t cells_away = cell_at(strip, place.x) - grid->cell_of_row.items[row];
        if (cells_away == 0 && place.x >= strip->left && place.x <= strip->right) continue;
        row_set_add(&chunk->displaced, row);
        chunk->shift_count += cells_away < 0 ? -cells_away : cells_away;
    }
}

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

static void relocate(const MusterWorld *world, int32_t row) {
    const Grid *grid = &world->grid;
    Strip *strip = strip_for(world, row);
    float x = world->agents.x[row];
    strip->left = min_float(strip->left, x);
    strip->right = max_float(strip->right, x);
    int32_t *starts = grid->cell_starts.items, old_cell = grid->cell_of_row.items[row], cell = cell_at(strip, x);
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

/* False when that would cost more than a build, which must then follow. */
static bool follow_restless(MusterWorld *world) {
    if (world->grid.shows_its_order) return false;
    for_each_chunk(world, follow_chunk);
    int64_t shift_count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) shift_count += world->chunks.items[chunk].shift_count;
    if (shift_count > (int64_t)SHIFTS_AN_AGENT * world->agents.count) return false;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        int32_t rows[CHUNK_ROWS];
        int32_t count = row_set_list(&world->chunks.items[chunk].displaced, chunk * CHUNK_ROWS, rows);
        for (int32_t i = 0; i < count; i++) relocate(world, rows[i]);
    }
    return true;
}

static void rouse_chunk(void *argument, int32_t chunk) {
    const MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    for (int32_t i = 0, count = list_restless(world, chunk, rows); i < count; i++) {
        look_ahead(world, rows + i, count - i);
        if (is_present(&world->agents, rows[i]))
            world->kernels->rouse(&world->grid, position_of(&world->agents, rows[i]), kind_of(world, rows[i])->radius);
    }
}

static void update(MusterWorld *world, int32_t restless_count) {
    Grid *grid = &world->grid;
    bool is_calm = restless_count <= world->agents.count / AGENTS_A_RESTLESS_ONE;
    bool is_true = restless_count == 0 || (is_calm && follow_restless(world));
    if ((!is_true && !grid_build(world, false)) || !is_calm) return;
    memset((void *)grid->roused.items, 0, (size_t)roused_word_count(grid->keys.count) * sizeof(uint64_t));
    if (restless_count > 0) for_each_chunk(world, rouse_chunk);
}

void grid_update(MusterWorld *world) {
    int32_t restless_count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++)
        restless_count += row_set_count(&world->chunks.items[chunk].restless);
    update(world, restless_count);
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) world->chunks.items[chunk].restless = (RowSet){0};
}
