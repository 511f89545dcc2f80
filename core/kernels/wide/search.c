/* The kernel that visits the agents within a circle. */
#include "kernels/wide/search.h"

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
