/* Building the tree of shapes, and its two kinds of query: the edge nearest to a point, and the first contact along a
 * line. */
#include "terrain/shapes.h"

#include <stdlib.h>

static Shape shape_from(const MusterShape *config) {
    if (isnan(config->circle[0])) return (Shape){vec_from(config->rect), vec_from(config->rect + 2), 0};
    return (Shape){vec_from(config->circle), vec_from(config->circle), (float)config->circle[2]};
}

static Shape bounds_of(const Shape *shapes, int32_t count) {
    Shape bounds = {{FAR, FAR}, {-FAR, -FAR}, 0};
    for (const Shape *shape = shapes; shape < shapes + count; shape++) {
        bounds.low.x = min_float(bounds.low.x, shape->low.x - shape->radius);
        bounds.low.y = min_float(bounds.low.y, shape->low.y - shape->radius);
        bounds.high.x = max_float(bounds.high.x, shape->high.x + shape->radius);
        bounds.high.y = max_float(bounds.high.y, shape->high.y + shape->radius);
    }
    return bounds;
}

/* This is an insertion sort because that is stable. qsort may order equal shapes differently on another machine. */
static void sort_along(Shape *shapes, int32_t count, Vec axis) {
    for (int32_t i = 1; i < count; i++) {
        Shape shape = shapes[i];
        float key = vec_dot(vec_add(shape.low, shape.high), axis);
        int32_t to = i;
        for (; to > 0 && vec_dot(vec_add(shapes[to - 1].low, shapes[to - 1].high), axis) > key; to--) {
            shapes[to] = shapes[to - 1];
        }
        shapes[to] = shape;
    }
}

/* Appends a subtree in depth-first order. It splits the shapes in half along the longer side of their bounds. */
static void add_tree(Shapes *tree, Shape *shapes, int32_t count) {
    ShapeNode *node = &tree->items[tree->count++];
    node->shape = count == 1 ? shapes[0] : bounds_of(shapes, count);
    if (count > 1) {
        Vec size = vec_subtract(node->shape.high, node->shape.low);
        sort_along(shapes, count, size.x > size.y ? (Vec){1, 0} : (Vec){0, 1});
        add_tree(tree, shapes, count / 2);
        add_tree(tree, shapes + count / 2, count - count / 2);
    }
    node->skip = tree->count;
}

bool shapes_build(Memory *memory, Shapes *shapes, const MusterShapeList *list) {
    if (list->count == 0) return true;
    Shape *unsorted = malloc((size_t)list->count * sizeof *unsorted);
    bool has_room = unsorted && ARRAY_RESERVE_TOTAL(memory, shapes, 2 * (int64_t)list->count);
    if (has_room) {
        for (int32_t i = 0; i < list->count; i++) unsorted[i] = shape_from(&list->items[i]);
        add_tree(shapes, unsorted, list->count);
    }
    free(unsorted);
    return has_room;
}

NearestEdge shape_nearest(const Shape *shape, Vec point) {
    Vec offset = vec_subtract(point, vec_clamp(point, shape->low, shape->high));
    float length = vec_length(offset);
    if (length > 0) return (NearestEdge){length - shape->radius, {offset.x / length, offset.y / length}};
    const NearestEdge sides[] = {
        {shape->low.x - point.x, {-1, 0}},
        {point.x - shape->high.x, {1, 0}},
        {shape->low.y - point.y, {0, -1}},
        {point.y - shape->high.y, {0, 1}},
    };
    NearestEdge nearest = sides[0];
    for (int i = 1; i < 4; i++) {
        if (sides[i].distance > nearest.distance) nearest = sides[i];
    }
    nearest.distance -= shape->radius;
    return nearest;
}

static float box_distance_squared(const Shape *box, Vec point) {
    return distance_squared(point, vec_clamp(point, box->low, box->high));
}

static void find_nearest(const Shapes *shapes, int32_t node, Vec point, NearestEdge *best) {
    if (is_leaf(shapes, node)) {
        NearestEdge nearest = shape_nearest(&shapes->items[node].shape, point);
        if (nearest.distance < best->distance) *best = nearest;
        return;
    }
    int32_t children[] = {node + 1, shapes->items[node + 1].skip};
    float squared[2];
    for (int i = 0; i < 2; i++) squared[i] = box_distance_squared(&shapes->items[children[i]].shape, point);
    for (int turn = 0; turn < 2; turn++) {
        int i = turn ^ (squared[1] < squared[0]);
        float worth_within = max_float(best->distance, 0) + shapes->items[children[i]].shape.radius;
        if (squared[i] <= square(worth_within)) find_nearest(shapes, children[i], point, best);
    }
}

NearestEdge shapes_nearest(const Shapes *shapes, Vec point) {
    NearestEdge best = {FAR, {1, 0}};
    if (shapes->count > 0) find_nearest(shapes, 0, point, &best);
    return best;
}

/* A ray runs from `from` to `from + delta`. `inverse` holds the reciprocals of `delta`, for the slab test of a box. */
typedef struct {
    Vec from, delta, inverse;
} Ray;

static Ray ray_between(Vec from, Vec to) {
    Vec delta = vec_subtract(to, from);
    return (Ray){
        from, delta, {fabsf(delta.x) > 1e-12f ? 1 / delta.x : 1e12f, fabsf(delta.y) > 1e-12f ? 1 / delta.y : 1e12f}};
}

/* Returns the fraction of the ray at which it enters the box widened by `margin`, or FAR if it misses. */
static float box_first_contact(const Shape *box, Vec margin, const Ray *ray) {
    float x0 = (box->low.x - margin.x - ray->from.x) * ray->inverse.x;
    float x1 = (box->high.x + margin.x - ray->from.x) * ray->inverse.x;
    float y0 = (box->low.y - margin.y - ray->from.y) * ray->inverse.y;
    float y1 = (box->high.y + margin.y - ray->from.y) * ray->inverse.y;
    float enters = max_float(max_float(min_float(x0, x1), min_float(y0, y1)), 0);
    float leaves = min_float(min_float(max_float(x0, x1), max_float(y0, y1)), 1);
    return enters <= leaves ? enters : FAR;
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
static float shape_first_contact(const Shape *shape, float clearance, const Ray *ray) {
    float margin = shape->radius + clearance;
    if (shape->radius > 0) return circle_first_contact(shape->low, margin, ray->from, ray->delta);
    if (margin == 0) return box_first_contact(shape, (Vec){0, 0}, ray);
    float first =
        min_float(box_first_contact(shape, (Vec){margin, 0}, ray), box_first_contact(shape, (Vec){0, margin}, ray));
    for (int corner = 0; corner < 4; corner++) {
        Vec centre = {corner & 1 ? shape->high.x : shape->low.x, corner & 2 ? shape->high.y : shape->low.y};
        first = min_float(first, circle_first_contact(centre, margin, ray->from, ray->delta));
    }
    return first;
}

static bool is_near_ray(const Shape *shape, const Ray *ray, float clearance) {
    float margin = shape->radius + clearance;
    return box_first_contact(shape, (Vec){margin, margin}, ray) != FAR;
}

/* Returns the next leaf from `node` on whose box the ray touches, or the count of nodes if there is none. */
static int32_t next_leaf_on(const Shapes *shapes, int32_t node, const Ray *ray, float clearance) {
    while (node < shapes->count) {
        const ShapeNode *current = &shapes->items[node];
        if (!is_near_ray(&current->shape, ray, clearance)) {
            node = current->skip;
        } else if (is_leaf(shapes, node)) {
            break;
        } else {
            node++;
        }
    }
    return node;
}

static bool blocks_ray(const Shape *shape, const Ray *ray, float clearance) {
    /* Most rays that meet a shape go right through it. */
    float entry = shape_first_contact(shape, 0, ray);
    if (entry > 0 && entry != FAR) return true;
    /* The clearance to keep is reduced by a coordinate's rounding error, or an agent on the very edge of a pit could go
     * nowhere. */
    const float rounding = 0.004f;
    float kept = clamp_float(0.98f * shape_nearest(shape, ray->from).distance - rounding, -rounding, clearance);
    return shape_first_contact(shape, kept, ray) != FAR;
}

bool shape_blocks(const Shape *shape, Vec from, Vec to, float clearance) {
    Ray ray = ray_between(from, to);
    return is_near_ray(shape, &ray, clearance) && blocks_ray(shape, &ray, clearance);
}

const Shape *shapes_find_blocker(const Shapes *shapes, Vec from, Vec to, float clearance) {
    Ray ray = ray_between(from, to);
    for (int32_t node = 0; (node = next_leaf_on(shapes, node, &ray, clearance)) < shapes->count; node++) {
        if (blocks_ray(&shapes->items[node].shape, &ray, clearance)) return &shapes->items[node].shape;
    }
    return NULL;
}

float shapes_first_contact(const Shapes *shapes, Vec from, Vec to, float clearance) {
    Ray ray = ray_between(from, to);
    float first = FAR;
    for (int32_t node = 0; (node = next_leaf_on(shapes, node, &ray, clearance)) < shapes->count; node++) {
        first = min_float(first, shape_first_contact(&shapes->items[node].shape, clearance, &ray));
    }
    return first;
}
