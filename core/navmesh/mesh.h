/* A navigation mesh covers the free part of the field with rectangles, called areas, that gates join.
 *
 * The mesh is for points and not for circles, so that walkers of many radii share it. A circle passes between two walls
 * exactly if their gap is as wide as it is. So each narrow gap is closed by areas that carry its width, and a search
 * enters only the areas that are wide enough.
 *
 * The field is cut into tiles by a quadtree, and each tile is built when a search first comes to it. An edit drops the
 * tiles that it touches. The areas are a function of the terrain alone, so no result depends on what is cached. */
#pragma once

#include "support/deadline.h"
#include "terrain/terrain.h"

/* The mesh counts in whole units, so that its areas meet exactly. Their corners are even, and so each side has a
 * middle. */
enum { UNITS_PER_METRE = 256 };
typedef struct {
    int32_t x, y;
} Point;

typedef struct {
    Point low, high;
} Rect;

static inline bool points_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

static inline Point point_at(Vec place) {
    enum { LAST_STEP = 1 << 29 };
    return (Point){2 * clamp_to_index(place.x * (UNITS_PER_METRE / 2) + 0.5f, LAST_STEP),
                   2 * clamp_to_index(place.y * (UNITS_PER_METRE / 2) + 0.5f, LAST_STEP)};
}
static inline Vec place_at(Point point) {
    return (Vec){(float)point.x / UNITS_PER_METRE, (float)point.y / UNITS_PER_METRE};
}
static inline Rect rect_of(Box box) {
    return (Rect){point_at(box.low), point_at(box.high)};
}
static inline Box box_of(Rect rect) {
    return (Box){place_at(rect.low), place_at(rect.high)};
}
static inline Rect rect_intersection(Rect a, Rect b) {
    return (Rect){{max_int(a.low.x, b.low.x), max_int(a.low.y, b.low.y)},
                  {min_int(a.high.x, b.high.x), min_int(a.high.y, b.high.y)}};
}
static inline bool rects_touch(Rect a, Rect b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y);
}

/* A pace is the time that a length takes. It is this on plain ground. */
enum { PLAIN_PACE = 256 };

static inline int32_t pace_of_speed(float speed) {
    return clamp_to_index(PLAIN_PACE / speed + 0.5f, INT16_MAX);
}

typedef struct Area Area;

/* A gate is a point at which a path may cross the side that two areas share. A long side has several. */
typedef struct {
    Point at;
    Point left, right; /* The ends of the shared side, as seen by a walker that comes in from `beyond`. */
    Area *beyond;
} Gate;

enum { GATES_UNKNOWN = -1 };

struct Area {
    Rect rect;
    float width; /* Only circles up to this diameter may enter. It is FAR outside narrow gaps. */
    int32_t pace;
    int32_t gate_count; /* This is GATES_UNKNOWN until a search needs the gates. */
    Gate *gates;
};

typedef ARRAY(Area) Areas;
typedef enum { TILE_UNKNOWN, TILE_SPLIT, TILE_UNBUILT, TILE_BUILT } TileState;

typedef struct Tile {
    Box bounds;
    TileState state;
    struct Tile *quarters; /* A split tile has four. */
    Areas areas;
} Tile;

typedef struct DistanceField DistanceField;
enum { FIELD_BUCKETS = 1024 };

typedef struct Mesh {
    /* The mesh has this mover's walls, and knows the gaps that are narrower than its diameter. */
    Mover widest;
    Tile root;
    DistanceField *fields[FIELD_BUCKETS]; /* A chained hash table, keyed by anchor. */
    DistanceField *regions;               /* The fields that have reached all that they can. */
    struct Mesh *next;
} Mesh;

/* This is all that a world has cached for finding paths. It starts as zeros. */
typedef struct {
    Mesh *meshes;
    size_t field_bytes;
    uint32_t clock; /* Counts the queries that may build, to tell which fields have gone unused. */
} MeshCache;

/* A query is one mover's use of the cache. Workers may query at the same time, without `may_build`. */
typedef struct {
    MeshCache *cache;
    const Terrain *terrain;
    Memory *memory;
    Deadline *deadline;
    bool may_build;
    Mover mover;
    Mesh *mesh; /* This is NULL until it is needed. */
    /* The query needed something that it could not build, or memory or time ran out. Its results mean nothing. */
    bool has_failed;
} MeshQuery;

static inline float query_width(const MeshQuery *query) {
    return 2 * FIT_FRACTION * query->mover.radius;
}

static inline bool may_enter(const MeshQuery *query, const Area *area) {
    return area->width >= query_width(query);
}

/* Returns the length that sets the scale of tiles and gates. */
static inline float mesh_scale(const Terrain *terrain) {
    return terrain->map.rows > 0 ? terrain->map.cell_size : 1;
}

/* Defined in mesh.c. */

/* Returns whether the query may build something now. If not, the query has failed. */
bool query_may_build(MeshQuery *query);
/* Finds the mover's mesh. Returns false if the query has failed. */
bool query_open(MeshQuery *query);

/* Visits the areas that touch a rectangle, always in the same order, until the visitor returns true. With
 * BUILT_TILES_ONLY it builds nothing. */
typedef bool AreaVisitor(void *context, Area *area);
typedef enum { ALL_TILES, BUILT_TILES_ONLY } TileChoice;
void mesh_visit(MeshQuery *query, Rect rect, TileChoice choice, AreaVisitor *visit, void *context);

/* Makes an area's gates known. Returns false if the query has failed. */
bool mesh_find_gates(MeshQuery *query, Area *area);

/* Drops all that depends on the terrain in the box. Only meshes whose selection shares a bit with `building_tag` are
 * affected, unless that is 0. */
void mesh_cache_invalidate(Memory *memory, MeshCache *cache, const Terrain *terrain, Box box, uint32_t building_tag);
void mesh_cache_free(Memory *memory, MeshCache *cache);
