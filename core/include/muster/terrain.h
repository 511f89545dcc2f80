/* Terrain as a scenario or an edit gives it: shapes, and a map of cells. The schemas in core/config/terrain.c give each
 * field's unit, limits, default and meaning. */
#pragma once

#include "muster/schema.h"

enum {
    MUSTER_MAX_SHAPES = 100000, /* Obstacles and pits count together. */
    MUSTER_SHAPE_NAME_SIZE = 64,
    MUSTER_MAX_MAP_SIDE = 4096, /* A map has at most this many rows and columns. */
    MUSTER_MAX_LEGEND_ENTRIES = 200,
};

/* A shape is a rectangle x0, y0, x1, y1 or a circle x, y, r. Exactly one of the two is set. */
typedef struct {
    double rect[4];
    double circle[3];
    char *name; /* An edit can remove shapes by name. It is NULL for a shape that has none. */
} MusterShape;

typedef MUSTER_LIST(MusterShape) MusterShapeList;

/* A legend's entry says what one character of a map stands for. */
typedef struct {
    char *character;
    bool blocked, pit;
    double speed; /* This is a factor of `move.speed`. NaN stands for 1. */
    bool blocks_sight;
} MusterLegendEntry;

typedef MUSTER_LIST(char *) MusterMapRows;
typedef MUSTER_LIST(double) MusterHeightRow;

/* A map is a grid of square cells, whose lower left corner is at [0, 0]. Its first row is the top one. It needs `rows`,
 * `heights` or both. */
typedef struct {
    double cell_size; /* This is NaN when there is no map. */
    MusterMapRows rows;
    MUSTER_LIST(MusterLegendEntry) legend;
    MUSTER_LIST(MusterHeightRow) heights;
} MusterMap;

typedef struct {
    MusterShapeList obstacles, pits;
} MusterShapeLists;

/* A patch overwrites a rectangle of cells. `column` and `row` name its top left cell. */
typedef struct {
    int32_t column, row;
    MusterMapRows rows;
} MusterCellPatch;

typedef struct {
    MusterShapeLists add;
    MusterShapeLists remove; /* Each of these has a name, a rectangle or a circle, and removes all shapes that match. */
    MUSTER_LIST(MusterCellPatch) cells;
} MusterTerrainEdit;

/* This is a world's terrain as it is now. */
typedef struct {
    int32_t revision; /* The world has had this many edits. */
    double size[2];
    MusterShapeList obstacles, pits;
    MusterMap map;
} MusterTerrain;

extern const MusterSchema muster_map_schema, muster_terrain_schema;
