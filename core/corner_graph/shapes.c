/* Building the trees of shapes, and searching along their edges for a free place. */
#include "corner_graph/shapes.h"

#include <stdlib.h>

/* This is an insertion sort because that is stable. qsort may order equal shapes differently on another machine. */
static void sort_along(Shape *shapes, int32_t count, Vec axis) {
    for (int32_t i = 1; i < count; i++) {
        Shape shape = shapes[i];
        float key = vec_dot(vec_add(shape.box.low, shape.box.high), axis);
        int32_t to = i;
        for (; to > 0 && vec_dot(vec_add(shapes[to - 1].box.low, shapes[to - 1].box.high), axis) > key; to--) {
            shapes[to] = shapes[to - 1];
        }
        shapes[to] = shape;
    }
}

/* Appends a subtree, and returns its top. It splits the shapes in half along the longer side of their bounds. */
static int32_t add_subtree(ShapeTree *tree, Shape *shapes, int32_t count) {
    int32_t top = tree->nodes.count++;
    ShapeNode *node = &tree->nodes.items[top];
    *node = (ShapeNode){shapes[0], {NO_NODE, NO_NODE}, .tag = EVERY_TAG};
    if (count == 1) return top;
    node->shape = (Shape){NO_BOX, 0};
    for (int32_t i = 0; i < count; i++) node->shape.box = box_union(node->shape.box, shape_bounds(&shapes[i]));
    Vec size = vec_subtract(node->shape.box.high, node->shape.box.low);
    sort_along(shapes, count, size.x > size.y ? (Vec){1, 0} : (Vec){0, 1});
    node->children[0] = add_subtree(tree, shapes, count / 2);
    node->children[1] = add_subtree(tree, shapes + count / 2, count - count / 2);
    return top;
}

static bool build_tree(Memory *memory, ShapeTree *tree, const MusterShapeList *list) {
    if (list->count == 0) return true;
    Shape *unsorted = malloc((size_t)list->count * sizeof *unsorted);
    bool has_room = unsorted && shape_tree_reserve(memory, tree, list->count);
    if (has_room) {
        for (int32_t i = 0; i < list->count; i++) unsorted[i] = shape_from(&list->items[i]);
        tree->root = add_subtree(tree, unsorted, list->count);
        tree->count = list->count;
    }
    free(unsorted);
    return has_room;
}

bool build_median_trees(Memory *memory, Terrain *terrain, const MusterScenario *scenario) {
    return build_tree(memory, &terrain->obstacles, &scenario->obstacles) &&
           build_tree(memory, &terrain->pits, &scenario->pits);
}

/* Returns the point beside one of a shape's four sides that is nearest to `point`. For a circle, side 0 is its nearest
 * point, and the others are a quarter or half turn from that. */
static Vec place_beside(const Shape *shape, int side, Vec point, float radius) {
    static const Vec normals[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    if (shape->radius > 0) {
        Vec out = shape_nearest(shape, point).outward;
        Vec turned[] = {out, {-out.x, -out.y}, {-out.y, out.x}, {out.y, -out.x}};
        return vec_along(shape->box.low, turned[side], shape->radius + radius);
    }
    Vec on_side = vec_clamp(vec_along(point, normals[side], FAR), shape->box.low, shape->box.high);
    return vec_along(on_side, normals[side], radius);
}

static bool search_shapes(const Terrain *terrain, const ShapeTree *tree, const PlaceSearch *search, Vec *best,
                          bool has_best) {
    for (int32_t i = 0; i < tree->nodes.count; i++) {
        const ShapeNode *node = &tree->nodes.items[i];
        for (int side = 0; side < 4 && is_leaf(node); side++) {
            float to_beat = has_best ? distance_squared(*best, search->near) : FAR * FAR;
            Vec place = place_beside(&node->shape, side, search->near, search->mover.radius);
            if (distance_squared(place, search->near) >= to_beat) continue;
            if (!terrain_push_out(terrain, &search->mover, &place)) continue;
            if (distance_squared(place, search->near) >= to_beat) continue;
            if (search->accepts && !search->accepts(search->context, place)) continue;
            *best = place;
            has_best = true;
        }
    }
    return has_best;
}

bool shapes_find_place(const Terrain *terrain, const PlaceSearch *search, Vec *best, bool has_best) {
    has_best = search_shapes(terrain, &terrain->obstacles, search, best, has_best);
    return search->mover.avoids_pits ? search_shapes(terrain, &terrain->pits, search, best, has_best) : has_best;
}
