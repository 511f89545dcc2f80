#include "terrain/route.h"

static Walker walker_at(const Walker *walker, Vec position) {
    return (Walker){walker->terrain, walker->roadmap, position, walker->radius};
}

/* The nearest corner in sight, of one region or (-1) of any; -1 if there is none. */
static int32_t nearest_corner(const Walker *walker, int32_t region) {
    int32_t best = -1;
    float best_squared = FAR * FAR;
    for (int32_t i = 0; i < walker->roadmap->corners.count; i++) {
        const Corner *corner = &walker->roadmap->corners.items[i];
        float squared = distance_squared(walker->position, corner->position);
        if (squared >= best_squared || (region >= 0 && corner->region != region)) continue;
        if (!walker_sees(walker, corner->position)) continue;
        best = i;
        best_squared = squared;
    }
    return best;
}

Vec route_anchor(const Walker *walker, Vec destination) {
    /* From afar, a few metres at the end hardly change the way. */
    float away = distance(walker->position, destination);
    float tile = away > 48 ? 8 : away > 12 ? 2 : 1;
    Vec centre = {(floorf(destination.x / tile) + 0.5f) * tile, (floorf(destination.y / tile) + 0.5f) * tile};
    Walker there = walker_at(walker, destination);
    if (terrain_has_room(walker->terrain, centre, walker->radius, AVOID_PITS_TOO) && walker_sees(&there, centre)) {
        return centre;
    }
    int32_t corner = nearest_corner(&there, -1);
    if (corner < 0) return destination;
    Vec position = walker->roadmap->corners.items[corner].position;
    return distance(position, destination) <= 2 * tile ? position : destination;
}

typedef struct {
    const Walker *walker;
    int32_t region; /* -1 for a walker that sees no corner. */
} Reach;

static bool can_reach(const void *context, Vec place) {
    const Reach *reach = context;
    Walker there = walker_at(reach->walker, place);
    return walker_sees(reach->walker, place) || (reach->region >= 0 && nearest_corner(&there, reach->region) >= 0);
}

Vec route_nearest_reachable(const Walker *walker, Vec destination) {
    int32_t corner = nearest_corner(walker, -1);
    Reach reach = {walker, corner >= 0 ? walker->roadmap->corners.items[corner].region : -1};
    if (terrain_has_room(walker->terrain, destination, walker->radius, AVOID_PITS_TOO) &&
        can_reach(&reach, destination)) {
        return destination;
    }
    PlaceSearch search = {destination, walker->radius, AVOID_PITS_TOO, can_reach, &reach};
    Vec best = walker->position;
    terrain_find_place(walker->terrain, &search, &best, true);
    return best;
}

int32_t route_first_corner(const Walker *walker, const Flow *flows, Vec anchor) {
    if (walker_sees(walker, anchor)) return AT_ANCHOR;
    int32_t best = -1;
    float best_cost = FAR;
    for (int32_t i = 0; i < walker->roadmap->corners.count; i++) {
        if (flows[i].cost >= best_cost) continue;
        Vec position = walker->roadmap->corners.items[i].position;
        float cost = flows[i].cost + distance(walker->position, position);
        if (cost >= best_cost || !walker_sees(walker, position)) continue;
        best = i;
        best_cost = cost;
    }
    return best;
}
