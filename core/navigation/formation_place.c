/* All walkers of a formation share one distance field, which is anchored at its centre. */
#include "navigation/formation_place.h"

#include "navigation/walker.h"
#include "navmesh/places.h"

/* A way round a house is no detour. One counts as such beyond this many times the straight line, plus this many radii.
 */
static const float detour_factor = 1.6f, detour_radii = 8;
enum { BISECTIONS = 8, MOST_STEPS_BACK = 64 };

/* Moves a place that is within a wall out of it towards the centre, since the nearest face may be the far one. */
static Vec out_of_wall(const MeshQuery *query, Vec centre, Vec place) {
    float stride = 2 * query->mover.radius, away = distance(centre, place);
    Vec back = vec_unit(vec_subtract(centre, place), (Vec){0, 0}), near = place;
    if (terrain_push_out(query->terrain, &query->mover, &near) && distance(near, place) < 2 * stride) return place;
    for (int32_t step = 1; step <= MOST_STEPS_BACK && (float)step * stride < away; step++) {
        Vec point = vec_along(place, back, (float)step * stride);
        if (terrain_has_room(query->terrain, &query->mover, point)) return point;
    }
    return away <= MOST_STEPS_BACK * stride ? centre : place;
}

static bool is_on_same_side(MeshQuery *query, DistanceField *field, Vec centre, Vec place) {
    const Map *map = &query->terrain->map;
    Vec room;
    if (!find_room(query, place, &room)) return false;
    Location there = locate(query, room, location_reach(query));
    float straight = max_float(distance(centre, room), map->is_uneven ? map_time_between(map, centre, room) : 0);
    Cost most_cost =
        (Cost)((detour_factor * straight + detour_radii * query->mover.radius) * UNITS_PER_METRE) * PLAIN_PACE;
    return there.area && field_find_way(query, field, there, most_cost).cost != NO_WAY;
}

Vec place_on_same_side(MeshQuery *query, Vec centre, Vec place) {
    if (!find_room(query, centre, &centre)) return place;
    if (distance(centre, place) <= FARTHEST_WALL_METRES) place = out_of_wall(query, centre, place);
    Vec inside = centre, beyond = nearest_in_circle(centre, FARTHEST_WALL_METRES, place);
    if (terrain_lets_walk(query->terrain, &query->mover, centre, beyond, query->mover.radius * FIT_FRACTION) ||
        !query_open(query))
        return place;
    Location anchor = locate(query, centre, location_reach(query));
    DistanceField *field = anchor.area ? fields_find(query, anchor) : NULL;
    if (!field || is_on_same_side(query, field, centre, beyond)) return place;
    for (int step = 0; step < BISECTIONS && !query->has_failed; step++) {
        Vec middle = vec_scale(vec_add(inside, beyond), 0.5f);
        *(is_on_same_side(query, field, centre, middle) ? &inside : &beyond) = middle;
    }
    return inside;
}
