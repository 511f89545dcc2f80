/* The kernel that marks for collision the grid entries that a moved agent could be touching. Workers share the marks,
 * so they are set atomically. */
#include "kernels/wide/lanes.h"

/* Aligned vectors are tested whole, so that their bits lie in one word. Marking an entry outside the range is
 * harmless. */
static void mark_range(const Grid *grid, IndexRange range, Vec centre, float reach) {
    for (int32_t first = range.begin / LANES * LANES; first < range.end; first += LANES) {
        Vecs offset = minus(load_vecs(grid->x.items, grid->y.items, first), splat_vecs(centre));
        uint64_t bits = (uint64_t)lane_bits(dots(offset, offset) < reach * reach) << (uint32_t)first % 64;
        _Atomic uint64_t *word = &grid->collision_marks.items[(uint32_t)first / 64];
        if (bits & ~atomic_load_explicit(word, memory_order_relaxed))
            atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
    }
}

void KERNEL(mark_for_collision)(const Grid *grid, Vec centre, float radius) {
    for (const GridLayer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        float reach = radius + layer->radius + SEARCH_MARGIN;
        for (int32_t strip = strip_at(layer, centre.y - reach); strip <= strip_at(layer, centre.y + reach); strip++)
            mark_range(grid, strip_range(grid, strip, centre.x - reach, centre.x + reach), centre, reach);
    }
}
