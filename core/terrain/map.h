/* A world's map: the kind of each cell, and the height of the ground.
 *
 * Heights are given at the centres of the cells, and the ground is blended between them. So a slope belongs to the
 * square between four centres, and the grid of slopes is half a cell off the grid of cells. */
#pragma once

#include "config/legend.h"
#include "support/memory.h"
#include "terrain/cell_layer.h"

/* A cell's value has these flags, and above them the index of its kind. */
enum { CELL_BLOCKED = 1, CELL_PIT = 2, CELL_HIDES = 4, CELL_STOPS_SHOTS = 8, CELL_KIND_SHIFT = 8 };

/* A slope is the rise over a metre, in these units. */
typedef uint16_t Slope;
enum { SLOPE_OF_45_DEGREES = 1024, STEEPEST_SLOPE = UINT16_MAX };

/* A map that is all zero stands for none. */
typedef struct {
    int32_t columns, rows;
    float cell_size;
    Legend *legend;
    uint16_t *cells;         /* Row 0 is the lowest one, unlike in a scenario. */
    float *heights;          /* This has the same layout. It is NULL if the ground is flat. */
    Slope *slopes;           /* With heights, this has one more row and one more column. */
    uint16_t possible_flags; /* Some kind in the legend has each of these flags. */
    bool is_uneven;          /* A walker's speed or height depends on where it is. */
    float top_speed;         /* No ground has a greater factor of speed. */
} Map;

/* Returns false if memory runs out, and the map must still be freed. */
bool map_init(Memory *memory, Map *map, const MusterMap *config);
void map_free(Memory *memory, Map *map);

static inline size_t map_cell_count(const Map *map) {
    return (size_t)map->columns * (size_t)map->rows;
}

static inline Box map_bounds(const Map *map) {
    return (Box){{0, 0}, {(float)map->columns * map->cell_size, (float)map->rows * map->cell_size}};
}

static inline const CellKind *map_kind_of(const Map *map, size_t cell) {
    return &map->legend->kinds[map->cells[cell] >> CELL_KIND_SHIFT];
}
void map_set_kind(Map *map, size_t cell, int32_t kind);

/* In this layer, the walls are the cells that have any of the flags. */
static inline CellLayer map_cells(const Map *map, uint16_t flags) {
    return (CellLayer){map->cells, map->columns, map->rows, map->cell_size, 0, flags & map->possible_flags, 0};
}

/* In this layer, the walls are the slopes above `max_slope`. */
static inline CellLayer map_cliffs(const Map *map, Slope max_slope) {
    uint16_t mask = map->slopes && max_slope < STEEPEST_SLOPE ? UINT16_MAX : 0;
    return (CellLayer){map->slopes, map->columns + 1, map->rows + 1, map->cell_size, -0.5f, mask, max_slope};
}

Slope slope_of_degrees(double degrees);

/* A walker keeps this share of its speed on a slope, whether it goes up, down or across. */
static inline float speed_on_slope(float slope) {
    return SLOPE_OF_45_DEGREES / (SLOPE_OF_45_DEGREES + slope);
}

/* These two need a map with heights. */
float map_height_at(const Map *map, Vec point);
Slope map_slope_at(const Map *map, Vec point);

/* Returns the factor by which the ground at the point changes a walker's speed. There must be a map. */
float map_speed_at(const Map *map, Vec point);
/* Returns the seconds that a straight walk takes at 1 m/s on plain ground, by samples about a cell apart. */
float map_time_between(const Map *map, Vec from, Vec to);
