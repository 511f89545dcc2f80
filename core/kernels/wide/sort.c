/* The kernels of the grid's build: finding each agent's strip, and sorting a strip by cell. */
#include "kernels/wide/lanes.h"

float KERNEL(find_strips)(const MusterWorld *world, IndexRange rows, int32_t layer_index, bool includes_absent,
                          int32_t *strips) {
    const Agents agents = world->agents;
    const GridLayer layer = world->grid.layers[layer_index];
    Floats largest = {0};
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Ints tags = load_ints(agents.tag + first);
        Ints is_listed = includes_absent ? load_ints(agents.id + first) != 0 : (tags & TAG_PRESENT) != 0;
        is_listed &= trait_of(world, tags, TRAIT_LAYER) == (float)layer_index;
        Ints found = layer.first_strip +
                     clamp_to_indices(load_floats(agents.y + first) * layer.strips_per_metre, layer.strip_count - 1);
        store_ints(strips + first, select_ints(is_listed, found, load_ints(strips + first)));
        largest = max_floats(largest, or_zero(is_listed, trait_of(world, tags, TRAIT_RADIUS)));
    }
    return most_of(largest);
}

static void measure_strip(GridStrip *strip, const float *x) {
    Floats left = splat_floats(x[strip->begin]), right = left;
    for (int32_t first = strip->begin; first < strip->end; first += LANES) {
        Floats values = select_floats(counting_from(first) < strip->end, load_floats(x + first), left);
        left = min_floats(left, values);
        right = max_floats(right, values);
    }
    strip->origin = least_of(left);
    strip->last_cell = strip->end - strip->begin - 1;
    strip->last_offset = (float)strip->last_cell;
    if ((int32_t)strip->last_offset > strip->last_cell) strip->last_offset = nextafterf(strip->last_offset, 0);
    strip->cells_per_metre = (float)(strip->end - strip->begin) / (most_of(right) - strip->origin + SEARCH_MARGIN);
}

static Ints cells_at(const GridStrip *strip, Floats x) {
    Floats offsets = max_floats((x - strip->origin) * strip->cells_per_metre, splat_floats(0));
    return strip->first_cell + to_ints(min_floats(offsets, splat_floats(strip->last_offset)));
}

/* Leaves each cell's start at the entry where the cell will end. */
static void count_cells(const Grid *grid, GridStrip strip) {
    int32_t *starts = grid->cell_starts.items, cells[LANES];
    memset(starts + strip.first_cell, 0, (size_t)(strip.last_cell + 2) * sizeof *starts);
    for (int32_t first = strip.begin; first < strip.end; first += LANES) {
        /* Lanes past the end count for the cell past the last, whose start is set below. */
        store_ints(cells, select_ints(counting_from(first) < strip.end,
                                      cells_at(&strip, load_floats(grid->by_strip.x.items + first)),
                                      splat_ints(strip.first_cell + strip.last_cell + 1)));
        EACH_LANE(lane) starts[cells[lane]]++;
    }
    int32_t cell = strip.first_cell;
    for (int32_t total = strip.begin; cell <= strip.first_cell + strip.last_cell; cell++)
        starts[cell] = total += starts[cell];
    starts[cell] = strip.end;
}

/* The entries go in from the last, so that those of one cell keep their order. */
static void fill_cells(const Grid *grid, GridStrip strip) {
    const float *x = grid->by_strip.x.items, *y = grid->by_strip.y.items;
    const int32_t *keys = grid->by_strip.keys.items;
    float *sorted_x = grid->x.items, *sorted_y = grid->y.items;
    int32_t *sorted_keys = grid->keys.items, *starts = grid->cell_starts.items, *cell_of_row = grid->cell_of_row.items;
    GridTile *tiles = grid->tiles.items;
    for (int32_t end = strip.end, first; end > strip.begin; end = first) {
        first = max_int(end - LANES, strip.begin);
        Vecs at = load_vecs(x, y, first);
        int32_t cells[LANES], tile_indices[LANES];
        store_ints(cells, cells_at(&strip, at.x));
        store_ints(tile_indices,
                   clamp_to_indices(at.y * grid->tiles_per_metre, grid->tile_rows - 1) * grid->tile_columns +
                       clamp_to_indices(at.x * grid->tiles_per_metre, grid->tile_columns - 1));
        for (ptrdiff_t lane = end - first - 1; lane >= 0; lane--) {
            int32_t key = keys[first + lane], cell = cells[lane], to = --starts[cell];
            sorted_x[to] = x[first + lane];
            sorted_y[to] = y[first + lane];
            sorted_keys[to] = key;
            cell_of_row[key & KEY_ROW_MASK] = cell;
            add_to_tile(&tiles[tile_indices[lane]], key);
        }
    }
}

void KERNEL(sort_strip)(const Grid *grid, GridStrip *strip) {
    measure_strip(strip, grid->by_strip.x.items);
    count_cells(grid, *strip);
    fill_cells(grid, *strip);
}
