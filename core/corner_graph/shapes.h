/* The shapes as the corner graph sees them. Rules 1 have no map and no buildings, and their shapes never change. */
#pragma once

#include "muster/scenario.h"
#include "terrain/terrain.h"

/* Builds the trees of obstacles and pits by splitting at the median, which decides how rules 1 break ties. Their nodes
 * are in depth-first order. Returns false if memory runs out. */
bool build_median_trees(Memory *memory, Terrain *terrain, const MusterScenario *scenario);

static inline Mover avoiding_pits(float radius) {
    return (Mover){radius, STEEPEST_SLOPE, .avoids_pits = true};
}

static inline bool has_room_for(const Terrain *terrain, Vec point, float radius) {
    Mover mover = avoiding_pits(radius);
    return terrain_has_room(terrain, &mover, point);
}

/* A run of similar tests remembers the shape that blocked the last one and tries it first, since it mostly blocks the
 * next too. The cache starts as NULL, and changes no answer. */
typedef const Shape *BlockerCache;

/* Returns whether a straight walk keeps `clearance` metres from all obstacles and pits. */
static inline bool shapes_let_walk_past(const Terrain *terrain, Vec from, Vec to, float clearance, BlockerCache *last) {
    Ray ray = ray_between(from, to);
    if (*last && is_near_ray(*last, &ray, clearance) && shape_blocks(*last, &ray, clearance)) return false;
    const Shape *blocker = shape_tree_find_blocker(&terrain->obstacles, EVERY_TAG, &ray, clearance);
    if (!blocker && terrain->pits.count > 0)
        blocker = shape_tree_find_blocker(&terrain->pits, EVERY_TAG, &ray, clearance);
    if (blocker) *last = blocker;
    return !blocker;
}

static inline bool shapes_let_walk(const Terrain *terrain, Vec from, Vec to, float clearance) {
    return shapes_let_walk_past(terrain, from, to, clearance, &(BlockerCache){NULL});
}

typedef struct {
    Vec near;
    Mover mover;
    bool (*accepts)(void *context, Vec place); /* This may reject a free place. NULL accepts them all. */
    void *context;
} PlaceSearch;

/* Searches along the edges of all shapes for the free place nearest to `near`. If `has_best` is set, `best` starts with
 * a place to beat. Returns whether `best` holds a place. */
bool shapes_find_place(const Terrain *terrain, const PlaceSearch *search, Vec *best, bool has_best);
