/* The quadtree of tiles, and the gates between their areas. */
#include "navmesh/distance_field.h"
#include "navmesh/tile.h"

#include <string.h>

enum { CELLS_PER_TILE = 32, MOST_SHAPES_PER_TILE = 24, WIDTH_PER_CLASS = 4 };
static const float smallest_tile = 2;

bool query_may_build(MeshQuery *query) {
    query->has_failed |= !query->may_build || query->memory->has_run_out;
    return !query->has_failed;
}

/* Movers share a mesh if their diameters round up to the same step of a ladder. A cell's side is one of the steps,
 * since cells leave no narrower gaps among themselves. */
static Mover widest_like(const Terrain *terrain, Mover mover) {
    float cell = mesh_scale(terrain), width = min_float(cell, 1);
    while (width < 2 * FIT_FRACTION * mover.radius)
        width = min_float(width * WIDTH_PER_CLASS, width < cell ? cell : FAR);
    return (Mover){width / 2, terrain->map.slopes ? mover.max_slope : STEEPEST_SLOPE, true,
                   .buildings = mover.buildings};
}

static Mesh *add_mesh(MeshQuery *query, Mover widest) {
    Mesh *mesh = query_may_build(query) ? memory_alloc(query->memory, sizeof *mesh) : NULL;
    if (!mesh) return NULL;
    float side = CELLS_PER_TILE * mesh_scale(query->terrain);
    while (side < max_float(query->terrain->size.x, query->terrain->size.y)) side *= 2;
    *mesh = (Mesh){widest, {.bounds.high = {side, side}}, .next = query->cache->meshes};
    return query->cache->meshes = mesh;
}

bool query_open(MeshQuery *query) {
    Mover widest = widest_like(query->terrain, query->mover);
    Mesh *mesh = query->cache->meshes;
    while (mesh && (mesh->widest.radius != widest.radius || mesh->widest.max_slope != widest.max_slope ||
                    mesh->widest.buildings != widest.buildings))
        mesh = mesh->next;
    query->mesh = mesh ? mesh : add_mesh(query, widest);
    query->has_failed |= !query->mesh;
    return !query->has_failed;
}

typedef struct {
    Box tile;
    int32_t count;
} ShapeCount;

/* A rectangle that covers the whole tile adds no detail to it. */
static bool count_shape(void *context, const Shape *shape) {
    ShapeCount *shapes = context;
    shapes->count += !(box_holds(shape->box, shapes->tile.low) && box_holds(shape->box, shapes->tile.high));
    return shapes->count > MOST_SHAPES_PER_TILE;
}

static bool must_split(const Terrain *terrain, const Mesh *mesh, Box bounds) {
    float side = bounds.high.x - bounds.low.x;
    Vec map_size = map_bounds(&terrain->map).high;
    if (bounds.low.x < map_size.x && bounds.low.y < map_size.y && side > 1.5f * CELLS_PER_TILE * mesh_scale(terrain))
        return true;
    Walls walls = terrain_walls(terrain, &mesh->widest);
    ShapeCount shapes = {bounds, 0};
    for (int i = 0; i < WALL_TREES && side > smallest_tile; i++) {
        if (shape_tree_visit(walls.trees[i], walls.selections[i], bounds, count_shape, &shapes)) return true;
    }
    return false;
}

static void split_if_needed(MeshQuery *query, Tile *tile) {
    if (!must_split(query->terrain, query->mesh, tile->bounds)) {
        tile->state = TILE_UNBUILT;
        return;
    }
    tile->quarters = memory_alloc(query->memory, 4 * sizeof *tile->quarters);
    if (!tile->quarters) return;
    Vec centre = box_centre(tile->bounds);
    for (int i = 0; i < 4; i++) tile->quarters[i] = (Tile){.bounds = box_between(centre, box_corner(tile->bounds, i))};
    tile->state = TILE_SPLIT;
}

static bool make_ready(MeshQuery *query, Tile *tile) {
    if (tile->state == TILE_UNKNOWN && query_may_build(query)) split_if_needed(query, tile);
    if (tile->state == TILE_UNBUILT && query_may_build(query) && tile_build(query, tile)) tile->state = TILE_BUILT;
    query->has_failed |= tile->state != TILE_SPLIT && tile->state != TILE_BUILT;
    return !query->has_failed;
}

typedef struct {
    MeshQuery *query;
    Rect rect;
    Box box;
    TileChoice choice;
    AreaVisitor *visit;
    void *context;
} AreaWalk;

/* Returns true when the walk is to stop. */
static bool visit_tile(const AreaWalk *walk, Tile *tile) {
    if (!boxes_touch(tile->bounds, walk->box)) return false;
    if (walk->choice == ALL_TILES && !make_ready(walk->query, tile)) return true;
    for (int i = 0; tile->state == TILE_SPLIT && i < 4; i++) {
        if (visit_tile(walk, &tile->quarters[i])) return true;
    }
    for (int32_t i = 0; i < tile->areas.count; i++) {
        Area *area = &tile->areas.items[i];
        if (rects_touch(area->rect, walk->rect) && walk->visit(walk->context, area)) return true;
    }
    return false;
}

void mesh_visit(MeshQuery *query, Rect rect, TileChoice choice, AreaVisitor *visit, void *context) {
    AreaWalk walk = {query, rect, box_widened(box_of(rect), 2.0f / UNITS_PER_METRE), choice, visit, context};
    visit_tile(&walk, &query->mesh->root);
}

typedef struct {
    MeshQuery *query;
    const Area *area;
    ARRAY(Gate) gates;
} GateList;

/* Taut paths mostly cross a side at one of its ends, so a long side has gates near both, and some between. */
static void add_gates_along(GateList *list, Area *beyond, Point left, Point right) {
    int32_t scale = max_int(point_at((Vec){mesh_scale(list->query->terrain), 0}).x, 2);
    Point step = {(right.x > left.x) - (right.x < left.x), (right.y > left.y) - (right.y < left.y)};
    int32_t length = (right.x - left.x) * step.x + (right.y - left.y) * step.y;
    int32_t count = length <= 6 * scale ? 1 : length <= 16 * scale ? 2 : length <= 32 * scale ? 3 : 5;
    for (int32_t i = 0; i < count; i++) {
        int32_t along = count == 1 ? length / 2 : scale + (length - 2 * scale) * i / (count - 1);
        /* Both areas must come to the same point, so it is measured from the lower end. */
        Point at = {min_int(left.x, right.x) + (step.x ? along : 0), min_int(left.y, right.y) + (step.y ? along : 0)};
        Gate *gate = ARRAY_ADD(list->query->memory, &list->gates);
        if (gate) *gate = (Gate){at, left, right, beyond};
    }
}

static bool add_gates_to(void *context, Area *beyond) {
    GateList *list = context;
    Rect own = list->area->rect, side = rect_intersection(own, beyond->rect);
    bool is_upright = side.low.x == side.high.x;
    if (is_upright == (side.low.y == side.high.y)) return false; /* It is the area itself, or meets it at a corner. */
    bool has_high_end_left = is_upright ? side.low.x == own.low.x : side.low.y == own.high.y;
    add_gates_along(list, beyond, has_high_end_left ? side.high : side.low, has_high_end_left ? side.low : side.high);
    return false;
}

bool mesh_find_gates(MeshQuery *query, Area *area) {
    if (area->gate_count != GATES_UNKNOWN) return true;
    if (!query_may_build(query)) return false;
    GateList list = {.query = query, .area = area};
    mesh_visit(query, area->rect, ALL_TILES, add_gates_to, &list);
    size_t size = (size_t)list.gates.count * sizeof(Gate);
    area->gates = query_may_build(query) ? memory_alloc(query->memory, size) : NULL;
    if (area->gates) {
        if (size > 0) memcpy(area->gates, list.gates.items, size);
        area->gate_count = list.gates.count;
    }
    ARRAY_FREE(query->memory, &list.gates);
    query->has_failed |= !area->gates;
    return !query->has_failed;
}

static bool forget_gates(void *memory, Area *area) {
    memory_free(memory, area->gates, (size_t)max_int(area->gate_count, 0) * sizeof(Gate));
    area->gates = NULL;
    area->gate_count = GATES_UNKNOWN;
    return false;
}

static void clear_tile(Memory *memory, Tile *tile) {
    for (int i = 0; tile->quarters && i < 4; i++) clear_tile(memory, &tile->quarters[i]);
    memory_free(memory, tile->quarters, 4 * sizeof *tile->quarters);
    for (int32_t i = 0; i < tile->areas.count; i++) forget_gates(memory, &tile->areas.items[i]);
    ARRAY_FREE(memory, &tile->areas);
    *tile = (Tile){.bounds = tile->bounds};
}

static void invalidate_tile(MeshQuery *query, Tile *tile, Box box) {
    if (tile->state == TILE_UNKNOWN || !boxes_touch(tile->bounds, box)) return;
    if (tile->state == TILE_SPLIT && must_split(query->terrain, query->mesh, tile->bounds)) {
        for (int i = 0; i < 4; i++) invalidate_tile(query, &tile->quarters[i], box);
        return;
    }
    clear_tile(query->memory, tile);
    mesh_visit(query, rect_of(tile->bounds), BUILT_TILES_ONLY, forget_gates, query->memory);
    fields_drop_touching(query->memory, query->cache, query->mesh, rect_of(tile->bounds));
}

void mesh_cache_invalidate(Memory *memory, MeshCache *cache, const Terrain *terrain, Box box, uint32_t building_tag) {
    for (Mesh *mesh = cache->meshes; mesh; mesh = mesh->next) {
        if (building_tag && !is_selected_by(building_tag, mesh->widest.buildings)) continue;
        MeshQuery query = {cache, terrain, memory, .mesh = mesh};
        invalidate_tile(&query, &mesh->root, widen_by_reach(terrain, mesh, box));
    }
}

void mesh_cache_free(Memory *memory, MeshCache *cache) {
    while (cache->meshes) {
        Mesh *mesh = cache->meshes;
        cache->meshes = mesh->next;
        fields_drop_touching(memory, cache, mesh, rect_of(mesh->root.bounds));
        clear_tile(memory, &mesh->root);
        memory_free(memory, mesh, sizeof *mesh);
    }
}
