/* A set of rectangles and circles in a tree of bounding boxes, whose size follows the shapes and not the field. */
#pragma once

#include "muster/scenario.h"
#include "support/arithmetic.h"
#include "support/memory.h"

/* All points within `radius` of a box. A rectangle has no radius, and a circle's box is a point. */
typedef struct {
    Vec low, high;
    float radius;
} Shape;

/* A leaf is a shape. Any other node is the bounding box of the nodes that follow it, up to `skip`. */
typedef struct {
    Shape shape;
    int32_t skip;
} ShapeNode;

typedef ARRAY(ShapeNode) Shapes;

static inline bool is_leaf(const Shapes *shapes, int32_t node) {
    return shapes->items[node].skip == node + 1;
}

bool shapes_build(Memory *memory, Shapes *shapes, const MusterShapeList *list);

typedef struct {
    float distance; /* Negative inside a shape; FAR when there is none. */
    Vec outward;
} Nearest;

Nearest shape_nearest(const Shape *shape, Vec point);
Nearest shapes_nearest(const Shapes *shapes, Vec point);

/* Whether a walk from one point to the other comes within `clearance` of the shape. A walker that starts nearer than
 * that need only get no nearer. */
bool shape_blocks(const Shape *shape, Vec from, Vec to, float clearance);
/* Some shape that does, or NULL. */
const Shape *shapes_find_blocker(const Shapes *shapes, Vec from, Vec to, float clearance);

/* The part of the way from one point to the other at which it first comes within `clearance` of a shape, or FAR. */
float shapes_first_contact(const Shapes *shapes, Vec from, Vec to, float clearance);

/* The same for one circle, where `way` leads from `from` to the end. */
float circle_first_contact(Vec centre, float radius, Vec from, Vec way);
