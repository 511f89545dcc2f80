/* Searching the areas around a point, in boxes that grow until the nearest is sure to be among them. */
#include "navmesh/places.h"

static Rect rect_around(Vec centre, float reach) {
    return rect_of(box_widened((Box){centre, centre}, reach));
}

typedef struct {
    const MeshQuery *query;
    Vec place;
    float distance_squared;
    Location best;
} Locating;

static bool try_area(void *context, Area *area) {
    Locating *locating = context;
    Vec nearest = box_clamp(box_of(area->rect), locating->place);
    float squared = distance_squared(nearest, locating->place);
    if (!may_enter(locating->query, area) || squared >= locating->distance_squared) return false;
    locating->best = (Location){area, point_at(nearest)};
    locating->distance_squared = squared;
    return squared == 0;
}

Location locate(MeshQuery *query, Vec place, float reach) {
    Locating locating = {query, place, .distance_squared = FAR};
    mesh_visit(query, rect_around(place, 0), ALL_TILES, try_area, &locating);
    if (!locating.best.area && reach > 0) mesh_visit(query, rect_around(place, reach), ALL_TILES, try_area, &locating);
    return query->has_failed ? (Location){0} : locating.best;
}

typedef struct {
    MeshQuery *query;
    Mover mover;                 /* The place must have room for this one. */
    const DistanceField *region; /* The place must be in this region, unless it is NULL. */
    Vec near, best;
    float distance; /* This is FAR until there is a best place. */
} RoomSearch;

static bool is_in_region(const RoomSearch *search, const Area *area) {
    return !search->region || (area && may_enter(search->query, area) && field_has_reached(search->region, area));
}

static bool try_place(RoomSearch *search, Vec place) {
    if (!terrain_push_out(search->query->terrain, &search->mover, &place)) return false;
    float away = distance(place, search->near);
    if (away >= search->distance) return true;
    if (search->region && !is_in_region(search, locate(search->query, place, 0).area)) return false;
    search->best = place;
    search->distance = away;
    return true;
}

/* An area's nearest point is mostly on a wall, from which the circle is pushed off. In a narrow place that can fail,
 * and a point well inside the area is tried. */
static bool try_room_in(void *context, Area *area) {
    RoomSearch *search = context;
    Box box = box_of(area->rect);
    if (box_distance_squared(box, search->near) >= square(search->distance) || !is_in_region(search, area))
        return false;
    if (!try_place(search, box_clamp(box_shrunk(box, search->mover.radius / 16), search->near)))
        try_place(search, box_clamp(box_shrunk(box, search->mover.radius), search->near));
    return search->query->has_failed;
}

static bool search_outwards(RoomSearch *search, float limit) {
    MeshQuery *query = search->query;
    float across = min_float(query->terrain->size.x + query->terrain->size.y, limit),
          reach = search->mover.radius + mesh_scale(query->terrain);
    while (!query->has_failed) {
        mesh_visit(query, rect_around(search->near, reach), search->region ? BUILT_TILES_ONLY : ALL_TILES, try_room_in,
                   search);
        if (search->distance <= reach || reach > across) break;
        reach = min_float(2 * reach, search->distance);
    }
    return search->distance != FAR && !query->has_failed;
}

/* Gaps do not matter here, so the mesh for the smallest movers will do, and it is the cheapest to build. */
bool find_room(MeshQuery *query, Vec near, Vec *place) {
    *place = near;
    if (terrain_push_out(query->terrain, &query->mover, place)) return true;
    MeshQuery plain = *query;
    plain.mover.radius = 0;
    RoomSearch search = {&plain, query->mover, .near = terrain_keep_on_field(query->terrain, near, 0), .distance = FAR};
    bool is_found = query_open(&plain) && search_outwards(&search, FAR);
    query->has_failed |= plain.has_failed;
    *place = is_found ? search.best : near;
    return is_found;
}

Vec find_nearest_reachable(MeshQuery *query, Vec from, Vec near, float limit) {
    Location start = query_open(query) ? locate(query, from, location_reach(query)) : (Location){0};
    if (!start.area) return from;
    const DistanceField *region = fields_find_region(query, start.area);
    if (!region) {
        DistanceField *field = fields_find(query, (Location){start.area, start.area->rect.low});
        if (field) field_flood(query, field);
        region = field;
    }
    RoomSearch search = {query, query->mover, region, near, .distance = FAR};
    return search_outwards(&search, limit) ? search.best : from;
}
