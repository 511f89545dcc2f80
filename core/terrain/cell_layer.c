/* Finding the walls of a grid that are near a point or a line. */
#include "terrain/cell_layer.h"

/* Ranges are widened by this many metres, which is more than the rounding error of any coordinate. */
static const float rounding = 0.005f;

CellRange layer_range(const CellLayer *layer, Box box) {
    if (!layer->mask) return (CellRange){0, 0, -1, -1};
    box = box_widened(box, rounding);
    return (CellRange){max_int(layer_index(layer, box.low.x, layer->columns), 0),
                       max_int(layer_index(layer, box.low.y, layer->rows), 0),
                       min_int(layer_index(layer, box.high.x, layer->columns), layer->columns - 1),
                       min_int(layer_index(layer, box.high.y, layer->rows), layer->rows - 1)};
}

static const uint16_t *row_values(const CellLayer *layer, int32_t row) {
    return layer->values + (size_t)row * (size_t)layer->columns;
}

/* Returns the first wall of a row from one column to another, in steps of 1 or -1, or else -1. */
static int32_t first_wall(const CellLayer *layer, int32_t row, int32_t from, int32_t to, int32_t step) {
    const uint16_t *values = row_values(layer, row);
    for (int32_t column = from; (to - column) * step >= 0; column += step) {
        if ((values[column] & layer->mask) > layer->limit) return column;
    }
    return -1;
}

typedef struct {
    Vec point;
    float distance_squared;
    Shape wall;
} NearestWall;

/* Only the first wall to each side of the point can be a row's nearest. */
static void search_row(const CellLayer *layer, const CellRange *range, int32_t row, int32_t middle,
                       NearestWall *nearest) {
    const int32_t columns[] = {first_wall(layer, row, middle, range->first_column, -1),
                               first_wall(layer, row, middle + 1, range->last_column, 1)};
    for (int side = 0; side < 2; side++) {
        if (columns[side] < 0) continue;
        Shape wall = layer_cell(layer, columns[side], row);
        float squared = box_distance_squared(wall.box, nearest->point);
        if (squared < nearest->distance_squared) *nearest = (NearestWall){nearest->point, squared, wall};
    }
}

NearestEdge layer_nearest(const CellLayer *layer, Vec point, float reach, NearestEdge best) {
    if (!layer->mask) return best;
    best.distance = min_float(best.distance, reach);
    float worth_within = max_float(best.distance, rounding);
    CellRange range = layer_range(layer, box_widened((Box){point, point}, worth_within));
    if (range.first_column > range.last_column) return best;
    int32_t middle =
        max_int(min_int(layer_index(layer, point.x, layer->columns), range.last_column), range.first_column);
    NearestWall nearest = {.point = point, .distance_squared = square(worth_within)};
    for (int32_t row = range.first_row; row <= range.last_row; row++) search_row(layer, &range, row, middle, &nearest);
    if (nearest.distance_squared == square(worth_within)) return best;
    return nearer_edge(best, shape_nearest(&nearest.wall, point));
}

static bool sweep_row(const CellLayer *layer, const Ray *ray, float margin, int32_t row, ShapeVisitor *visit,
                      void *context) {
    float enters = (layer_edge(layer, row) - margin - ray->from.y) * ray->inverse.y;
    float leaves = (layer_edge(layer, row + 1) + margin - ray->from.y) * ray->inverse.y;
    float x0 = ray->from.x + ray->delta.x * clamp_float(enters, 0, 1),
          x1 = ray->from.x + ray->delta.x * clamp_float(leaves, 0, 1);
    int32_t left = max_int(layer_index(layer, min_float(x0, x1) - margin, layer->columns), 0);
    int32_t right = min_int(layer_index(layer, max_float(x0, x1) + margin, layer->columns), layer->columns - 1);
    int32_t step = ray->delta.x < 0 ? -1 : 1, last = step > 0 ? right : left;
    for (int32_t column = step > 0 ? left : right; (column = first_wall(layer, row, column, last, step)) >= 0;
         column += step) {
        Shape wall = layer_cell(layer, column, row);
        if (visit(context, &wall)) return true;
    }
    return false;
}

bool layer_sweep(const CellLayer *layer, const Ray *ray, float margin, ShapeVisitor *visit, void *context) {
    if (!layer->mask) return false;
    CellRange range = layer_range(layer, box_widened(box_between(ray->from, vec_add(ray->from, ray->delta)), margin));
    for (int32_t i = 0; i <= range.last_row - range.first_row; i++) {
        int32_t row = ray->delta.y < 0 ? range.last_row - i : range.first_row + i;
        if (sweep_row(layer, ray, margin + rounding, row, visit, context)) return true;
    }
    return false;
}
