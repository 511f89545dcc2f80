/* The field, its obstacles and its pits, and where a circle may stand among them. */
#pragma once

#include "terrain/shapes.h"

typedef struct {
    Vec size;
    Shapes obstacles, pits;
} Terrain;

typedef enum { AVOID_OBSTACLES, AVOID_PITS_TOO } Avoid;

/* A circle fits where it has this part of its radius free, so that a gap of exactly its width is open. */
#define SNUG 0.99f

bool terrain_init(Memory *memory, Terrain *terrain, const MusterScenario *scenario);
void terrain_free(Memory *memory, Terrain *terrain);

static inline bool terrain_is_empty(const Terrain *terrain) {
    return terrain->obstacles.count + terrain->pits.count == 0;
}

static inline bool terrain_has_pit_at(const Terrain *terrain, Vec point) {
    return shapes_nearest(&terrain->pits, point).distance < 0;
}

/* For a run of like questions: the shape that blocked the last way is tried first, since it mostly blocks the next too.
 * It starts as NULL, and changes no answer. */
typedef const Shape *Blocker;

static inline bool terrain_lets_walk_past(const Terrain *terrain, Vec from, Vec to, float clearance, Blocker *last) {
    if (*last && shape_blocks(*last, from, to, clearance)) return false;
    const Shape *blocker = shapes_find_blocker(&terrain->obstacles, from, to, clearance);
    if (!blocker) blocker = shapes_find_blocker(&terrain->pits, from, to, clearance);
    if (blocker) *last = blocker;
    return !blocker;
}

static inline bool terrain_lets_walk(const Terrain *terrain, Vec from, Vec to, float clearance) {
    return terrain_lets_walk_past(terrain, from, to, clearance, &(Blocker){NULL});
}

Vec terrain_keep_on_field(const Terrain *terrain, Vec point, float radius);
Nearest terrain_nearest(const Terrain *terrain, Vec point, Avoid avoid);
bool terrain_has_room(const Terrain *terrain, Vec point, float radius, Avoid avoid);

/* Moves a circle out of the shapes that it overlaps, the short way. False if that leads to no free place. */
bool terrain_push_out(const Terrain *terrain, Vec *point, float radius, Avoid avoid);

typedef struct {
    Vec near;
    float radius;
    Avoid avoid;
    bool (*accepts)(void *context, Vec place); /* NULL accepts all. */
    void *context;
} PlaceSearch;

/* Looks along the edges of all shapes for the free place nearest to `near`. `best` holds a place to beat if `has_best`.
 * Returns whether `best` holds a place. */
bool terrain_find_place(const Terrain *terrain, const PlaceSearch *search, Vec *best, bool has_best);

/* The nearest place to `point` that is on the field and outside all obstacles. False if there is none. */
bool terrain_place(const Terrain *terrain, Vec *point, float radius);

/* Where a circle ends up that is moved from a free place towards `to`. It slides along obstacles, and however long the
 * way, it never passes through one. */
Vec terrain_slide(const Terrain *terrain, Vec from, Vec to, float radius);
