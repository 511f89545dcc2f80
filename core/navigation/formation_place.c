/* All walkers of a formation share one distance field, which is anchored at its centre. */
#include "navigation/formation_place.h"

#include "navigation/walker.h"
#include "navmesh/places.h"

/* A way round a house is no detour. One counts as such beyond this many times the straight line, plus this many radii.
 */
static const float detour_factor = 1.6f, detour_radii = 8;
/* A place that is deeper in a wall than this many radii does not move out to a face that the centre cannot see. */
static const float deepest_radii = 4;
enum { BISECTIONS = 8 };

static bool is_on_same_side(MeshQuery *query, DistanceField *field, Vec centre, Vec place) {
    const Map *map = &query->terrain->map;
    Vec room;
    if (!find_room(query, place, &room)) return false;
    if (distance(room, place) > deepest_radii * query->mover.radius &&
        !terrain_lets_walk(query->terrain, &query->mover, centre, room, query->mover.radius * FIT_FRACTION))
        return false;
    Location there = locate(query, room, location_reach(query));
    float straight = max_float(distance(centre, room), map->is_uneven ? time_between(map, centre, room) : 0);
    Cost most_cost =
        (Cost)((detour_factor * straight + detour_radii * query->mover.radius) * UNITS_PER_METRE) * PLAIN_PACE;
    return there.area && field_find_way(query, field, there, most_cost).cost != NO_WAY;
}

Vec place_on_same_side(MeshQuery *query, Vec centre, Vec place) {
    if (!find_room(query, centre, &centre) ||
        terrain_lets_walk(query->terrain, &query->mover, centre, place, query->mover.radius * FIT_FRACTION) ||
        !query_open(query))
        return place;
    Location anchor = locate(query, centre, location_reach(query));
    DistanceField *field = anchor.area ? fields_find(query, anchor) : NULL;
    if (!field || is_on_same_side(query, field, centre, place)) return place;
    Vec inside = centre, beyond = place;
    for (int step = 0; step < BISECTIONS && !query->has_failed; step++) {
        Vec middle = vec_scale(vec_add(inside, beyond), 0.5f);
        *(is_on_same_side(query, field, centre, middle) ? &inside : &beyond) = middle;
    }
    return inside;
}
