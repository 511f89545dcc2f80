/* What the kernels that search the grid within a circle share. */
#pragma once

#include "kernels/wide/lanes.h"

/* A span is a range of x, in metres. */
typedef struct {
    float left, right;
} Span;

/* Returns a span that holds all agents of the wanted teams within the radius, by the coarse tiles. It is empty if there
 * are none. The rear ranks of an army thus look only at the front, and not at their many friends. */
ALWAYS_INLINE Span span_of_teams(const Grid *grid, GridSearch search, float radius) {
    const GridTile *tiles = grid->tiles.items;
    int32_t columns = grid->tile_columns;
    if (teams_in_tiles(tiles + tile_index_at(grid, search.centre), 1, 0) & search.teams) return (Span){-FAR, FAR};
    int32_t left = tile_at(grid, search.centre.x - radius, columns),
            right = tile_at(grid, search.centre.x + radius, columns);
    int32_t bottom = tile_at(grid, search.centre.y - radius, grid->tile_rows);
    int32_t height = tile_at(grid, search.centre.y + radius, grid->tile_rows) - bottom + 1;
    tiles += (size_t)bottom * (size_t)columns;
    while (left <= right && !(teams_in_tiles(tiles + left, height, columns) & search.teams)) left++;
    if (left > right) return (Span){FAR, -FAR};
    while (!(teams_in_tiles(tiles + right, height, columns) & search.teams)) right--;
    return (Span){(float)left / grid->tiles_per_metre - SEARCH_MARGIN,
                  (float)(right + 1) / grid->tiles_per_metre + SEARCH_MARGIN};
}

/* Returns half the width of the circle at a distance of `gap` in y from its centre. */
static inline float half_chord(const GridSearch *search, float gap) {
    float room = max_float(search->radius_squared - square(max_float(gap - SEARCH_MARGIN, 0)), 0);
    return sqrtf(room + search->radius_squared * 1e-6f) + SEARCH_MARGIN;
}

static inline bool reaches_across(const GridSearch *search, float gap) {
    return search->radius_squared >= square(max_float(gap - SEARCH_MARGIN, 0));
}

/* Returns the squares of the distances to a vector of entries. Those that are not wanted are infinitely far. */
static inline Floats distances_of(const Grid *grid, const GridSearch *search, int32_t first, int32_t end) {
    Vecs offset = minus(load_vecs(grid->x.items, grid->y.items, first), splat_vecs(search->centre));
    Ints teams = load_ints(grid->keys.items + first) >> KEY_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1);
    Ints is_wanted = (splat_ints((int32_t)search->teams) >> teams & 1) != 0;
    return select_floats(is_wanted & (counting_from(first) < end), dots(offset, offset), splat_floats(INFINITY));
}
