/* The kernel that counts the agents in a zone, for a trigger's condition. */
#include "kernels/wide/lanes.h"

/* Returns -1 in each lane whose entry counts. */
static inline Ints counted_lanes(const MusterWorld *world, const Census *census, int32_t first, int32_t end) {
    const Grid *grid = &world->grid;
    Box box = census->box;
    Vecs at = load_vecs(grid->x.items, grid->y.items, first), offset = minus(at, splat_vecs(census->centre));
    Ints is_inside = (counting_from(first) < end) & (at.x >= box.low.x) & (at.x <= box.high.x) & (at.y >= box.low.y) &
                     (at.y <= box.high.y) & (dots(offset, offset) <= census->radius_squared);
    Ints tags = gather_ints(world->agents.tag, load_ints(grid->keys.items + first) & KEY_ROW_MASK & is_inside);
    Ints is_kept = splat_ints((int32_t)census->teams) >> (tags >> TAG_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1)) & 1;
    if (!census->keeps_all) is_kept &= gather_ints(census->keeps, tags & TAG_ARCHETYPE_MASK);
    return is_inside & (is_kept != 0) & ((tags & TAG_PRESENT) != 0);
}

static inline void prefetch_entry(const Grid *grid, int32_t entry) {
    __builtin_prefetch(grid->x.items + entry);
    __builtin_prefetch(grid->y.items + entry);
    __builtin_prefetch(grid->keys.items + entry);
}

/* A zone has a few entries in each of many strips. Finding them all first lets their cache misses overlap. */
int32_t KERNEL(count)(const MusterWorld *world, const Census *census, IndexRange strips) {
    const Grid *grid = &world->grid;
    IndexRange ranges[CENSUS_STRIPS];
    int32_t range_count = strips.end - strips.begin, count = 0;
    for (int32_t i = 0; i < range_count; i++)
        ranges[i] = strip_range(grid, strips.begin + i, census->box.low.x, census->box.high.x);
    for (int32_t i = 0; i < range_count; i++) {
        prefetch_entry(grid, ranges[i].begin);
        prefetch_entry(grid, ranges[i].end);
    }
    Ints counts = {0};
    for (int32_t i = 0; i < range_count; i++) {
        for (int32_t first = ranges[i].begin; first < ranges[i].end; first += LANES)
            counts -= counted_lanes(world, census, first, ranges[i].end);
    }
    EACH_LANE(lane) count += counts[lane];
    return count;
}
