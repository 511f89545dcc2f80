/* Building the grid from nothing. A counting sort puts the agents in order of strips, and a second one orders each
 * strip by cell. Both run in parallel. */
#include "spatial/grid.h"

#include "muster/bisect.h"
#include "world/state.h"

enum {
    ROWS_PER_PART = 16384,
    MOST_PARTS = 32,
    AGENTS_PER_STRIP = 8,
    AGENTS_PER_TILE = 8,
    AT_LEAST = 16,
    FEW_ROWS = 256,
    AGENTS_PER_COARSE_STRIP = 24,
};
static const float smallest_tile_metres = 8;

typedef struct {
    MusterWorld *world;
    bool includes_absent;        /* Agents that are not present are listed too. */
    int32_t part_count;          /* The rows are split into this many parts, each of which is one task. */
    int32_t left_out;            /* This extra strip, past the last, gathers the rows that are not listed. */
    float (*radii)[MOST_LAYERS]; /* Each part finds the largest radius that it has in each layer. */
} GridBuild;

static void add_layers(Grid *grid, CompiledArchetype *archetypes, int32_t archetype_count, bool flies) {
    for (float done = 0;;) {
        float smallest = FAR;
        for (int32_t i = 0; i < archetype_count; i++) {
            if (archetypes[i].flies == flies && archetypes[i].radius > done)
                smallest = min_float(smallest, archetypes[i].radius);
        }
        if (smallest == FAR) return;
        for (int32_t i = 0; i < archetype_count; i++) {
            if (archetypes[i].flies != flies || archetypes[i].radius < smallest || archetypes[i].radius > 2 * smallest)
                continue;
            archetypes[i].layer = grid->layer_count;
            done = max_float(done, archetypes[i].radius);
        }
        grid->layers[grid->layer_count++] = (GridLayer){done, .flies = flies};
    }
}

void grid_assign_layers(Grid *grid, CompiledArchetype *archetypes, int32_t archetype_count) {
    grid->layer_count = 0;
    grid->is_stale = true;
    add_layers(grid, archetypes, archetype_count, false);
    add_layers(grid, archetypes, archetype_count, true);
}

/* Chooses the height of each layer's strips, and returns how many strips there are in all. */
static int32_t cut_layers(Grid *grid, Vec size, int32_t row_count, bool is_coarse) {
    int32_t total = 0;
    int32_t whole_strips = is_coarse ? row_count / AGENTS_PER_COARSE_STRIP : row_count / AGENTS_PER_STRIP + AT_LEAST;
    float most_strips = (float)whole_strips + (is_coarse ? 0.5f : 0);
    for (GridLayer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        layer->strip_height = max_float(2 * layer->archetype_radius + 4 * SEARCH_MARGIN, size.y / most_strips);
        layer->strips_per_metre = 1 / layer->strip_height;
        layer->first_strip = total;
        layer->strip_count = (int32_t)(size.y * layer->strips_per_metre) + 1;
        total += layer->strip_count;
    }
    return total;
}

/* Chooses the size of the coarse tiles, and returns how many there are. */
static int32_t cut_tiles(Grid *grid, Vec size, int32_t row_count) {
    int32_t most_tiles = row_count / AGENTS_PER_TILE + AT_LEAST;
    grid->tiles_per_metre = 1 / max_float(smallest_tile_metres, sqrtf(size.x * size.y / (float)most_tiles));
    grid->tile_columns = (int32_t)(size.x * grid->tiles_per_metre) + 1;
    grid->tile_rows = (int32_t)(size.y * grid->tiles_per_metre) + 1;
    return grid->tile_columns * grid->tile_rows;
}

static IndexRange part_rows(const GridBuild *build, int32_t part) {
    int32_t count = build->world->agents.count;
    int32_t size = (count / build->part_count / MOST_SIMD_LANES + 1) * MOST_SIMD_LANES;
    return (IndexRange){min_int(part * size, count), min_int((part + 1) * size, count)};
}

static int32_t *part_counts(const GridBuild *build, int32_t part) {
    return build->world->grid.part_counts.items + (size_t)part * (size_t)(build->left_out + 1);
}

static void count_part(void *argument, int32_t part) {
    const GridBuild *build = argument;
    const MusterWorld *world = build->world;
    int32_t *strips = world->grid.cell_of_row.items, *counts = part_counts(build, part);
    IndexRange rows = part_rows(build, part);
    for (int32_t row = rows.begin, left_out = build->left_out; row < rows.end; row++) strips[row] = left_out;
    for (int32_t layer = 0; layer < world->grid.layer_count; layer++)
        build->radii[part][layer] = world->kernels->find_strips(world, rows, layer, build->includes_absent, strips);
    memset(counts, 0, (size_t)(build->left_out + 1) * sizeof *counts);
    for (int32_t row = rows.begin; row < rows.end; row++) counts[strips[row]]++;
}

static void measure_layers(const GridBuild *build) {
    Grid *grid = &build->world->grid;
    grid->largest_radius = 0;
    for (int32_t layer = 0; layer < grid->layer_count; layer++) {
        float radius = 0;
        for (int32_t part = 0; part < build->part_count; part++) radius = max_float(radius, build->radii[part][layer]);
        grid->layers[layer].radius = radius;
        grid->largest_radius = max_float(grid->largest_radius, radius);
    }
}

/* Lays out the strips, and turns each part's count of a strip into the index at which that part writes. */
static void place_strips(const GridBuild *build) {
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
        grid->strips.items[index] =
            (GridStrip){.begin = begin, .end = total, .first_cell = begin + index, .layer = layer};
        /* An empty strip's one cell is set here, because it is not sorted. */
        grid->cell_starts.items[begin + index] = grid->cell_starts.items[begin + index + 1] = begin;
    }
    grid->strips.count = build->left_out;
    grid->keys.count = grid->strips.items[build->left_out].begin;
}

static void scatter_part(void *argument, int32_t part) {
    const GridBuild *build = argument;
    const Agents agents = build->world->agents;
    const Grid *grid = &build->world->grid;
    const int32_t *strips = grid->cell_of_row.items;
    float *x = grid->by_strip.x.items, *y = grid->by_strip.y.items;
    int32_t *keys = grid->by_strip.keys.items, *next = part_counts(build, part);
    IndexRange rows = part_rows(build, part);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        int32_t to = next[strips[row]]++;
        x[to] = agents.x[row];
        y[to] = agents.y[row];
        keys[to] = key_of(&agents, row);
    }
}

/* Sorts the strips that begin in a band. */
static void sort_band(void *argument, int32_t band) {
    const MusterWorld *world = argument;
    const Grid *grid = &world->grid;
    IndexRange entries = grid_band(grid, band);
    int32_t index = MUSTER_BISECT(i, 0, grid->strips.count, grid->strips.items[i].begin < entries.begin);
    for (GridStrip *strip = grid->strips.items + index; strip->begin < entries.end; strip++) {
        if (strip->begin < strip->end) world->kernels->sort_strip(grid, strip);
    }
}

bool grid_reserve(Memory *memory, Grid *grid, int32_t row_count) {
    int32_t rows = row_count + MOST_SIMD_LANES;
    return ARRAY_RESERVE_TOTAL(memory, &grid->x, rows) && ARRAY_RESERVE_TOTAL(memory, &grid->y, rows) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->keys, rows) && ARRAY_RESERVE_TOTAL(memory, &grid->by_strip.x, rows) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->by_strip.y, rows) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->by_strip.keys, rows) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->cell_of_row, rows) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->collision_marks, mark_word_count(rows));
}

static bool reserve(const GridBuild *build, int32_t tile_count) {
    Memory *memory = &build->world->memory;
    Grid *grid = &build->world->grid;
    int32_t rows = build->world->agents.count, strips = build->left_out + 1;
    return grid_reserve(memory, grid, rows) && ARRAY_RESERVE_TOTAL(memory, &grid->strips, strips) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->cell_starts, rows + MOST_SIMD_LANES + strips) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->tiles, tile_count) &&
           ARRAY_RESERVE_TOTAL(memory, &grid->part_counts, (int64_t)strips * build->part_count);
}

bool grid_build(MusterWorld *world, bool includes_absent) {
    Grid *grid = &world->grid;
    int32_t rows = world->agents.count;
    float radii[MOST_PARTS][MOST_LAYERS];
    GridBuild build = {world, includes_absent, min_int(rows / ROWS_PER_PART + 1, MOST_PARTS),
                       cut_layers(grid, world->size, rows, rows <= FEW_ROWS && world->rules->has_coarse_small_grids),
                       radii};
    int32_t tile_count = cut_tiles(grid, world->size, rows);
    if (!reserve(&build, tile_count)) return false;
    memset((void *)grid->tiles.items, 0, (size_t)tile_count * sizeof *grid->tiles.items);
    run_in_parallel(world, build.part_count, count_part, &build);
    measure_layers(&build);
    place_strips(&build);
    run_in_parallel(world, build.part_count, scatter_part, &build);
    run_in_parallel(world, grid_band_count(grid), sort_band, world);
    memset((void *)grid->collision_marks.items, 0xFF, (size_t)mark_word_count(grid->keys.count) * sizeof(uint64_t));
    grid->is_stale = includes_absent;
    return true;
}

void grid_free(Memory *memory, Grid *grid) {
    ARRAY_FREE(memory, &grid->strips);
    ARRAY_FREE(memory, &grid->cell_starts);
    ARRAY_FREE(memory, &grid->x);
    ARRAY_FREE(memory, &grid->y);
    ARRAY_FREE(memory, &grid->keys);
    ARRAY_FREE(memory, &grid->tiles);
    ARRAY_FREE(memory, &grid->by_strip.x);
    ARRAY_FREE(memory, &grid->by_strip.y);
    ARRAY_FREE(memory, &grid->by_strip.keys);
    ARRAY_FREE(memory, &grid->cell_of_row);
    ARRAY_FREE(memory, &grid->collision_marks);
    ARRAY_FREE(memory, &grid->part_counts);
}
