/* A set of rectangles and circles, held in a bounding volume hierarchy. Its size follows the number of shapes, and not
 * the field's area. */
#pragma once

#include "muster/scenario.h"
#include "support/arithmetic.h"
#include "support/memory.h"

/* A shape is all points within `radius` of a box. A rectangle's radius is 0, and a circle's box is a point. */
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

/* Builds the tree in `shapes`, which must be empty. Returns false if memory runs out. */
bool shapes_build(Memory *memory, Shapes *shapes, const MusterShapeList *list);

typedef struct {
    /* The distance to the edge in metres. It is negative inside a shape, and FAR if there are no shapes. */
    float distance;
    Vec outward; /* The unit normal of the edge, which points out of the shape. */
} NearestEdge;

NearestEdge shape_nearest(const Shape *shape, Vec point);
NearestEdge shapes_nearest(const Shapes *shapes, Vec point);

/* Returns whether a walk from one point to the other comes within `clearance` of the shape. A walker that starts nearer
 * than that is blocked only if it gets nearer still. */
bool shape_blocks(const Shape *shape, Vec from, Vec to, float clearance);
/* Returns any one shape that blocks the walk in that sense, or NULL. */
const Shape *shapes_find_blocker(const Shapes *shapes, Vec from, Vec to, float clearance);

/* Returns the fraction of the line from one point to the other at which it first comes within `clearance` of a shape,
 * or FAR if it never does. */
float shapes_first_contact(const Shapes *shapes, Vec from, Vec to, float clearance);

/* Returns the fraction of the line from `from` to `from + delta` at which it first touches the circle, or FAR. */
float circle_first_contact(Vec centre, float radius, Vec from, Vec delta);
