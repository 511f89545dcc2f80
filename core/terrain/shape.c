/* The distance from a point to a shape, and the contact of a line with one. */
#include "terrain/shape.h"

Shape shape_from(const MusterShape *config) {
    if (isnan(config->circle[0])) return (Shape){{vec_from(config->rect), vec_from(config->rect + 2)}, 0};
    return (Shape){{vec_from(config->circle), vec_from(config->circle)}, (float)config->circle[2]};
}

NearestEdge shape_nearest(const Shape *shape, Vec point) {
    Vec offset = vec_subtract(point, vec_clamp(point, shape->box.low, shape->box.high));
    float length = vec_length(offset);
    if (length > 0) return (NearestEdge){length - shape->radius, {offset.x / length, offset.y / length}};
    const NearestEdge sides[] = {
        {shape->box.low.x - point.x, {-1, 0}},
        {point.x - shape->box.high.x, {1, 0}},
        {shape->box.low.y - point.y, {0, -1}},
        {point.y - shape->box.high.y, {0, 1}},
    };
    NearestEdge nearest = sides[0];
    for (int i = 1; i < 4; i++) {
        if (sides[i].distance > nearest.distance) nearest = sides[i];
    }
    nearest.distance -= shape->radius;
    return nearest;
}

/* This works in doubles, since a line of kilometres may be tested against a radius of centimetres. */
float circle_first_contact(Vec centre, float radius, Vec from, Vec delta) {
    double x = (double)centre.x - from.x, y = (double)centre.y - from.y, radius_squared = (double)radius * radius;
    if (x * x + y * y <= radius_squared) return 0;
    double along = x * delta.x + y * delta.y, across = x * delta.y - y * delta.x;
    double length_squared = (double)delta.x * delta.x + (double)delta.y * delta.y;
    double room = radius_squared * length_squared - across * across;
    if (along <= 0 || room < 0) return FAR;
    double fraction = (along - sqrt(room)) / length_squared;
    return fraction <= 1 ? (float)fraction : FAR;
}

/* A rectangle widened by the clearance is tested as two boxes, one wider and one higher, and a circle at each
 * corner. */
float shape_first_contact(const Shape *shape, float clearance, const Ray *ray) {
    float margin = shape->radius + clearance;
    if (shape->radius > 0) return circle_first_contact(shape->box.low, margin, ray->from, ray->delta);
    if (margin == 0) return box_first_contact(&shape->box, (Vec){0, 0}, ray);
    float first = min_float(box_first_contact(&shape->box, (Vec){margin, 0}, ray),
                            box_first_contact(&shape->box, (Vec){0, margin}, ray));
    for (int corner = 0; corner < 4; corner++) {
        Vec centre = box_corner(shape->box, corner);
        first = min_float(first, circle_first_contact(centre, margin, ray->from, ray->delta));
    }
    return first;
}

bool shape_blocks(const Shape *shape, const Ray *ray, float clearance) {
    /* Most rays that meet a shape go right through it. */
    float entry = shape_first_contact(shape, 0, ray);
    if (entry > 0 && entry != FAR) return true;
    /* The clearance to keep is reduced by a coordinate's rounding error, or an agent on the very edge of a pit could go
     * nowhere. */
    const float rounding = 0.004f;
    float kept = clamp_float(0.98f * shape_nearest(shape, ray->from).distance - rounding, -rounding, clearance);
    return shape_first_contact(shape, kept, ray) != FAR;
}
