/* Building a map from its scenario, and reading the ground at a point. */
#include "terrain/map.h"

#include <string.h>

static uint16_t flags_of(const CellKind *kind) {
    return (kind->is_blocked ? CELL_BLOCKED : 0) | (kind->is_pit ? CELL_PIT : 0) |
           (kind->blocks_sight ? CELL_HIDES : 0) | (kind->is_blocked && kind->blocks_sight ? CELL_STOPS_SHOTS : 0);
}

void map_set_kind(Map *map, size_t cell, int32_t kind) {
    map->cells[cell] = (uint16_t)(kind << CELL_KIND_SHIFT | flags_of(&map->legend->kinds[kind]));
}

static size_t first_cell_of_typed_row(const Map *map, int32_t row) {
    return (size_t)(map->rows - 1 - row) * (size_t)map->columns;
}

static void read_cells(Map *map, const MusterMap *config) {
    legend_init(map->legend, config);
    for (int32_t i = 0; i < map->legend->count; i++) {
        const CellKind *kind = &map->legend->kinds[i];
        map->possible_flags |= flags_of(kind);
        map->is_uneven |= kind->speed != 1;
        map->top_speed = max_float(map->top_speed, kind->speed);
    }
    _Static_assert(OPEN_KIND == 0, "a map without rows is open");
    memset(map->cells, 0, map_cell_count(map) * sizeof *map->cells);
    for (int32_t row = 0; row < config->rows.count; row++) {
        size_t cell = first_cell_of_typed_row(map, row);
        for (const char *text = config->rows.items[row]; *text;)
            map_set_kind(map, cell++, legend_next_kind(map->legend, &text));
    }
}

/* The heights at the four corners of the slope in that column and row. Beyond the outer centres the ground is level. */
typedef struct {
    float low_left, low_right, high_left, high_right;
} CornerHeights;

static CornerHeights corner_heights(const Map *map, int32_t column, int32_t row) {
    int32_t left = max_int(column - 1, 0), right = min_int(column, map->columns - 1);
    const float *low = map->heights + (size_t)max_int(row - 1, 0) * (size_t)map->columns;
    const float *high = map->heights + (size_t)min_int(row, map->rows - 1) * (size_t)map->columns;
    return (CornerHeights){low[left], low[right], high[left], high[right]};
}

static Slope slope_of_rise(float rise_per_metre) {
    return (Slope)clamp_to_index(rise_per_metre * SLOPE_OF_45_DEGREES + 0.5f, STEEPEST_SLOPE);
}

Slope slope_of_degrees(double degrees) {
    Vec direction = direction_of_degrees(degrees);
    return direction.x > 0 ? slope_of_rise(direction.y / direction.x) : STEEPEST_SLOPE;
}

/* Blended ground is steepest at a corner, where it rises as the two sides that meet there do. */
static Slope steepest_slope(CornerHeights at, float cell_size) {
    Vec rise = {max_float(fabsf(at.low_right - at.low_left), fabsf(at.high_right - at.high_left)),
                max_float(fabsf(at.high_left - at.low_left), fabsf(at.high_right - at.low_right))};
    return slope_of_rise(vec_length(rise) / cell_size);
}

static void read_heights(Map *map, const MusterMap *config) {
    map->is_uneven = true;
    for (int32_t row = 0; row < map->rows; row++) {
        float *heights = map->heights + first_cell_of_typed_row(map, row);
        for (int32_t column = 0; column < map->columns; column++)
            heights[column] = (float)config->heights.items[row].items[column];
    }
    Slope *slope = map->slopes;
    for (int32_t row = 0; row <= map->rows; row++) {
        for (int32_t column = 0; column <= map->columns; column++)
            *slope++ = steepest_slope(corner_heights(map, column, row), map->cell_size);
    }
}

static size_t slope_bytes(const Map *map) {
    return (size_t)(map->columns + 1) * (size_t)(map->rows + 1) * sizeof *map->slopes;
}

bool map_init(Memory *memory, Map *map, const MusterMap *config) {
    if (isnan(config->cell_size)) return true;
    *map = (Map){map_column_count(config), map_row_count(config), .cell_size = (float)config->cell_size};
    map->legend = memory_alloc(memory, sizeof *map->legend);
    map->cells = memory_alloc(memory, map_cell_count(map) * sizeof *map->cells);
    if (!map->legend || !map->cells) return false;
    read_cells(map, config);
    if (config->heights.count == 0) return true;
    map->heights = memory_alloc(memory, map_cell_count(map) * sizeof *map->heights);
    map->slopes = memory_alloc(memory, slope_bytes(map));
    if (!map->heights || !map->slopes) return false;
    read_heights(map, config);
    return true;
}

void map_free(Memory *memory, Map *map) {
    memory_free(memory, map->legend, sizeof *map->legend);
    memory_free(memory, map->cells, map_cell_count(map) * sizeof *map->cells);
    memory_free(memory, map->heights, map_cell_count(map) * sizeof *map->heights);
    memory_free(memory, map->slopes, slope_bytes(map));
    *map = (Map){0};
}

/* A place in the grid of slopes: a column and a row, and how far across that square it is, from 0 to 1. */
typedef struct {
    int32_t column, row;
    Vec across;
} SlopePlace;

static SlopePlace slope_place(const Map *map, Vec point) {
    Vec at = {point.x / map->cell_size + 0.5f, point.y / map->cell_size + 0.5f};
    int32_t column = clamp_to_index(at.x, map->columns), row = clamp_to_index(at.y, map->rows);
    return (SlopePlace){column, row, {at.x - (float)column, at.y - (float)row}};
}

static float blend(float from, float to, float share) {
    return from + (to - from) * share;
}

float map_height_at(const Map *map, Vec point) {
    SlopePlace place = slope_place(map, point);
    CornerHeights at = corner_heights(map, place.column, place.row);
    return blend(blend(at.low_left, at.low_right, place.across.x), blend(at.high_left, at.high_right, place.across.x),
                 place.across.y);
}

Slope map_slope_at(const Map *map, Vec point) {
    SlopePlace place = slope_place(map, point);
    return map->slopes[(size_t)place.row * (size_t)(map->columns + 1) + (size_t)place.column];
}

static inline float speed_in_cell(const Map *map, int32_t column, int32_t row, Vec point) {
    if (column == map->columns || row == map->rows) return 1;
    float speed = map_kind_of(map, (size_t)row * (size_t)map->columns + (size_t)column)->speed;
    return map->slopes ? speed * speed_on_slope(map_slope_at(map, point)) : speed;
}

float map_speed_at(const Map *map, Vec point) {
    return speed_in_cell(map, clamp_to_index(point.x / map->cell_size, map->columns),
                         clamp_to_index(point.y / map->cell_size, map->rows), point);
}

/* The quotients are in loops of their own, which the compiler turns into vectors. */
float map_time_between(const Map *map, Vec from, Vec to) {
    enum { MOST_SAMPLES = 2 + 512 };
    float length = distance(from, to), sum = 0, x[MOST_SAMPLES], y[MOST_SAMPLES], paces[MOST_SAMPLES];
    int32_t count = 2 + clamp_to_index(length / map->cell_size, MOST_SAMPLES - 2);
    float columns[MOST_SAMPLES], rows[MOST_SAMPLES];
    for (int32_t i = 0; i < count; i++) {
        Vec point = vec_along(from, vec_subtract(to, from), ((float)i + 0.5f) / (float)count);
        x[i] = point.x;
        y[i] = point.y;
        columns[i] = point.x / map->cell_size;
        rows[i] = point.y / map->cell_size;
    }
    for (int32_t i = 0; i < count; i++)
        paces[i] = speed_in_cell(map, clamp_to_index(columns[i], map->columns), clamp_to_index(rows[i], map->rows),
                                 (Vec){x[i], y[i]});
    for (int32_t i = 0; i < count; i++) paces[i] = 1 / paces[i];
    for (int32_t i = 0; i < count; i++) sum += paces[i];
    return length * sum / (float)count;
}
