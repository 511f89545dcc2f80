/* Judging straight walks, and steering round the corners that a path only just clears. */
#include "navigation/walker.h"

bool walker_has_best_way(const MeshWalker *walker, Vec point) {
    const Map *map = &walker->terrain->map;
    if (!walker_can_go_straight(walker, point)) return false;
    float length = distance(walker->position, point);
    return !map->is_uneven || length < 2 * map->cell_size ||
           map_time_between(map, walker->position, point) <= 1.02f * length / map->top_speed;
}

bool walker_can_skip(const MeshWalker *walker, Vec waypoint, Vec next) {
    const Map *map = &walker->terrain->map;
    if (!walker_can_go_straight(walker, next)) return false;
    return !map->is_uneven ||
           map_time_between(map, walker->position, next) <=
               map_time_between(map, walker->position, waypoint) + map_time_between(map, waypoint, next);
}

/* A snag is a corner or a circle that is too near to the line of a walk. */
typedef struct {
    Vec centre;
    float radius;   /* The walker's centre must keep this far off. */
    float side;     /* This is 1 if the snag is to stay on the left, and -1 for the right. */
    float distance; /* The walker would touch it after this many metres. It is FAR when there is no snag. */
} Snag;

typedef struct {
    const MeshWalker *walker;
    Ray ray;
    Snag first;
} Lookahead;

/* `inside` is a point of the shape that is clearly on one side of the line. */
static void consider_snag(Lookahead *lookahead, Vec centre, float own_radius, Vec inside) {
    const Ray *ray = &lookahead->ray;
    float radius = own_radius + lookahead->walker->mover.radius;
    Vec offset = vec_subtract(centre, ray->from);
    float tight = min_float(own_radius + 0.95f * lookahead->walker->mover.radius, 0.99f * vec_length(offset));
    float fraction = circle_first_contact(centre, tight, ray->from, ray->delta);
    if (fraction == FAR || fraction * vec_length(ray->delta) >= lookahead->first.distance) return;
    float side = vec_cross(ray->delta, vec_subtract(inside, ray->from)) > 0 ? 1 : -1;
    lookahead->first = (Snag){centre, radius, side, fraction * vec_length(ray->delta)};
}

/* A path may pass through the rim of a circle, since the mesh has only the rectangles within it. */
static bool walls_off(void *context, const Shape *shape) {
    const Lookahead *lookahead = context;
    Vec size = vec_subtract(shape->box.high, shape->box.low);
    float rim = min_float(lookahead->walker->mover.radius, min_float(size.x, size.y)) / 2;
    return shape_first_contact(&(Shape){box_shrunk(shape->box, rim), shape->radius / 2}, 0, &lookahead->ray) != FAR;
}

bool walker_is_walled_off(const MeshWalker *walker, Vec point) {
    Lookahead lookahead = {walker, .ray = ray_between(walker->position, point)};
    return terrain_sweep(walker->terrain, &walker->mover, &lookahead.ray, 0, walls_off, &lookahead);
}

static bool look_at_shape(void *context, const Shape *shape) {
    Lookahead *lookahead = context;
    float radius = lookahead->walker->mover.radius;
    if (shape->radius > 0) consider_snag(lookahead, shape->box.low, shape->radius, shape->box.low);
    for (int i = 0; i < 4 && shape->radius == 0; i++) {
        Vec corner = box_corner(shape->box, i);
        consider_snag(lookahead, corner, 0, box_clamp(box_shrunk(shape->box, radius), corner));
    }
    return walls_off(lookahead, shape);
}

/* Returns a point on the tangent from the walker to the snag, a little beyond where it touches. */
static Vec place_on_tangent(const MeshWalker *walker, const Snag *snag, float berth) {
    Vec offset = vec_subtract(snag->centre, walker->position);
    float radius = snag->radius + 0.02f * walker->mover.radius + berth, away = max_float(vec_length(offset), radius);
    float tangent = sqrtf(square(away) - square(radius));
    Vec direction = vec_rotate(vec_unit(offset, (Vec){1, 0}), (Vec){tangent / away, -snag->side * radius / away});
    Vec place = vec_along(walker->position, direction, tangent + sqrtf(radius * walker->mover.radius) / 2);
    terrain_push_out(walker->terrain, &walker->mover, &place);
    return place;
}

/* A walker that is within its berth already goes round at the distance that it has. */
static Vec place_beside(const MeshWalker *walker, const Snag *snag) {
    float berth = snag->radius == walker->mover.radius ? 0 : snag->side > 0 ? walker->left_berth : walker->right_berth;
    berth = min_float(berth, distance(snag->centre, walker->position) - snag->radius);
    while (berth > walker->mover.radius) {
        Vec place = place_on_tangent(walker, snag, berth);
        if (walker_can_go_straight(walker, place)) return place;
        berth /= 2;
    }
    return place_on_tangent(walker, snag, 0);
}

bool walker_steer_clear(const MeshWalker *walker, Vec waypoint, Vec *heading_for) {
    enum { MOST_SNAGS = 3, RADII_LOOKED_AHEAD = 64 };
    *heading_for = waypoint;
    for (int tries = 0; tries < MOST_SNAGS; tries++) {
        Vec delta = vec_subtract(*heading_for, walker->position);
        float share = min_float(RADII_LOOKED_AHEAD * walker->mover.radius / (vec_length(delta) + 1e-6f), 1);
        Lookahead lookahead = {walker, ray_between(walker->position, vec_along(walker->position, delta, share)),
                               .first.distance = FAR};
        if (terrain_sweep(walker->terrain, &walker->mover, &lookahead.ray, walker->mover.radius, look_at_shape,
                          &lookahead))
            return false;
        if (lookahead.first.distance == FAR) break;
        *heading_for = place_beside(walker, &lookahead.first);
    }
    return true;
}
