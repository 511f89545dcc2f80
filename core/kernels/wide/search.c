/* The kernels that search the grid within a circle: for all agents, and for the nearest alone. */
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

static bool reaches_across(const GridSearch *search, float gap) {
    return search->radius_squared >= square(max_float(gap - SEARCH_MARGIN, 0));
}

/* Returns the squares of the distances to a vector of entries. Those that are not wanted are infinitely far. */
static inline Floats distances_of(const Grid *grid, const GridSearch *search, int32_t first, int32_t end) {
    Vecs offset = minus(load_vecs(grid->x.items, grid->y.items, first), splat_vecs(search->centre));
    Ints teams = load_ints(grid->keys.items + first) >> KEY_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1);
    Ints is_wanted = (splat_ints((int32_t)search->teams) >> teams & 1) != 0;
    return select_floats(is_wanted & (counting_from(first) < end), dots(offset, offset), splat_floats(INFINITY));
}

/* Visits the agents of one strip, and returns false if it is beyond the radius. */
static bool search_strip(const Grid *grid, GridSearch *search, int32_t strip, float gap) {
    if (!reaches_across(search, gap)) return false;
    float half = half_chord(search, gap);
    IndexRange range = strip_range(grid, strip, search->centre.x - half, search->centre.x + half);
    for (int32_t first = range.begin; first < range.end; first += LANES) {
        Floats squared = distances_of(grid, search, first, range.end);
        FOR_EACH_LANE (lane, (squared <= search->radius_squared) & (squared < INFINITY)) {
            if (squared[lane] <= search->radius_squared)
                search->visit(search, grid->keys.items[first + (int32_t)lane] & KEY_ROW_MASK, squared[lane]);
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
    Span span = span_of_teams(grid, *search, search->reaches_edges ? radius + grid->largest_radius : radius);
    if (span.left > span.right) return;
    for (const GridLayer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        if (search->reaches_edges) search->radius_squared = square(radius + layer->radius);
        search_layer(grid, layer, search);
    }
}

/* Each lane keeps the nearest of the entries that it has met, and whether another was as near. */
typedef struct {
    Floats squared;
    Ints entries, is_tied;
} NearestLanes;

ALWAYS_INLINE void keep_nearest(const Grid *grid, const GridSearch *search, IndexRange range, NearestLanes *nearest) {
    int32_t first = range.begin;
    do { /* Most ranges have one vector or none, and a test for none would be mispredicted. */
        Floats squared = distances_of(grid, search, first, range.end);
        Ints is_nearer = squared < nearest->squared;
        nearest->is_tied = ~is_nearer & (nearest->is_tied | (squared == nearest->squared));
        nearest->entries = select_ints(is_nearer, counting_from(first), nearest->entries);
        nearest->squared = min_floats(squared, nearest->squared);
        first += LANES;
    } while (first < range.end);
}

/* The radius narrows only after several strips, so that their reads need not wait for each other. */
ALWAYS_INLINE void narrow_to_nearest(const Grid *grid, const GridLayer *layer, Span span, GridSearch *search,
                                     NearestLanes *nearest) {
    const GridStrip *strips = grid->strips.items + layer->first_strip;
    if (strips[0].begin == strips[layer->strip_count - 1].end) return;
    int32_t middle = strip_at(layer, search->centre.y) - layer->first_strip;
    float above = (float)middle * layer->strip_height - search->centre.y;
    for (int32_t inner = 0, outer = 1; middle + inner < layer->strip_count || middle - inner >= 0;
         inner = outer + 1, outer += 2) {
        float gap =
            min_float(above + (float)inner * layer->strip_height, (float)(inner - 1) * layer->strip_height - above);
        float half = half_chord(search, gap);
        float left = max_float(search->centre.x - half, span.left),
              right = min_float(search->centre.x + half, span.right);
        if (!reaches_across(search, gap) || left > right) return;
        int32_t next[4] = {middle + outer, middle - outer, middle + inner, middle - inner};
        for (int i = 0; i < (inner == 0 ? 3 : 4); i++) {
            if (next[i] >= 0 && next[i] < layer->strip_count)
                keep_nearest(grid, search, strip_range(grid, layer->first_strip + next[i], left, right), nearest);
        }
        search->radius_squared = min_float(search->radius_squared, least_of(nearest->squared));
    }
}

Nearest KERNEL(find_nearest)(const Grid *grid, GridSearch search) {
    Span span = span_of_teams(grid, search, sqrtf(search.radius_squared) + SEARCH_MARGIN);
    if (span.left > span.right) return (Nearest){.row = NO_ROW};
    NearestLanes nearest = {.squared = splat_floats(INFINITY)};
    for (const GridLayer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++)
        narrow_to_nearest(grid, layer, span, &search, &nearest);
    uint32_t lanes = lane_bits((nearest.squared <= search.radius_squared) & (nearest.squared < INFINITY));
    if (!lanes) return (Nearest){.row = NO_ROW};
    int lane = __builtin_ctz(lanes);
    return (Nearest){grid->keys.items[nearest.entries[lane]] & KEY_ROW_MASK, nearest.squared[lane],
                     (lanes & (lanes - 1)) != 0 || nearest.is_tied[lane]};
}
