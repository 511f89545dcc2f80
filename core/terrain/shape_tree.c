/* Changing a tree of shapes, and searching it. */
#include "terrain/shape_tree.h"

#include <assert.h>

enum { MOST_DEPTH = 65 }; /* Each branch tests another bit of the key. */

uint32_t spatial_group(const Shape *shape) {
    enum { LAST_STEP = (1 << 15) - 1, STEPS_PER_METRE = 2 };
    Box bounds = shape_bounds(shape);
    float length = max_float(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
    uint32_t size_class = (uint32_t)((length > 16) + (length > 128) + (length > 1024));
    Vec centre = vec_scale(box_centre(bounds), STEPS_PER_METRE);
    return size_class << 30 |
           z_order((uint16_t)clamp_to_index(centre.x, LAST_STEP), (uint16_t)clamp_to_index(centre.y, LAST_STEP));
}

bool shape_tree_reserve(Memory *memory, ShapeTree *tree, int64_t more) {
    return ARRAY_RESERVE_TOTAL(memory, &tree->nodes, 2 * (tree->count + more));
}

void shape_tree_free(Memory *memory, ShapeTree *tree) {
    ARRAY_FREE(memory, &tree->nodes);
    *tree = (ShapeTree){0};
}

static int32_t take_node(ShapeTree *tree, ShapeNode node) {
    int32_t index = tree->spare_count > 0 ? tree->first_spare : tree->nodes.count++;
    assert(index < tree->nodes.capacity);
    if (tree->spare_count > 0) {
        tree->first_spare = tree->nodes.items[index].children[0];
        tree->spare_count--;
    }
    tree->nodes.items[index] = node;
    return index;
}

static void release_node(ShapeTree *tree, int32_t index) {
    tree->nodes.items[index].children[0] = tree->first_spare;
    tree->first_spare = index;
    tree->spare_count++;
}

static uint64_t tested_bit(const ShapeNode *branch) {
    return branch->key & -branch->key;
}

static bool is_branch_above(const ShapeNode *node, uint64_t key) {
    return !is_leaf(node) && (node->key ^ key) >> 1 < tested_bit(node);
}

static void fit_bounds(ShapeTree *tree, int32_t branch) {
    ShapeNode *nodes = tree->nodes.items;
    const int32_t *children = nodes[branch].children;
    nodes[branch].shape.box =
        box_union(shape_bounds(&nodes[children[0]].shape), shape_bounds(&nodes[children[1]].shape));
}

/* Adds a leaf to a subtree, and returns the subtree's new top. */
static int32_t add_below(ShapeTree *tree, int32_t top, int32_t leaf) {
    ShapeNode *node = &tree->nodes.items[top];
    uint64_t key = tree->nodes.items[leaf].key;
    if (is_branch_above(node, key)) {
        int32_t *child = &node->children[(key & tested_bit(node)) != 0];
        *child = add_below(tree, *child, leaf);
    } else {
        assert(key != node->key);
        uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(key ^ node->key));
        ShapeNode branch = {.children = {key & bit ? top : leaf, key & bit ? leaf : top}, .key = (key & -bit) | bit};
        top = take_node(tree, branch);
    }
    fit_bounds(tree, top);
    return top;
}

void shape_tree_add(ShapeTree *tree, uint64_t key, Shape shape, uint32_t tag) {
    int32_t leaf = take_node(tree, (ShapeNode){shape, {NO_NODE, NO_NODE}, tag, key});
    tree->root = tree->count++ == 0 ? leaf : add_below(tree, tree->root, leaf);
}

/* Removes a leaf from a subtree, and returns the subtree's new top, or NO_NODE if the leaf was all of it. */
static int32_t remove_below(ShapeTree *tree, int32_t top, uint64_t key) {
    ShapeNode *node = &tree->nodes.items[top];
    int32_t rest = NO_NODE;
    if (!is_leaf(node)) {
        bool side = key & tested_bit(node);
        rest = node->children[!side];
        node->children[side] = remove_below(tree, node->children[side], key);
        if (node->children[side] != NO_NODE) {
            fit_bounds(tree, top);
            return top;
        }
    }
    assert(rest != NO_NODE || node->key == key);
    release_node(tree, top);
    return rest;
}

void shape_tree_remove(ShapeTree *tree, uint64_t key) {
    assert(tree->count > 0);
    tree->root = remove_below(tree, tree->root, key);
    tree->count--;
}

static void list_leaves(const ShapeNode *nodes, int32_t top, void (*visit)(void *context, int32_t id), void *context) {
    if (is_leaf(&nodes[top])) {
        visit(context, (int32_t)(uint32_t)nodes[top].key);
        return;
    }
    for (int side = 0; side < 2; side++) list_leaves(nodes, nodes[top].children[side], visit, context);
}

void shape_tree_list_group(const ShapeTree *tree, uint32_t group, void (*visit)(void *context, int32_t id),
                           void *context) {
    if (tree->count == 0) return;
    const ShapeNode *nodes = tree->nodes.items;
    int32_t top = tree->root;
    while (!is_leaf(&nodes[top]) && tested_bit(&nodes[top]) > UINT32_MAX)
        top = nodes[top].children[(shape_key(group, 0) & tested_bit(&nodes[top])) != 0];
    if (nodes[top].key >> 32 == group) list_leaves(nodes, top, visit, context);
}

static void find_nearest(const ShapeNode *nodes, int32_t top, uint32_t selection, Vec point, NearestEdge *best) {
    if (is_leaf(&nodes[top])) {
        if (is_selected_by(nodes[top].tag, selection))
            *best = nearer_edge(*best, shape_nearest(&nodes[top].shape, point));
        return;
    }
    const int32_t *children = nodes[top].children;
    float squared[2];
    for (int i = 0; i < 2; i++) squared[i] = box_distance_squared(nodes[children[i]].shape.box, point);
    for (int turn = 0; turn < 2; turn++) {
        int i = turn ^ (squared[1] < squared[0]);
        float worth_within = max_float(best->distance, 0) + nodes[children[i]].shape.radius;
        if (squared[i] <= square(worth_within)) find_nearest(nodes, children[i], selection, point, best);
    }
}

NearestEdge shape_tree_nearest(const ShapeTree *tree, uint32_t selection, Vec point, NearestEdge best) {
    if (tree->count > 0 && selection) find_nearest(tree->nodes.items, tree->root, selection, point, &best);
    return best;
}

/* A walk goes through a tree depth first, and remembers the second children that it has yet to try. */
typedef struct {
    const ShapeNode *nodes;
    uint32_t selection;
    int32_t depth, pending[MOST_DEPTH];
} TreeWalk;

static void start_walk(TreeWalk *walk, const ShapeTree *tree, uint32_t selection) {
    walk->nodes = tree->nodes.items;
    walk->selection = selection;
    walk->depth = tree->count > 0 && selection;
    walk->pending[0] = tree->root;
}

/* Takes a node that the query touches. Returns whether it is a leaf to report. */
static inline bool enter(TreeWalk *walk, const ShapeNode *node) {
    if (is_leaf(node)) return is_selected_by(node->tag, walk->selection);
    walk->pending[walk->depth++] = node->children[1];
    walk->pending[walk->depth++] = node->children[0];
    return false;
}

static inline const Shape *next_near_ray(TreeWalk *walk, const Ray *ray, float margin) {
    while (walk->depth > 0) {
        const ShapeNode *node = &walk->nodes[walk->pending[--walk->depth]];
        if (is_near_ray(&node->shape, ray, margin) && enter(walk, node)) return &node->shape;
    }
    return NULL;
}

bool shape_tree_visit(const ShapeTree *tree, uint32_t selection, Box box, ShapeVisitor *visit, void *context) {
    TreeWalk walk;
    start_walk(&walk, tree, selection);
    while (walk.depth > 0) {
        const ShapeNode *node = &walk.nodes[walk.pending[--walk.depth]];
        if (boxes_touch(shape_bounds(&node->shape), box) && enter(&walk, node) && visit(context, &node->shape))
            return true;
    }
    return false;
}

bool shape_tree_sweep(const ShapeTree *tree, uint32_t selection, const Ray *ray, float margin, ShapeVisitor *visit,
                      void *context) {
    TreeWalk walk;
    start_walk(&walk, tree, selection);
    for (const Shape *shape; (shape = next_near_ray(&walk, ray, margin));) {
        if (visit(context, shape)) return true;
    }
    return false;
}

const Shape *shape_tree_find_blocker(const ShapeTree *tree, uint32_t selection, const Ray *ray, float clearance) {
    TreeWalk walk;
    start_walk(&walk, tree, selection);
    for (const Shape *shape; (shape = next_near_ray(&walk, ray, clearance));) {
        if (shape_blocks(shape, ray, clearance)) return shape;
    }
    return NULL;
}

float shape_tree_first_contact(const ShapeTree *tree, const Ray *ray, float clearance) {
    TreeWalk walk;
    start_walk(&walk, tree, EVERY_TAG);
    float first = FAR;
    for (const Shape *shape; (shape = next_near_ray(&walk, ray, clearance));)
        first = min_float(first, shape_first_contact(shape, clearance, ray));
    return first;
}
