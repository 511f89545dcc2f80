/* The queries that connect a walker's position and destination to the corners of a roadmap. */
#include "corner_graph/route.h"

static Walker walker_at(const Walker *walker, Vec position) {
    return (Walker){walker->terrain, walker->roadmap, position, walker->radius};
}

static bool sees_corner(const Walker *walker, int32_t corner, BlockerCache *blocker) {
    return shapes_let_walk_past(walker->terrain, walker->position, walker->roadmap->corners.items[corner].position,
                                walker->radius * FIT_FRACTION, blocker);
}

/* Returns the nearest corner in sight whose distance is between `near` and `far`, or -1. */
static int32_t nearest_corner_between(const Walker *walker, float near, float far) {
    int32_t best = -1;
    BlockerCache blocker = NULL;
    float best_squared = square(far);
    for (int32_t i = 0; i < walker->roadmap->corners.count; i++) {
        float squared = distance_squared(walker->position, walker->roadmap->corners.items[i].position);
        if (squared >= best_squared || squared < square(near) || !sees_corner(walker, i, &blocker)) continue;
        best = i;
        best_squared = squared;
    }
    return best;
}

/* Returns the nearest corner in sight, or -1. It searches in widening rings, since a test of sight costs far more than
 * one of distance. */
static int32_t nearest_corner(const Walker *walker) {
    const float rings[] = {0, 16 * walker->radius, 64 * walker->radius, FAR};
    int32_t corner = -1;
    for (size_t i = 1; i < MUSTER_COUNT_OF(rings) && corner < 0; i++)
        corner = nearest_corner_between(walker, rings[i - 1], rings[i]);
    return corner;
}

Vec route_anchor(const Walker *walker, Vec destination) {
    /* The anchor is the centre of a tile, which is larger for a distant walker, since a few metres at the far end
     * hardly change the path. */
    float away = distance(walker->position, destination);
    float tile = away > 48 ? 8 : away > 12 ? 2 : 1;
    Vec centre = {(floorf(destination.x / tile) + 0.5f) * tile, (floorf(destination.y / tile) + 0.5f) * tile};
    Walker there = walker_at(walker, destination);
    if (has_room_for(walker->terrain, centre, walker->radius) && walker_sees(&there, centre)) {
        return centre;
    }
    int32_t corner = nearest_corner_between(&there, 0, 2 * tile);
    return corner >= 0 ? walker->roadmap->corners.items[corner].position : destination;
}

/* Returns the region that the walker stands in, or -1 if it sees no corner. */
static int32_t region_of(const Walker *walker) {
    int32_t corner = nearest_corner(walker);
    return corner >= 0 ? walker->roadmap->corners.items[corner].region : -1;
}

/* Returns where a straight walk towards the destination is stopped. */
static Vec walk_straight(const Walker *walker, Vec from, Vec destination) {
    const Terrain *terrain = walker->terrain;
    float clearance = walker->radius * FIT_FRACTION;
    Ray ray = ray_between(from, destination);
    float fraction = min_float(shape_tree_first_contact(&terrain->obstacles, &ray, clearance),
                               shape_tree_first_contact(&terrain->pits, &ray, clearance));
    Mover mover = avoiding_pits(walker->radius);
    Vec place = vec_along(from, vec_subtract(destination, from), min_float(fraction, 1));
    return terrain_push_out(terrain, &mover, &place) ? place : from;
}

/* Returns where a walk ends that goes straight towards the destination, and then slides along whatever stopped it. */
static Vec walk_up_to(const Walker *walker, Vec from, Vec destination) {
    Vec stop = walk_straight(walker, from, destination);
    Mover mover = avoiding_pits(walker->radius);
    Vec outward = terrain_nearest(walker->terrain, &mover, stop).outward;
    Vec abreast = vec_along(destination, outward, vec_dot(vec_subtract(stop, destination), outward));
    return walk_straight(walker, stop, abreast);
}

/* Walks up to the destination from the walker, and from the region's corner nearest to it, and returns the better
 * end. */
static Vec approach_in_region(const Walker *walker, int32_t region, Vec destination) {
    Vec best = walk_up_to(walker, walker->position, destination), start = walker->position;
    for (int32_t i = 0; region >= 0 && i < walker->roadmap->corners.count; i++) {
        const Corner *corner = &walker->roadmap->corners.items[i];
        bool is_nearer = distance_squared(corner->position, destination) < distance_squared(start, destination);
        if (is_nearer && corner->region == region) start = corner->position;
    }
    Vec other = walk_up_to(walker, start, destination);
    return distance_squared(other, destination) < distance_squared(best, destination) ? other : best;
}

Vec route_approach(const Walker *walker, Vec destination) {
    return approach_in_region(walker, region_of(walker), destination);
}

typedef struct {
    const Walker *walker;
    int32_t region;
    bool has_failed;
    /* This was the last point found to be unreachable. Any point that sees it is unreachable too, which is a quick
     * test. */
    Vec failed_at;
} Reachability;

static bool can_reach(void *context, Vec place) {
    Reachability *reach = context;
    Walker there = walker_at(reach->walker, place);
    if (walker_sees(reach->walker, place)) return true;
    if (reach->region < 0 || (reach->has_failed && walker_sees(&there, reach->failed_at))) return false;
    if (region_of(&there) == reach->region) return true;
    reach->has_failed = true;
    reach->failed_at = place;
    return false;
}

Vec route_nearest_reachable(const Walker *walker, Vec destination) {
    Reachability reach = {.walker = walker, .region = region_of(walker)};
    if (has_room_for(walker->terrain, destination, walker->radius) && can_reach(&reach, destination)) {
        return destination;
    }
    PlaceSearch search = {destination, avoiding_pits(walker->radius), can_reach, &reach};
    Vec best = approach_in_region(walker, reach.region, destination);
    shapes_find_place(walker->terrain, &search, &best, true);
    return best;
}

int32_t route_first_corner(const Walker *walker, const FlowStep *flows, Vec anchor) {
    if (walker_sees(walker, anchor)) return AT_ANCHOR;
    int32_t best = -1;
    BlockerCache blocker = NULL;
    float best_cost = FAR;
    for (int32_t i = 0; i < walker->roadmap->corners.count; i++) {
        if (flows[i].cost >= best_cost) continue;
        Vec position = walker->roadmap->corners.items[i].position;
        float cost = flows[i].cost + distance(walker->position, position);
        if (cost >= best_cost || !sees_corner(walker, i, &blocker)) continue;
        best = i;
        best_cost = cost;
    }
    return best;
}
