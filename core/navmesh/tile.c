/* Painting a tile's walls and its slow ground. */
#include "navmesh/tile.h"

/* Slopes are averaged over blocks of cells, and their paces rounded to steps, or each cell would be an area. */
enum { SLOPE_BLOCK_CELLS = 4 };
static const float pace_step = 1.125f;

static void add_patch(Canvas *canvas, Rect rect, float width, int32_t pace) {
    rect = rect_intersection(rect, rect_of(canvas->bounds));
    if (rect.low.x >= rect.high.x || rect.low.y >= rect.high.y) return;
    Patch *patch = ARRAY_ADD(canvas->query->memory, &canvas->patches);
    if (patch) *patch = (Patch){rect, width, pace};
}

void canvas_paint(Canvas *canvas, Box box, float width) {
    if (box.high.x < 0 || box.high.y < 0) return;
    Rect rect = rect_of(box);
    if (rect.low.x == rect.high.x) rect = (Rect){{rect.low.x - 2, rect.low.y}, {rect.high.x + 2, rect.high.y}};
    if (rect.low.y == rect.high.y) rect = (Rect){{rect.low.x, rect.low.y - 2}, {rect.high.x, rect.high.y + 2}};
    add_patch(canvas, rect, width, 0);
}

static bool paint_shape(void *context, const Shape *shape) {
    if (shape->radius == 0) {
        canvas_paint(context, shape->box, 0);
        return false;
    }
    int32_t steps = 1 + clamp_to_index(shape->radius / circle_tolerance(shape->radius), INT16_MAX);
    for (int32_t i = 0; i < steps; i++) {
        Vec half = vec_scale(direction_of_degrees(90 * (i + 0.5) / steps), shape->radius);
        canvas_paint(context, (Box){vec_subtract(shape->box.low, half), vec_add(shape->box.low, half)}, 0);
    }
    return false;
}

static Box run_of_cells(const CellLayer *layer, int32_t row, int32_t first_column, int32_t last_column) {
    return box_union(layer_cell(layer, first_column, row).box, layer_cell(layer, last_column, row).box);
}

static void paint_layer(Canvas *canvas, const CellLayer *layer) {
    CellRange range = layer_range(layer, canvas->bounds);
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            if (!layer_is_wall(layer, column, row)) continue;
            int32_t first = column;
            while (column < range.last_column && layer_is_wall(layer, column + 1, row)) column++;
            canvas_paint(canvas, run_of_cells(layer, row, first, column), 0);
        }
    }
}

/* Returns the share of its speed that a walker keeps on the walkable slopes of a cell's block. */
static float speed_in_block(const Map *map, Slope max_slope, int32_t column, int32_t row) {
    int32_t sum = 0, count = 0;
    column -= column % SLOPE_BLOCK_CELLS;
    row -= row % SLOPE_BLOCK_CELLS;
    for (int32_t y = row; y < min_int(row + SLOPE_BLOCK_CELLS, map->rows + 1); y++) {
        for (int32_t x = column; x < min_int(column + SLOPE_BLOCK_CELLS, map->columns + 1); x++) {
            Slope slope = map->slopes[(size_t)y * (size_t)(map->columns + 1) + (size_t)x];
            sum += slope <= max_slope ? slope : 0;
            count += slope <= max_slope;
        }
    }
    float exact = speed_on_slope((float)sum / (float)max_int(count, 1)), rounded = 1;
    while (square(rounded) > square(exact) * pace_step) rounded /= pace_step;
    return rounded;
}

static int32_t pace_of_cell(const Canvas *canvas, int32_t column, int32_t row) {
    const Map *map = &canvas->query->terrain->map;
    float speed = map_kind_of(map, (size_t)row * (size_t)map->columns + (size_t)column)->speed;
    return pace_of_speed(map->slopes ? speed * speed_in_block(map, canvas->query->mesh->widest.max_slope, column, row)
                                     : speed);
}

static void paint_paces(Canvas *canvas) {
    CellLayer cells = map_cells(&canvas->query->terrain->map, 0);
    cells.mask = UINT16_MAX;
    CellRange range = layer_range(&cells, canvas->bounds);
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            int32_t first = column, pace = pace_of_cell(canvas, column, row);
            while (column < range.last_column && pace_of_cell(canvas, column + 1, row) == pace) column++;
            if (pace != PLAIN_PACE) add_patch(canvas, rect_of(run_of_cells(&cells, row, first, column)), FAR, pace);
        }
    }
}

bool tile_build(MeshQuery *query, Tile *tile) {
    const Terrain *terrain = query->terrain;
    Canvas canvas = {query, .bounds = box_intersection(tile->bounds, (Box){{0, 0}, terrain->size})};
    Rect rect = rect_of(canvas.bounds);
    if (rect.low.x >= rect.high.x || rect.low.y >= rect.high.y) return true;
    Walls walls = terrain_walls(terrain, &query->mesh->widest);
    Box near = box_widened(canvas.bounds, 4.0f / UNITS_PER_METRE);
    for (int i = 0; i < WALL_TREES; i++)
        shape_tree_visit(walls.trees[i], walls.selections[i], near, paint_shape, &canvas);
    for (int i = 0; i < WALL_LAYERS; i++) paint_layer(&canvas, &walls.layers[i]);
    if (terrain->map.is_uneven) paint_paces(&canvas);
    paint_gaps(&canvas);
    bool is_built = !deadline_should_abort(query->deadline, query->memory) && canvas_to_areas(&canvas, &tile->areas);
    if (!is_built) ARRAY_FREE(query->memory, &tile->areas);
    ARRAY_FREE(query->memory, &canvas.patches);
    return is_built;
}
