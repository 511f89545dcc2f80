/* A k-d tree of points, which finds those nearest to a place however far away they are. The world's grid suits only
 * searches of a small radius. A few points make a single leaf, which is searched by brute force. */
#pragma once

#include "support/memory.h"
#include "terrain/shape.h"

typedef struct {
    Vec position;
    int32_t index; /* This names the point, and decides between those that are equally near. */
} TreePoint;

/* Fill `points`, and then build it. Node 1 covers all points, and nodes 2i and 2i + 1 the halves of node i. */
typedef struct {
    ARRAY(TreePoint) points;
    ARRAY(Box) nodes;
} PointTree;

bool point_tree_build(Memory *memory, PointTree *tree);
void point_tree_free(Memory *memory, PointTree *tree);

typedef struct {
    Vec centre;
    float radius_squared;
    int32_t left_out; /* The point with this index is not listed. */
    int32_t most;     /* This is at most MUSTER_MAX_NEIGHBOURS. */
} NearestQuery;

/* Lists the indices of the nearest points, nearest first, and returns how many there are. */
int32_t point_tree_nearest(const PointTree *tree, NearestQuery query, int32_t *indices);
