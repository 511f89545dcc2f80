/* Finding free places among obstacles and pits, and moving circles along them. */
#include "terrain/terrain.h"

bool terrain_init(Memory *memory, Terrain *terrain, const MusterScenario *scenario) {
    terrain->size = vec_from(scenario->size);
    return shapes_build(memory, &terrain->obstacles, &scenario->obstacles) &&
           shapes_build(memory, &terrain->pits, &scenario->pits);
}

void terrain_free(Memory *memory, Terrain *terrain) {
    ARRAY_FREE(memory, &terrain->obstacles);
    ARRAY_FREE(memory, &terrain->pits);
}

Vec terrain_keep_on_field(const Terrain *terrain, Vec point, float radius) {
    Vec margin = {min_float(radius, terrain->size.x / 2), min_float(radius, terrain->size.y / 2)};
    return vec_clamp(point, margin, vec_subtract(terrain->size, margin));
}

NearestEdge terrain_nearest(const Terrain *terrain, Vec point, Avoid avoid) {
    NearestEdge obstacle = shapes_nearest(&terrain->obstacles, point);
    if (avoid == AVOID_OBSTACLES) return obstacle;
    NearestEdge pit = shapes_nearest(&terrain->pits, point);
    return pit.distance < obstacle.distance ? pit : obstacle;
}

bool terrain_has_room(const Terrain *terrain, Vec point, float radius, Avoid avoid) {
    return vec_equal(point, terrain_keep_on_field(terrain, point, radius * FIT_FRACTION)) &&
           terrain_nearest(terrain, point, avoid).distance >= radius * FIT_FRACTION;
}

bool terrain_push_out(const Terrain *terrain, Vec *point, float radius, Avoid avoid) {
    enum { MOST_PUSHES = 6 };
    for (int pushes = 0;; pushes++) {
        *point = terrain_keep_on_field(terrain, *point, radius);
        NearestEdge nearest = terrain_nearest(terrain, *point, avoid);
        if (nearest.distance >= radius * 0.9995f || pushes == MOST_PUSHES)
            return nearest.distance >= radius * FIT_FRACTION;
        *point = vec_along(*point, nearest.outward, radius - nearest.distance);
    }
}

/* Returns the point beside one of a shape's four sides that is nearest to `point`. For a circle, side 0 is its nearest
 * point, and the others are a quarter or half turn from that. */
static Vec place_beside(const Shape *shape, int side, Vec point, float radius) {
    static const Vec normals[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    if (shape->radius > 0) {
        Vec out = shape_nearest(shape, point).outward;
        Vec turned[] = {out, {-out.x, -out.y}, {-out.y, out.x}, {out.y, -out.x}};
        return vec_along(shape->low, turned[side], shape->radius + radius);
    }
    Vec on_side = vec_clamp(vec_along(point, normals[side], FAR), shape->low, shape->high);
    return vec_along(on_side, normals[side], radius);
}

static bool search_shapes(const Terrain *terrain, const Shapes *shapes, const PlaceSearch *search, Vec *best,
                          bool has_best) {
    for (int32_t node = 0; node < shapes->count; node++) {
        for (int side = 0; side < 4 && is_leaf(shapes, node); side++) {
            float to_beat = has_best ? distance_squared(*best, search->near) : FAR * FAR;
            Vec place = place_beside(&shapes->items[node].shape, side, search->near, search->radius);
            if (distance_squared(place, search->near) >= to_beat) continue;
            if (!terrain_push_out(terrain, &place, search->radius, search->avoid)) continue;
            if (distance_squared(place, search->near) >= to_beat) continue;
            if (search->accepts && !search->accepts(search->context, place)) continue;
            *best = place;
            has_best = true;
        }
    }
    return has_best;
}

bool terrain_find_place(const Terrain *terrain, const PlaceSearch *search, Vec *best, bool has_best) {
    has_best = search_shapes(terrain, &terrain->obstacles, search, best, has_best);
    return search->avoid == AVOID_OBSTACLES ? has_best : search_shapes(terrain, &terrain->pits, search, best, has_best);
}

bool terrain_place(const Terrain *terrain, Vec *point, float radius) {
    PlaceSearch search = {.near = *point, .radius = radius, .avoid = AVOID_OBSTACLES};
    return terrain_push_out(terrain, point, radius, AVOID_OBSTACLES) ||
           terrain_find_place(terrain, &search, point, false);
}

Vec terrain_slide(const Terrain *terrain, Vec from, Vec to, float radius) {
    enum { MOST_SLIDE_STEPS = 64 };
    Vec at = from, delta = vec_subtract(to, from);
    for (int steps = 0; steps < MOST_SLIDE_STEPS; steps++) {
        /* A step of half a radius into a shape leaves the centre outside it, so the circle is pushed back the way it
         * came. */
        float safe = max_float(shapes_nearest(&terrain->obstacles, at).distance - radius, radius / 2);
        float length = vec_length(delta);
        Vec step = length <= safe ? delta : vec_scale(delta, safe / length);
        Vec next = steps == 0 && length <= safe ? to : vec_add(at, step);
        if (!terrain_push_out(terrain, &next, radius, AVOID_OBSTACLES)) break;
        at = next;
        if (length <= safe) break;
        delta = vec_subtract(delta, step);
    }
    return at;
}
