/* Testing a line against obstacles, cells and the ground. */
#include "terrain/sight_line.h"

/* Returns the first fraction of the line that is below the ground, or FAR. It takes three samples to a cell, so a ridge
 * of one cell is seen with at least five sixths of its height. */
static float first_ground_contact(const Map *map, AirPoint from, AirPoint to) {
    enum { SAMPLES_PER_CELL = 3, MOST_SAMPLES = 2 * SAMPLES_PER_CELL * MUSTER_MAX_MAP_SIDE };
    if (!map->heights) return FAR;
    Vec delta = vec_subtract(to.place, from.place);
    int32_t samples = 1 + clamp_to_index(vec_length(delta) / map->cell_size * SAMPLES_PER_CELL, MOST_SAMPLES);
    for (int32_t i = 1; i <= samples; i++) {
        float fraction = (float)i / (float)samples;
        if (map_height_at(map, vec_along(from.place, delta, fraction)) > from.z + (to.z - from.z) * fraction)
            return fraction;
    }
    return FAR;
}

static bool hides(void *context, const Shape *cell) {
    const Ray *ray = context;
    return !box_holds(cell->box, ray->from) && !box_holds(cell->box, vec_add(ray->from, ray->delta)) &&
           shape_first_contact(cell, 0, ray) != FAR;
}

bool terrain_sees(const Terrain *terrain, AirPoint from, AirPoint to) {
    Ray ray = ray_between(from.place, to.place);
    CellLayer cover = map_cells(&terrain->map, CELL_HIDES);
    return !shape_tree_find_blocker(&terrain->obstacles, EVERY_TAG, &ray, 0) &&
           !layer_sweep(&cover, &ray, 0, hides, &ray) && first_ground_contact(&terrain->map, from, to) == FAR;
}

typedef struct {
    Ray ray;
    float first;
} Shot;

static bool note_contact(void *context, const Shape *cell) {
    Shot *shot = context;
    shot->first = min_float(shot->first, shape_first_contact(cell, 0, &shot->ray));
    return false;
}

float terrain_first_shot_contact(const Terrain *terrain, AirPoint from, AirPoint to) {
    Shot shot = {ray_between(from.place, to.place), first_ground_contact(&terrain->map, from, to)};
    CellLayer walls = map_cells(&terrain->map, CELL_STOPS_SHOTS);
    layer_sweep(&walls, &shot.ray, 0, note_contact, &shot);
    return min_float(shot.first, shape_tree_first_contact(&terrain->obstacles, &shot.ray, 0));
}
