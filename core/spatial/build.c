/* Building the grid: a counting sort by strip, then one by cell within each strip, both in parallel. */
#include "spatial/grid.h"

#include "muster/bisect.h"
#include "world/state.h"

enum { ROWS_A_PART = 16384, MOST_PARTS = 32, AGENTS_A_STRIP = 8, AGENTS_A_TILE = 8, AT_LEAST = 16 };
static const float smallest_tile_metres = 8;

typedef struct {
    MusterWorld *world;
    bool everyone;
    int32_t part_count;
    int32_t left_out; /* The strip past the last, which gathers the rows that are not listed. */
} Build;

void grid_assign_layers(Grid *grid, Kind *kinds, int32_t kind_count) {
    grid->layer_count = 0;
    grid->is_stale = true;
    grid->shows_its_order = false;
    for (int32_t i = 0; i < kind_count; i++)
        grid->shows_its_order |= kinds[i].config->damage.radius > 0 || kinds[i].config->reinforce.enable;
    for (float done = 0;;) {
        float smallest = FAR;
        for (int32_t i = 0; i < kind_count; i++) {
            if (kinds[i].radius > done) smallest = min_float(smallest, kinds[i].radius);
        }
        if (smallest == FAR) return;
        for (int32_t i = 0; i < kind_count; i++) {
            if (kinds[i].radius < smallest || kinds[i].radius > 2 * smallest) continue;
            kinds[i].layer = grid->layer_count;
            done = max_float(done, kinds[i].radius);
        }
        grid->layers[grid->layer_count++].radius = done;
    }
}

/* Returns how many strips there are in all. */
static int32_t cut_layers(Grid *grid, Vec size, int32_t row_count) {
    int32_t total = 0, most_strips = row_count / AGENTS_A_STRIP + AT_LEAST;
    for (Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        layer->strip_height = max_float(2 * layer->radius + 4 * SEARCH_MARGIN, size.y / (float)most_strips);
        layer->strips_a_metre = 1 / layer->strip_height;
        layer->first_strip = total;
        layer->strip_count = (int32_t)(size.y * layer->strips_a_metre) + 1;
        total += layer->strip_count;
    }
    return total;
}

static int32_t cut_tiles(Grid *grid, Vec size, int32_t row_count) {
    int32_t most_tiles = row_count / AGENTS_A_TILE + AT_LEAST;
    grid->tiles_a_metre = 1 / max_float(smallest_tile_metres, sqrtf(size.x * size.y / (float)most_tiles));
    grid->tile_columns = (int32_t)(size.x * grid->tiles_a_metre) + 1;
    grid->tile_rows = (int32_t)(size.y * grid->tiles_a_metre) + 1;
    return grid->tile_columns * grid->tile_rows;
}

static Range part_rows(const Build *build, int32_t part) {
    int32_t count = build->world->agents.count;
    int32_t size = (count / build->part_count / MOST_LANES + 1) * MOST_LANES;
    return (Range){min_int(part * size, count), min_int((part + 1) * size, count)};
}

static int32_t *part_counts(const Build *build, int32_t part) {
    return build->world->grid.part_counts.items + (size_t)part * (size_t)(build->left_out + 1);
}

static void count_part(void *argument, int32_t part) {
    const Build *build = argument;
    const MusterWorld *world = build->world;
    int32_t *strips = world->grid.cell_of_row.items, *counts = part_counts(build, part);
    Range rows = part_rows(build, part);
    world->kernels->find_strips(world, rows, build->everyone, build->left_out, strips);
    memset(counts, 0, (size_t)(build->left_out + 1) * sizeof *counts);
    for (int32_t row = rows.begin; row < rows.end; row++) counts[strips[row]]++;
}

/* Turns each part's count of a strip into where that part writes. */
static void place_strips(const Build *build) {
    Grid *grid = &build->world->grid;
    int32_t total = 0, layer = 0;
    for (int32_t index = 0; index <= build->left_out; index++) {
        if (layer + 1 < grid->layer_count && index == grid->layers[layer + 1].first_strip) layer++;
        int32_t begin = total;
        for (int32_t part = 0; part < build->part_count; part++) {
            int32_t *count = &part_counts(build, part)[index], start = total;
            total += *count;
            *count = start;
        }
        grid->strips.items[index] = (Strip){
            .begin = begin, .end = total, .first_cell = begin + index, .left = FAR, .right = -FAR, .layer = layer};
        /* An empty strip has one cell, and no band need come to it. */
        grid->cell_starts.items[begin + index] = grid->cell_starts.items[begin + index + 1] = begin;
    }
    grid->strips.count = build->left_out;
    grid->keys.count = grid->strips.items[build->left_out].begin;
}

static void scatter_part(void *argument, int32_t part) {
    const Build *build = argument;
    const Agents agents = build->world->agents;
    const int32_t *strips = build->world->grid.cell_of_row.items;
    Entry *entries = build->world->grid.by_strip.items;
    int32_t *next = part_counts(build, part);
    Range rows = part_rows(build, part);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        entries[next[strips[row]]++] = (Entry){position_of(&agents, row), key_of(&agents, row)};
    }
}

static void measure_strip(Strip *strip, const Entry *entries) {
    float left = FAR, right = -FAR;
    for (int32_t i = strip->begin; i < strip->end; i++) {
        left = min_float(left, entries[i].position.x);
        right = max_float(right, entries[i].position.x);
    }
    strip->origin = strip->left = left;
    strip->last_cell = strip->end - strip->begin - 1;
    strip->right = right;
    strip->cells_a_metre = (float)(strip->end - strip->begin) / (right - left + SEARCH_MARGIN);
}

static void sort_strip(const Grid *grid, int32_t index) {
    const Entry *entries = grid->by_strip.items;
    if (grid->strips.items[index].begin == grid->strips.items[index].end) return;
    measure_strip(&grid->strips.items[index], entries);
    const Strip strip = grid->strips.items[index];
    int32_t *starts = grid->cell_starts.items, end_cell = strip.first_cell + strip.last_cell + 1;
    memset(starts + strip.first_cell, 0, (size_t)(strip.last_cell + 2) * sizeof *starts);
    for (int32_t i = strip.begin; i < strip.end; i++) starts[cell_at(&strip, entries[i].position.x)]++;
    for (int32_t cell = strip.first_cell, total = strip.begin; cell <= end_cell; cell++)
        starts[cell] = total += starts[cell];
    for (int32_t i = strip.end - 1; i >= strip.begin; i--) {
        Entry entry = entries[i];
        int32_t cell = cell_at(&strip, entry.position.x), to = --starts[cell];
        grid->x.items[to] = entry.position.x;
        grid->y.items[to] = entry.position.y;
        grid->keys.items[to] = entry.key;
        grid->cell_of_row.items[entry.key & KEY_ROW_MASK] = cell;
        mark_tile(grid, entry);
    }
}

static void sort_band(void *argument, int32_t band) {
    const Grid *grid = argument;
    Range strips = grid_band(grid, band);
    for (int32_t index = strips.begin; index < strips.end; index++) sort_strip(grid, index);
}

static int32_t first_strip_from(const Grid *grid, int32_t entry) {
    return MUSTER_BISECT(i, 0, grid->strips.count, grid->strips.items[i].begin < entry);
}

Range grid_band(const Grid *grid, int32_t band) {
    return (Range){first_strip_from(grid, band * CHUNK_ROWS), first_strip_from(grid, (band + 1) * CHUNK_ROWS)};
}

int32_t grid_band_count(const Grid *grid) {
    return (grid->keys.count + CHUNK_ROWS - 1) / CHUNK_ROWS;
}

static bool reserve(const Build *build, int32_t tile_count) {
    Memory *memory = &build->world->memory;
    Grid *grid = &build->world->grid;
    int32_t rows = build->world->agents.count + MOST_LANES, strips = build->left_out + 1;
    return ARRAY_RESERVE(memory, &grid->strips, strips) && ARRAY_RESERVE(memory, &grid->cell_starts, rows + strips) &&
           ARRAY_RESERVE(memory, &grid->x, rows) && ARRAY_RESERVE(memory, &grid->y, rows) &&
           ARRAY_RESERVE(memory, &grid->keys, rows) && ARRAY_RESERVE(memory, &grid->tiles, tile_count) &&
           ARRAY_RESERVE(memory, &grid->by_strip, rows) && ARRAY_RESERVE(memory, &grid->cell_of_row, rows) &&
           ARRAY_RESERVE(memory, &grid->roused, roused_word_count(rows)) &&
           ARRAY_RESERVE(memory, &grid->part_counts, (int64_t)strips * build->part_count);
}

bool grid_build(MusterWorld *world, bool everyone) {
    Grid *grid = &world->grid;
    int32_t rows = world->agents.count;
    Build build = {world, everyone, min_int(rows / ROWS_A_PART + 1, MOST_PARTS), cut_layers(grid, world->size, rows)};
    int32_t tile_count = cut_tiles(grid, world->size, rows);
    if (!reserve(&build, tile_count)) return false;
    memset((void *)grid->tiles.items, 0, (size_t)tile_count * sizeof *grid->tiles.items);
    run_in_parallel(world, build.part_count, count_part, &build);
    place_strips(&build);
    run_in_parallel(world, build.part_count, scatter_part, &build);
    run_in_parallel(world, grid_band_count(grid), sort_band, grid);
    memset((void *)grid->roused.items, 0xFF, (size_t)roused_word_count(grid->keys.count) * sizeof(uint64_t));
    grid->is_stale = everyone;
    return true;
}

void grid_free(Memory *memory, Grid *grid) {
    ARRAY_FREE(memory, &grid->strips);
    ARRAY_FREE(memory, &grid->cell_starts);
    ARRAY_FREE(memory, &grid->x);
    ARRAY_FREE(memory, &grid->y);
    ARRAY_FREE(memory, &grid->keys);
    ARRAY_FREE(memory, &grid->tiles);
    ARRAY_FREE(memory, &grid->by_strip);
    ARRAY_FREE(memory, &grid->cell_of_row);
    ARRAY_FREE(memory, &grid->roused);
    ARRAY_FREE(memory, &grid->part_counts);
}
