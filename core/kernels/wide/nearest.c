/* The kernel that finds the nearest agent of some teams. */
#include "kernels/wide/search.h"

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
