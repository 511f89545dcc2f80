/* A cell layer is a view of a grid in which some cells are walls. Its queries give those cells as square shapes, so
 * that all else can treat them like any other rectangle. A query costs by the cells that it passes. */
#pragma once

#include "terrain/shape.h"

/* A layer that is all zero has no walls. */
typedef struct {
    const uint16_t *values; /* Row 0 is the lowest one. */
    int32_t columns, rows;
    float cell_size;
    float origin;         /* The grid starts this many cells from (0, 0), along both axes. */
    uint16_t mask, limit; /* A cell is a wall if its value, under the mask, is above the limit. */
} CellLayer;

/* A cell range holds the columns and rows from the first up to and including the last. It may be empty. */
typedef struct {
    int32_t first_column, first_row, last_column, last_row;
} CellRange;

static inline float layer_edge(const CellLayer *layer, int32_t index) {
    return ((float)index + layer->origin) * layer->cell_size;
}

static inline Shape layer_cell(const CellLayer *layer, int32_t column, int32_t row) {
    return (Shape){{{layer_edge(layer, column), layer_edge(layer, row)},
                    {layer_edge(layer, column + 1), layer_edge(layer, row + 1)}},
                   0};
}

/* What is off the grid is no wall. */
static inline bool layer_is_wall(const CellLayer *layer, int32_t column, int32_t row) {
    return column >= 0 && column < layer->columns && row >= 0 && row < layer->rows &&
           (layer->values[(size_t)row * (size_t)layer->columns + (size_t)column] & layer->mask) > layer->limit;
}

/* Returns the column or row that holds a coordinate. It is -1 before the grid, and `count` beyond it. */
static inline int32_t layer_index(const CellLayer *layer, float coordinate, int32_t count) {
    return clamp_to_index(coordinate / layer->cell_size - layer->origin + 1, count + 1) - 1;
}

/* Returns the cells of the grid that a box touches. */
CellRange layer_range(const CellLayer *layer, Box box);

/* Returns `best`, or the edge of a wall if that is nearer. Walls are sought only within `reach`, so the result's
 * distance is at most that, unless the layer has no walls at all. */
NearestEdge layer_nearest(const CellLayer *layer, Vec point, float reach, NearestEdge best);

/* Visits the walls that come within `margin` of a ray, and some more, roughly from its start on. Returns true if the
 * visitor stopped it. */
bool layer_sweep(const CellLayer *layer, const Ray *ray, float margin, ShapeVisitor *visit, void *context);
