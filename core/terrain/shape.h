/* The geometry of one shape: the edge that is nearest to a point, and the first contact along a line. */
#pragma once

#include "muster/terrain.h"
#include "support/arithmetic.h"

typedef struct {
    Vec low, high;
} Box;

/* This box holds nothing, and adds nothing to a union. */
#define NO_BOX ((Box){{FAR, FAR}, {-FAR, -FAR}})

static inline Box box_union(Box a, Box b) {
    return (Box){{min_float(a.low.x, b.low.x), min_float(a.low.y, b.low.y)},
                 {max_float(a.high.x, b.high.x), max_float(a.high.y, b.high.y)}};
}
/* The result is inside out if the boxes are apart. */
static inline Box box_intersection(Box a, Box b) {
    return (Box){{max_float(a.low.x, b.low.x), max_float(a.low.y, b.low.y)},
                 {min_float(a.high.x, b.high.x), min_float(a.high.y, b.high.y)}};
}
static inline Box box_between(Vec a, Vec b) {
    return box_union((Box){a, a}, (Box){b, b});
}
static inline Box box_widened(Box box, float margin) {
    return (Box){{box.low.x - margin, box.low.y - margin}, {box.high.x + margin, box.high.y + margin}};
}
static inline bool boxes_touch(Box a, Box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}
static inline bool box_holds(Box box, Vec point) {
    return boxes_touch(box, (Box){point, point});
}
/* Bit 0 of the index picks the high x, and bit 1 the high y. */
static inline Vec box_corner(Box box, int index) {
    return (Vec){index & 1 ? box.high.x : box.low.x, index & 2 ? box.high.y : box.low.y};
}

static inline Vec box_centre(Box box) {
    return vec_scale(vec_add(box.low, box.high), 0.5f);
}
/* A box that is too small for the margin shrinks to its middle line or point. */
static inline Box box_shrunk(Box box, float margin) {
    Box inner = box_widened(box, -margin);
    Vec centre = box_centre(box);
    return (Box){{min_float(inner.low.x, centre.x), min_float(inner.low.y, centre.y)},
                 {max_float(inner.high.x, centre.x), max_float(inner.high.y, centre.y)}};
}
static inline Vec box_clamp(Box box, Vec point) {
    return vec_clamp(point, box.low, box.high);
}
static inline float box_distance_squared(Box box, Vec point) {
    return distance_squared(point, box_clamp(box, point));
}

/* A shape is all points within `radius` of a box. A rectangle's radius is 0, and a circle's box is a point. */
typedef struct {
    Box box;
    float radius;
} Shape;

Shape shape_from(const MusterShape *config);

static inline Box shape_bounds(const Shape *shape) {
    return box_widened(shape->box, shape->radius);
}

/* A query calls a visitor for each shape that it finds, and stops as soon as one returns true. */
typedef bool ShapeVisitor(void *context, const Shape *shape);

typedef struct {
    /* The distance to the edge in metres. It is negative inside a shape, and FAR if there are no shapes. */
    float distance;
    Vec outward; /* The unit normal of the edge, which points out of the shape. */
} NearestEdge;

#define NO_EDGE ((NearestEdge){FAR, {1, 0}})

static inline NearestEdge nearer_edge(NearestEdge first, NearestEdge second) {
    return second.distance < first.distance ? second : first;
}

NearestEdge shape_nearest(const Shape *shape, Vec point);

/* A ray runs from `from` to `from + delta`. `inverse` holds the reciprocals of `delta`, for the slab test of a box. */
typedef struct {
    Vec from, delta, inverse;
} Ray;

static inline Ray ray_between(Vec from, Vec to) {
    Vec delta = vec_subtract(to, from);
    return (Ray){
        from, delta, {fabsf(delta.x) > 1e-12f ? 1 / delta.x : 1e12f, fabsf(delta.y) > 1e-12f ? 1 / delta.y : 1e12f}};
}

/* Returns the fraction of the ray at which it enters the box widened by `margin`, or FAR if it misses. */
static inline float box_first_contact(const Box *box, Vec margin, const Ray *ray) {
    float x0 = (box->low.x - margin.x - ray->from.x) * ray->inverse.x;
    float x1 = (box->high.x + margin.x - ray->from.x) * ray->inverse.x;
    float y0 = (box->low.y - margin.y - ray->from.y) * ray->inverse.y;
    float y1 = (box->high.y + margin.y - ray->from.y) * ray->inverse.y;
    float enters = max_float(max_float(min_float(x0, x1), min_float(y0, y1)), 0);
    float leaves = min_float(min_float(max_float(x0, x1), max_float(y0, y1)), 1);
    return enters <= leaves ? enters : FAR;
}

/* This is a quick test, which passes for every shape that is within `clearance` of the ray, and for some more. */
static inline bool is_near_ray(const Shape *shape, const Ray *ray, float clearance) {
    float margin = shape->radius + clearance;
    return box_first_contact(&shape->box, (Vec){margin, margin}, ray) != FAR;
}

/* Returns the fraction of the ray at which it first comes within `clearance` of the shape, or FAR if it never does. */
float shape_first_contact(const Shape *shape, float clearance, const Ray *ray);

/* Returns whether a walk along the ray comes within `clearance` of the shape. A walker that starts nearer than that is
 * blocked only if it gets nearer still. */
bool shape_blocks(const Shape *shape, const Ray *ray, float clearance);

/* Returns the fraction of the line from `from` to `from + delta` at which it first touches the circle, or FAR. */
float circle_first_contact(Vec centre, float radius, Vec from, Vec delta);
