/* The kernel that searches the grid for the agents within a circle. */
#include "kernels/wide/lanes.h"

/* Returns false if the coarse tiles show that none of the wanted teams is within the radius. */
static bool has_team_within(const Grid *grid, const GridSearch *search, float radius) {
    int32_t left = tile_at(grid, search->centre.x - radius, grid->tile_columns);
    int32_t right = tile_at(grid, search->centre.x + radius, grid->tile_columns);
    int32_t top = tile_at(grid, search->centre.y + radius, grid->tile_rows);
    for (int32_t row = tile_at(grid, search->centre.y - radius, grid->tile_rows); row <= top; row++) {
        const GridTile *tiles = grid->tiles.items + (size_t)row * (size_t)grid->tile_columns;
        if (teams_in_tiles(tiles + left, right - left + 1) & search->teams) return true;
    }
    return false;
}

/* Visits the agents of one strip. `gap` is the least distance in y from the centre to the strip, and the result is
 * false if that is beyond the radius. */
static bool search_strip(const Grid *grid, GridSearch *search, int32_t strip, float gap) {
    float room = search->radius_squared - square(max_float(gap - SEARCH_MARGIN, 0));
    if (room < 0) return false;
    float half_width = sqrtf(room + search->radius_squared * 1e-6f) + SEARCH_MARGIN;
    IndexRange range = strip_range(grid, strip, search->centre.x - half_width, search->centre.x + half_width);
    Vecs centre = splat_vecs(search->centre);
    for (int32_t first = range.begin; first < range.end; first += LANES) {
        Vecs offset = minus(load_vecs(grid->x.items, grid->y.items, first), centre);
        Floats squared = dots(offset, offset);
        Ints keys = load_ints(grid->keys.items + first);
        Ints teams = keys >> KEY_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1);
        Ints is_wanted = (splat_ints((int32_t)search->teams) >> teams & 1) != 0;
        FOR_EACH_LANE (lane, is_wanted & (squared <= search->radius_squared) & (counting_from(first) < range.end)) {
            if (squared[lane] <= search->radius_squared)
                search->visit(search, keys[lane] & KEY_ROW_MASK, squared[lane]);
        }
    }
    return true;
}

/* Searches strips outwards from the centre, so that a search which narrows its radius can stop early. */
static void search_layer(const Grid *grid, const GridLayer *layer, GridSearch *search) {
    const GridStrip *strips = grid->strips.items + layer->first_strip;
    if (strips[0].begin == strips[layer->strip_count - 1].end) return;
    int32_t middle = strip_at(layer, search->centre.y) - layer->first_strip;
    search_strip(grid, search, layer->first_strip + middle, 0);
    bool goes_up = true, goes_down = true;
    for (int32_t up = middle + 1, down = middle - 1; goes_up || goes_down; up++, down--) {
        goes_up =
            goes_up && up < layer->strip_count &&
            search_strip(grid, search, layer->first_strip + up, (float)up * layer->strip_height - search->centre.y);
        goes_down = goes_down && down >= 0 &&
                    search_strip(grid, search, layer->first_strip + down,
                                 search->centre.y - (float)(down + 1) * layer->strip_height);
    }
}

void KERNEL(search)(const Grid *grid, GridSearch *search) {
    float radius = sqrtf(search->radius_squared) + SEARCH_MARGIN;
    if (!has_team_within(grid, search, search->reaches_edges ? radius + grid->largest_radius : radius)) return;
    for (const GridLayer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        if (search->reaches_edges) search->radius_squared = square(radius + layer->radius);
        search_layer(grid, layer, search);
    }
}
