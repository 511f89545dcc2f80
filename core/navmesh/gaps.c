/* Finding the narrow gaps between walls, and painting a barrier across each.
 *
 * Every point of a barrier is within half the gap's width of a wall, so no circle that is too wide for the gap could
 * stand on it. A gap needs no barrier if a third wall is nearer to its middle, because the two narrower gaps to that
 * wall close it already. That leaves a few barriers for each wall. */
#include "navmesh/tile.h"

enum { OPEN_LEFT = 1, OPEN_RIGHT = 2, OPEN_BELOW = 4, OPEN_ABOVE = 8, OPEN_ALL_ROUND = 15, NO_LAYER = -1 };
static const float rounding = 0.002f;

typedef struct {
    Shape shape;
    uint8_t open_sides; /* A cell faces no gap where its neighbour is a wall too. */
    int8_t layer;
} Wall;

typedef struct {
    Canvas *canvas;
    ARRAY(Wall) walls;
} Survey;

static void add_wall(Survey *survey, Wall wall) {
    Wall *place = ARRAY_ADD(survey->canvas->query->memory, &survey->walls);
    if (place) *place = wall;
}

static bool add_shape(void *survey, const Shape *shape) {
    add_wall(survey, (Wall){*shape, OPEN_ALL_ROUND, NO_LAYER});
    return false;
}

static void add_field_edges(Survey *survey, Box near) {
    Vec size = survey->canvas->query->terrain->size;
    const Box edges[] = {{{-1, -1}, {0, size.y + 1}},
                         {{size.x, -1}, {size.x + 1, size.y + 1}},
                         {{-1, -1}, {size.x + 1, 0}},
                         {{-1, size.y}, {size.x + 1, size.y + 1}}};
    for (int i = 0; i < 4; i++) {
        if (boxes_touch(edges[i], near)) add_shape(survey, &(Shape){edges[i], 0});
    }
}

static void add_cells(Survey *survey, const CellLayer *layer, int8_t index, Box near) {
    CellRange range = layer_range(layer, near);
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            if (!layer_is_wall(layer, column, row)) continue;
            int open_sides = !layer_is_wall(layer, column - 1, row) * OPEN_LEFT +
                             !layer_is_wall(layer, column + 1, row) * OPEN_RIGHT +
                             !layer_is_wall(layer, column, row - 1) * OPEN_BELOW +
                             !layer_is_wall(layer, column, row + 1) * OPEN_ABOVE;
            if (open_sides) add_wall(survey, (Wall){layer_cell(layer, column, row), (uint8_t)open_sides, index});
        }
    }
}

static bool faces(const Wall *wall, Box other) {
    Box own = wall->shape.box;
    int sides = (other.high.x < own.low.x) * OPEN_LEFT + (other.low.x > own.high.x) * OPEN_RIGHT +
                (other.high.y < own.low.y) * OPEN_BELOW + (other.low.y > own.high.y) * OPEN_ABOVE;
    return (wall->open_sides & sides) == sides;
}

/* Finds the nearest coordinates of two intervals. Where they overlap, both are the middle of that. */
static void nearest_ends(float a_low, float a_high, float b_low, float b_high, float *a, float *b) {
    float middle = (max_float(a_low, b_low) + min_float(a_high, b_high)) / 2;
    *a = clamp_float(middle, a_low, a_high);
    *b = clamp_float(middle, b_low, b_high);
}

static bool is_closed_by_another(const Canvas *canvas, Vec middle, float distance) {
    Mover probe = canvas->query->mesh->widest;
    probe.radius = max_float(distance, 0);
    return terrain_nearest(canvas->query->terrain, &probe, middle).distance < distance - rounding;
}

/* Joins a point in a circle, or on its edge, to the rectangles that stand for the circle. */
static void paint_spoke(Canvas *canvas, const Shape *circle, Vec point) {
    float length = distance(point, circle->box.low);
    if (circle->radius == 0 || length == 0) return;
    Vec inward = vec_subtract(circle->box.low, point);
    canvas_paint(canvas,
                 box_between(point, vec_along(point, inward, min_float(circle_tolerance(circle->radius) / length, 1))),
                 0);
}

/* Two rectangles that face each other have a gap all along. */
static bool paint_straight_gap(Canvas *canvas, const Shape *a, const Shape *b, float width) {
    Box shared = box_intersection(a->box, b->box);
    bool is_straight = a->radius + b->radius == 0 && (shared.low.x <= shared.high.x || shared.low.y <= shared.high.y);
    if (is_straight) canvas_paint(canvas, box_between(shared.low, shared.high), width);
    return is_straight;
}

static void join_overlapping(Canvas *canvas, const Shape *a, const Shape *b, Vec from, Vec to, float width) {
    float length = distance(from, to), along = a->radius == 0 ? 0 : b->radius == 0 ? length : a->radius + width / 2;
    Vec shared = vec_along(from, vec_unit(vec_subtract(to, from), (Vec){0, 0}), clamp_float(along, 0, length));
    float depth = min_float(shape_nearest(a, shared).distance, shape_nearest(b, shared).distance);
    if (is_closed_by_another(canvas, shared, depth)) return;
    paint_spoke(canvas, a, shared);
    paint_spoke(canvas, b, shared);
}

static void paint_gap(Canvas *canvas, const Shape *a, const Shape *b) {
    Vec from, to;
    nearest_ends(a->box.low.x, a->box.high.x, b->box.low.x, b->box.high.x, &from.x, &to.x);
    nearest_ends(a->box.low.y, a->box.high.y, b->box.low.y, b->box.high.y, &from.y, &to.y);
    float length = distance(from, to), width = length - a->radius - b->radius;
    if (width >= 2 * canvas->query->mesh->widest.radius - rounding) return;
    if (width <= 0) {
        if (a->radius + b->radius > 0) join_overlapping(canvas, a, b, from, to, width);
        return;
    }
    Vec direction = vec_scale(vec_subtract(to, from), 1 / length);
    from = vec_along(from, direction, a->radius);
    to = vec_along(to, direction, -b->radius);
    Vec middle = box_centre(box_between(from, to));
    if (is_closed_by_another(canvas, middle, width / 2) || paint_straight_gap(canvas, a, b, width)) return;
    canvas_paint(canvas, box_between(from, middle), width);
    canvas_paint(canvas, box_between(middle, to), width);
    paint_spoke(canvas, a, from);
    paint_spoke(canvas, b, to);
}

/* The walls come in an order that is the same for every tile, so that two tiles paint a gap alike. Cells of one layer
 * are a whole cell apart or touch, so they need no test in a mesh for movers that are no wider than that. */
static void paint_pairs(const Survey *survey, bool has_gaps_within_layers) {
    Canvas *canvas = survey->canvas;
    const Wall *walls = survey->walls.items, *end = walls + survey->walls.count;
    for (const Wall *a = walls; a < end; a++) {
        if ((a - walls) % 256 == 255 && deadline_should_abort(canvas->query->deadline, canvas->query->memory)) return;
        if (a->layer == end[-1].layer && a->layer != NO_LAYER && !has_gaps_within_layers) return;
        Box near = box_widened(shape_bounds(&a->shape), 2 * canvas->query->mesh->widest.radius);
        for (const Wall *b = a + 1; b < end; b++) {
            if (boxes_touch(near, shape_bounds(&b->shape)) && faces(a, b->shape.box) && faces(b, a->shape.box))
                paint_gap(canvas, &a->shape, &b->shape);
        }
    }
}

static bool note_tolerance(void *largest, const Shape *shape) {
    *(float *)largest = max_float(*(float *)largest, circle_tolerance(shape->radius));
    return false;
}

Box widen_by_reach(const Terrain *terrain, const Mesh *mesh, Box box) {
    Walls walls = terrain_walls(terrain, &mesh->widest);
    float tolerance = circle_tolerance(0);
    box = box_widened(box, 2 * mesh->widest.radius + 0.1f);
    for (int i = 0; i < WALL_TREES; i++)
        shape_tree_visit(walls.trees[i], walls.selections[i], box, note_tolerance, &tolerance);
    return box_widened(box, tolerance);
}

void paint_gaps(Canvas *canvas) {
    const MeshQuery *query = canvas->query;
    Survey survey = {.canvas = canvas};
    Box near = widen_by_reach(query->terrain, query->mesh, canvas->bounds);
    Walls walls = terrain_walls(query->terrain, &query->mesh->widest);
    add_field_edges(&survey, near);
    for (int i = 0; i < WALL_TREES; i++)
        shape_tree_visit(walls.trees[i], walls.selections[i], near, add_shape, &survey);
    bool has_gaps_within_layers = 2 * query->mesh->widest.radius > mesh_scale(query->terrain);
    if (survey.walls.count > 0 || has_gaps_within_layers || walls.layers[1].mask) {
        for (int i = 0; i < WALL_LAYERS; i++) add_cells(&survey, &walls.layers[i], (int8_t)i, near);
    }
    if (survey.walls.count > 0) paint_pairs(&survey, has_gaps_within_layers);
    ARRAY_FREE(query->memory, &survey.walls);
}
