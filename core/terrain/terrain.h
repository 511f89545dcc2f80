/* The terrain is the field with its obstacles and pits. These functions tell where a circle may stand or walk among
 * them. */
#pragma once

#include "terrain/shapes.h"

typedef struct {
    Vec size; /* The field runs from (0, 0) to here, in metres. */
    Shapes obstacles, pits;
} Terrain;

typedef enum { AVOID_OBSTACLES, AVOID_PITS_TOO } Avoid;

/* A circle fits where this fraction of its radius is free, so that a gap of exactly its width is open. */
#define FIT_FRACTION 0.99f

bool terrain_init(Memory *memory, Terrain *terrain, const MusterScenario *scenario);
void terrain_free(Memory *memory, Terrain *terrain);

static inline bool terrain_is_empty(const Terrain *terrain) {
    return terrain->obstacles.count + terrain->pits.count == 0;
}

static inline bool terrain_has_pit_at(const Terrain *terrain, Vec point) {
    return shapes_nearest(&terrain->pits, point).distance < 0;
}

/* A run of similar tests remembers the shape that blocked the last one and tries it first, since it mostly blocks the
 * next too. The cache starts as NULL, and changes no answer. */
typedef const Shape *BlockerCache;

/* Returns whether a straight walk keeps `clearance` metres from all obstacles and pits. */
static inline bool terrain_lets_walk_past(const Terrain *terrain, Vec from, Vec to, float clearance,
                                          BlockerCache *last) {
    if (*last && shape_blocks(*last, from, to, clearance)) return false;
    const Shape *blocker = shapes_find_blocker(&terrain->obstacles, from, to, clearance);
    if (!blocker) blocker = shapes_find_blocker(&terrain->pits, from, to, clearance);
    if (blocker) *last = blocker;
    return !blocker;
}

static inline bool terrain_lets_walk(const Terrain *terrain, Vec from, Vec to, float clearance) {
    return terrain_lets_walk_past(terrain, from, to, clearance, &(BlockerCache){NULL});
}

/* Returns the nearest point at which the whole circle is on the field. */
Vec terrain_keep_on_field(const Terrain *terrain, Vec point, float radius);
NearestEdge terrain_nearest(const Terrain *terrain, Vec point, Avoid avoid);
/* Returns whether a circle at the point is on the field, and clear of the shapes to avoid. */
bool terrain_has_room(const Terrain *terrain, Vec point, float radius, Avoid avoid);

/* Moves a circle out of the shapes that it overlaps, by the shortest way. Returns false if that finds no free place. */
bool terrain_push_out(const Terrain *terrain, Vec *point, float radius, Avoid avoid);

typedef struct {
    Vec near;
    float radius;
    Avoid avoid;
    bool (*accepts)(void *context, Vec place); /* This may reject a free place. NULL accepts them all. */
    void *context;
} PlaceSearch;

/* Searches along the edges of all shapes for the free place nearest to `near`. If `has_best` is set, `best` starts with
 * a place to beat. Returns whether `best` holds a place. */
bool terrain_find_place(const Terrain *terrain, const PlaceSearch *search, Vec *best, bool has_best);

/* Moves `point` to the nearest place where the circle is on the field and outside all obstacles. Returns false if there
 * is none. */
bool terrain_place(const Terrain *terrain, Vec *point, float radius);

/* Returns where a circle ends up when it is moved from a free place towards `to`. It slides along obstacles, and never
 * passes through one however long the move is. */
Vec terrain_slide(const Terrain *terrain, Vec from, Vec to, float radius);
