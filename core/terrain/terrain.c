/* Finding the walls near a circle, and moving circles along them. */
#include "terrain/terrain.h"

/* Looking farther would let an agent walk longer before it looks again, but costs by the square. */
static const float cells_searched = 2;

void terrain_free(Memory *memory, Terrain *terrain) {
    shape_tree_free(memory, &terrain->obstacles);
    shape_tree_free(memory, &terrain->pits);
    shape_tree_free(memory, &terrain->buildings);
    map_free(memory, &terrain->map);
}

NearestEdge terrain_nearest_within(const Terrain *terrain, const Mover *mover, Vec point, float limit) {
    Walls walls = terrain_walls(terrain, mover);
    NearestEdge none = {limit, {1, 0}}, best = none;
    for (int i = 0; i < WALL_TREES; i++) {
        if (walls.trees[i]->count > 0)
            best = nearer_edge(best, shape_tree_nearest(walls.trees[i], walls.selections[i], point, none));
    }
    float reach = mover->radius + cells_searched * terrain->map.cell_size;
    for (int i = 0; i < WALL_LAYERS && terrain->map.rows > 0; i++)
        best = layer_nearest(&walls.layers[i], point, reach, best);
    return best;
}

NearestEdge terrain_nearest_pit(const Terrain *terrain, Vec point) {
    NearestEdge best = shape_tree_nearest(&terrain->pits, EVERY_TAG, point, NO_EDGE);
    CellLayer pits = map_cells(&terrain->map, CELL_PIT);
    if (!pits.mask) return best;
    best = layer_nearest(&pits, point, cells_searched * pits.cell_size, best);
    /* The line between two cells of a pit is no ledge. */
    if (layer_is_wall(&pits, layer_index(&pits, point.x, pits.columns), layer_index(&pits, point.y, pits.rows)))
        best.distance = min_float(best.distance, -1e-6f);
    return best;
}

bool terrain_sweep(const Terrain *terrain, const Mover *mover, const Ray *ray, float margin, ShapeVisitor *visit,
                   void *context) {
    Walls walls = terrain_walls(terrain, mover);
    for (int i = 0; i < WALL_TREES; i++) {
        if (walls.trees[i]->count > 0 &&
            shape_tree_sweep(walls.trees[i], walls.selections[i], ray, margin, visit, context))
            return true;
    }
    for (int i = 0; i < WALL_LAYERS && terrain->map.rows > 0; i++) {
        if (layer_sweep(&walls.layers[i], ray, margin, visit, context)) return true;
    }
    return false;
}

typedef struct {
    Ray ray;
    float clearance;
} StraightWalk;

static bool blocks_walk(void *context, const Shape *shape) {
    const StraightWalk *walk = context;
    return shape_blocks(shape, &walk->ray, walk->clearance);
}

bool terrain_lets_walk(const Terrain *terrain, const Mover *mover, Vec from, Vec to, float clearance) {
    StraightWalk walk = {ray_between(from, to), clearance};
    return !terrain_sweep(terrain, mover, &walk.ray, clearance, blocks_walk, &walk);
}

bool terrain_has_room(const Terrain *terrain, const Mover *mover, Vec point) {
    return vec_equal(point, terrain_keep_on_field(terrain, point, mover->radius * FIT_FRACTION)) &&
           (mover->flies ||
            terrain_nearest_within(terrain, mover, point, mover->radius).distance >= mover->radius * FIT_FRACTION);
}

bool terrain_push_out(const Terrain *terrain, const Mover *mover, Vec *point) {
    enum { MOST_PUSHES = 6 };
    float radius = mover->radius;
    for (int pushes = 0;; pushes++) {
        *point = terrain_keep_on_field(terrain, *point, radius);
        NearestEdge nearest = terrain_nearest_within(terrain, mover, *point, radius);
        if (nearest.distance >= radius * 0.9995f || pushes == MOST_PUSHES)
            return nearest.distance >= radius * FIT_FRACTION;
        *point = vec_along(*point, nearest.outward, radius - nearest.distance);
    }
}

Vec terrain_slide(const Terrain *terrain, const Mover *mover, Vec from, Vec to) {
    enum { MOST_SLIDE_STEPS = 64 };
    Vec at = from, delta = vec_subtract(to, from);
    for (int steps = 0; steps < MOST_SLIDE_STEPS; steps++) {
        /* A step of half a radius into a shape leaves the centre outside it, so the circle is pushed back the way it
         * came. */
        float length = vec_length(delta), safe = mover->radius / 2;
        if (length > safe) safe = max_float(terrain_nearest(terrain, mover, at).distance - mover->radius, safe);
        Vec step = length <= safe ? delta : vec_scale(delta, safe / length);
        Vec next = steps == 0 && length <= safe ? to : vec_add(at, step);
        if (!terrain_push_out(terrain, mover, &next)) break;
        at = next;
        if (length <= safe) break;
        delta = vec_subtract(delta, step);
    }
    return at;
}
