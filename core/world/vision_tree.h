/* A vision tree holds the living agents of some teams, arranged to tell quickly whether any of them sees a point. Fog
 * of war uses it. */
#pragma once

#include "world/state.h"

typedef struct VisionSource VisionSource;
typedef struct VisionNode VisionNode;

typedef struct {
    VisionSource *sources; /* This is also the start of the memory that the tree was built in. */
    int32_t source_count;
    VisionNode *nodes; /* The root is node 1, and the children of node i are 2i and 2i + 1. */
    int32_t first_leaf;
    int32_t
        *directory; /* The curve is cut into as many parts as there are leaves. This has the first source of each. */
    Vec size;
    const Terrain *cover; /* The terrain that hides what is behind it, or NULL if none does. */
    float largest_point;  /* A body up to this radius is seen by its centre alone. */
} VisionTree;

/* Returns how many bytes a tree needs in this world, whatever its teams. */
size_t vision_tree_bytes(const MusterWorld *world);
/* Builds a tree in `room`, which has `vision_tree_bytes` bytes. Bit i of `teams` stands for team i. */
VisionTree vision_tree_build(const MusterWorld *world, uint32_t teams, void *room);
/* Builds a tree in the world's own scratch memory, where it lasts until the next. Returns false if memory runs out. */
bool vision_tree_build_in_scratch(MusterWorld *world, uint32_t teams, VisionTree *tree);
/* Returns whether any source sees a body, or with a radius of 0 a point. */
bool vision_tree_sees(const VisionTree *tree, Vec centre, float radius);

/* Returns true if the agent in `row` is within the sight of one other, which may be NO_ROW. This needs no tree, and
 * false means only that a tree must be asked. */
bool is_plainly_seen_by(const MusterWorld *world, int32_t row, int32_t watcher);
