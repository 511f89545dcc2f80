/* A set of shapes in a bounding volume hierarchy, whose size follows the number of shapes and not the field's area.
 *
 * The tree is a binary trie over the shapes' keys. So adding or removing a shape costs one path from the root, and the
 * tree's form follows from the keys that it holds, and not from the order in which they came. A world that is loaded
 * from a snapshot therefore breaks every tie as the world that was saved would. */
#pragma once

#include "support/memory.h"
#include "terrain/shape.h"

enum { NO_NODE = -1 };

typedef struct {
    Shape shape;         /* A branch has the bounds of all that is below it. */
    int32_t children[2]; /* Both are NO_NODE in a leaf. */
    uint32_t tag;        /* A query may select leaves by these bits. */
    /* A branch has the bits that all keys below it share, and then a 1 in the place where its children differ. */
    uint64_t key;
} ShapeNode;

/* A tree that is all zero is empty. */
typedef struct {
    ARRAY(ShapeNode) nodes;
    int32_t count; /* The number of shapes. */
    int32_t root;
    int32_t spare_count, first_spare; /* The nodes that are not in use are linked by their first child. */
} ShapeTree;

static inline bool is_leaf(const ShapeNode *node) {
    return node->children[0] == NO_NODE;
}

/* A key has a group in its high half, and an id in its low half. */
static inline uint64_t shape_key(uint32_t group, int32_t id) {
    return (uint64_t)group << 32 | (uint32_t)id;
}
/* Returns a group that keeps shapes together which are near each other and alike in size. */
uint32_t spatial_group(const Shape *shape);

/* Makes room for that many more shapes. Returns false if memory runs out. */
bool shape_tree_reserve(Memory *memory, ShapeTree *tree, int64_t more);
void shape_tree_free(Memory *memory, ShapeTree *tree);

/* The key must be new, and there must be room. */
void shape_tree_add(ShapeTree *tree, uint64_t key, Shape shape, uint32_t tag);
/* The key must be in the tree. */
void shape_tree_remove(ShapeTree *tree, uint64_t key);
/* Calls `visit` with the id of each shape in the group. */
void shape_tree_list_group(const ShapeTree *tree, uint32_t group, void (*visit)(void *context, int32_t id),
                           void *context);

/* A query sees the leaves whose tags share a bit with its selection in the low half, and another in the high half. */
#define EVERY_TAG UINT32_MAX
static inline bool is_selected_by(uint32_t tag, uint32_t selection) {
    return (tag & selection & UINT16_MAX) && (tag & selection) >> 16;
}

/* Returns `best`, or the edge of a shape if that is nearer. */
NearestEdge shape_tree_nearest(const ShapeTree *tree, uint32_t selection, Vec point, NearestEdge best);

/* These two visit the shapes whose bounds touch a box, or come within `margin` of a ray. They return true if the
 * visitor stopped them. */
bool shape_tree_visit(const ShapeTree *tree, uint32_t selection, Box box, ShapeVisitor *visit, void *context);
bool shape_tree_sweep(const ShapeTree *tree, uint32_t selection, const Ray *ray, float margin, ShapeVisitor *visit,
                      void *context);

/* Returns any one shape that blocks a walk along the ray in the sense of `shape_blocks`, or NULL. */
const Shape *shape_tree_find_blocker(const ShapeTree *tree, uint32_t selection, const Ray *ray, float clearance);
/* Returns the least `shape_first_contact` of all shapes. */
float shape_tree_first_contact(const ShapeTree *tree, const Ray *ray, float clearance);
