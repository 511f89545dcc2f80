/* A tile is built by painting rectangles onto a canvas: walls, narrow gaps and slow ground. What is painted alike is
 * then merged into areas. */
#pragma once

#include "navmesh/mesh.h"

/* A circle is painted as rectangles within it, which come this many metres near to its edge or nearer. */
static inline float circle_tolerance(float radius) {
    return max_float(radius / 8, 2);
}

typedef struct {
    Rect rect;
    float width;  /* 0 for a wall, the width of a gap, or FAR. Where patches overlap, the least counts. */
    int32_t pace; /* This is 0 for a patch that leaves the pace as it is. */
} Patch;

typedef struct {
    MeshQuery *query;
    Box bounds; /* The part of the tile that is on the field. */
    ARRAY(Patch) patches;
} Canvas;

/* Defined in tile.c. */

/* Fills in the tile's areas. Returns false if memory or time runs out. */
bool tile_build(MeshQuery *query, Tile *tile);
/* Paints a wall, or with a width above 0 a gap. A box that has no thickness is given the least. */
void canvas_paint(Canvas *canvas, Box box, float width);

/* Defined in gaps.c. */

/* Widens a box by the farthest that terrain can have an effect. What is in the box affects only the tiles that touch
 * the result, and a tile in the box is affected only by what touches it. */
Box widen_by_reach(const Terrain *terrain, const Mesh *mesh, Box box);
/* Paints the gaps between walls that are too narrow for the widest mover of the mesh. */
void paint_gaps(Canvas *canvas);

/* Defined in raster.c. */

/* Merges the canvas into areas. Returns false if memory runs out. */
bool canvas_to_areas(const Canvas *canvas, Areas *areas);
