/* The terrain is the field with its shapes, its map and its buildings. These functions tell where a circle may stand or
 * walk among them. */
#pragma once

#include "terrain/map.h"
#include "terrain/shape_tree.h"

typedef struct {
    Vec size; /* The field runs from (0, 0) to here, in metres. */
    ShapeTree obstacles, pits;
    ShapeTree buildings; /* Only pathfinding looks at these. Their bodies collide as agents. */
    Map map;
} Terrain;

/* A mover says what counts as a wall for some circle. Obstacles and blocked cells always do. */
typedef struct {
    float radius;
    Slope max_slope; /* Steeper ground is a wall. */
    bool avoids_pits;
    uint32_t buildings; /* This selects the buildings that are walls by their tags. 0 selects none. */
    bool flies;         /* It has room wherever it is on the field. It has no use for the other questions. */
} Mover;

/* A circle fits where this fraction of its radius is free, so that a gap of exactly its width is open. */
#define FIT_FRACTION 0.99f

void terrain_free(Memory *memory, Terrain *terrain);

/* Returns whether nothing but other agents could stop, slow or lift an agent. */
static inline bool terrain_is_empty(const Terrain *terrain) {
    return terrain->obstacles.count + terrain->pits.count + terrain->map.rows == 0;
}

static inline float terrain_height_at(const Terrain *terrain, Vec point) {
    return terrain->map.heights ? map_height_at(&terrain->map, point) : 0;
}

/* A mover's walls are in these trees and layers. */
enum { WALL_TREES = 3, WALL_LAYERS = 2 };
typedef struct {
    const ShapeTree *trees[WALL_TREES];
    uint32_t selections[WALL_TREES];
    CellLayer layers[WALL_LAYERS];
} Walls;

static inline Walls terrain_walls(const Terrain *terrain, const Mover *mover) {
    return (Walls){{&terrain->obstacles, &terrain->pits, &terrain->buildings},
                   {EVERY_TAG, mover->avoids_pits ? EVERY_TAG : 0, mover->buildings},
                   {map_cells(&terrain->map, CELL_BLOCKED | (mover->avoids_pits ? CELL_PIT : 0)),
                    map_cliffs(&terrain->map, mover->max_slope)}};
}

/* Each of these returns the nearest edge. It looks no farther than `limit`, and on a map only a few cells beyond the
 * circle, and then says that there is an edge where it stopped looking. */
NearestEdge terrain_nearest_within(const Terrain *terrain, const Mover *mover, Vec point, float limit);
static inline NearestEdge terrain_nearest(const Terrain *terrain, const Mover *mover, Vec point) {
    return terrain_nearest_within(terrain, mover, point, FAR);
}
NearestEdge terrain_nearest_pit(const Terrain *terrain, Vec point);

static inline bool terrain_has_pit_at(const Terrain *terrain, Vec point) {
    return terrain_nearest_pit(terrain, point).distance < 0;
}

/* Visits the mover's walls that come within `margin` of a ray, and some more. Returns true if the visitor stopped it.
 */
bool terrain_sweep(const Terrain *terrain, const Mover *mover, const Ray *ray, float margin, ShapeVisitor *visit,
                   void *context);

/* Returns whether a straight walk keeps `clearance` metres from the mover's walls, in the sense of `shape_blocks`. */
bool terrain_lets_walk(const Terrain *terrain, const Mover *mover, Vec from, Vec to, float clearance);

/* Returns the nearest point at which the whole circle is on the field. */
static inline Vec terrain_keep_on_field(const Terrain *terrain, Vec point, float radius) {
    Vec margin = {min_float(radius, terrain->size.x / 2), min_float(radius, terrain->size.y / 2)};
    return vec_clamp(point, margin, vec_subtract(terrain->size, margin));
}

/* Returns whether a circle at the point is on the field, and clear of its walls. */
bool terrain_has_room(const Terrain *terrain, const Mover *mover, Vec point);

/* Moves a circle out of the walls that it overlaps, by the shortest way. Returns false if that finds no free place. */
bool terrain_push_out(const Terrain *terrain, const Mover *mover, Vec *point);

/* Returns where a circle ends up when it is moved from a free place towards `to`. It slides along its walls, and never
 * passes through one however long the move is. */
Vec terrain_slide(const Terrain *terrain, const Mover *mover, Vec from, Vec to);
