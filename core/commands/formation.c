/* Laying out the agents of a spawn at given positions, in a grid, in a disc or at random. */
#include "commands/formation.h"

#include "support/random.h"

enum { SCATTER_DRAWS = 8, FIRST_RING = 6 };

/* A disc has one agent at its centre, and then rings of 6, 12, 18 and so on. */
static int64_t places_within_ring(int64_t ring) {
    return 1 + FIRST_RING * ring * (ring + 1) / 2;
}

static int32_t ring_of(int32_t index) {
    int32_t ring = (int32_t)sqrt(index / 3.0);
    while (places_within_ring(ring) <= index) ring++;
    return ring;
}

static void set_box(Formation *formation, const double box[4]) {
    for (int axis = 0; axis < 2; axis++) {
        formation->centre[axis] = (box[axis] + box[axis + 2]) / 2;
        formation->extent[axis] = box[axis + 2] - box[axis];
    }
}

static void measure_positions(Formation *formation) {
    double box[] = {FAR, FAR, -FAR, -FAR};
    for (int32_t i = 0; i < formation->spawn->positions.count; i++) {
        const double *point = formation->spawn->positions.items[i].xy;
        for (int axis = 0; axis < 2; axis++) {
            if (point[axis] < box[axis]) box[axis] = point[axis];
            if (point[axis] > box[axis + 2]) box[axis + 2] = point[axis];
        }
    }
    set_box(formation, box);
}

/* Squeezes and shifts a formation until it fits on the field. `spans` holds its width and height, counted in
 * spacings. */
static void fit_on_field(Formation *formation, const int32_t spans[2], const double size[2]) {
    const MusterSpawn *spawn = formation->spawn;
    formation->spacing = spawn->spacing;
    for (int axis = 0; axis < 2; axis++) {
        if (spans[axis] * formation->spacing > size[axis]) formation->spacing = size[axis] / spans[axis];
    }
    formation->is_adjusted = formation->spacing != spawn->spacing;
    for (int axis = 0; axis < 2; axis++) {
        double half = spans[axis] * formation->spacing / 2,
               wanted = isnan(spawn->at[0]) ? size[axis] / 2 : spawn->at[axis];
        formation->extent[axis] = 2 * half;
        formation->centre[axis] = wanted < half ? half : wanted > size[axis] - half ? size[axis] - half : wanted;
        formation->is_adjusted |= formation->centre[axis] != wanted;
    }
}

Formation formation_of(const MusterWorld *world, const MusterSpawn *spawn) {
    const double *size = world->scenario.size;
    Formation formation = {.spawn = spawn};
    if (spawn->positions.given) {
        measure_positions(&formation);
    } else if (spawn->formation == MUSTER_SCATTER) {
        set_box(&formation, isnan(spawn->area[0]) ? (const double[]){0, 0, size[0], size[1]} : spawn->area);
    } else if (spawn->formation == MUSTER_CIRCLE) {
        formation.rings = ring_of(spawn->count - 1);
        fit_on_field(&formation, (const int32_t[]){2 * formation.rings, 2 * formation.rings}, size);
    } else {
        int32_t columns = spawn->columns != MUSTER_UNSET ? spawn->columns : (int32_t)ceil(sqrt(spawn->count));
        formation.columns = min_int(columns, spawn->count);
        fit_on_field(&formation, (const int32_t[]){formation.columns - 1, (spawn->count - 1) / formation.columns},
                     size);
    }
    return formation;
}

static Vec from_corner(const Formation *formation, double x, double y) {
    return (Vec){(float)(formation->centre[0] - formation->extent[0] / 2 + x),
                 (float)(formation->centre[1] - formation->extent[1] / 2 + y)};
}

static Vec place_in_disc(const Formation *formation, int32_t index) {
    Vec centre = vec_from(formation->centre);
    if (index == 0) return centre;
    int32_t ring = ring_of(index), first = (int32_t)places_within_ring(ring - 1);
    int32_t places = min_int(FIRST_RING * ring, formation->spawn->count - first);
    return vec_along(centre, direction_of_degrees(360.0 * (index - first) / places),
                     (float)(ring * formation->spacing));
}

static Vec place_at_random(const MusterWorld *world, const Formation *formation, int32_t id, const Mover *mover) {
    for (int32_t draw = 1;; draw++) {
        uint64_t bits = random_bits(world->scenario.seed, RANDOM_SCATTER, id, 0, draw);
        Vec place = from_corner(formation, formation->extent[0] * fraction_of_bits(bits),
                                formation->extent[1] * fraction_of_bits(bits >> 32));
        place = terrain_keep_on_field(&world->terrain, place, mover->radius);
        if (draw == SCATTER_DRAWS || terrain_is_empty(&world->terrain) ||
            terrain_has_room(&world->terrain, mover, place))
            return place;
    }
}

Vec formation_place(const MusterWorld *world, const Formation *formation, int32_t index, int32_t id,
                    const Mover *mover) {
    const MusterSpawn *spawn = formation->spawn;
    if (spawn->positions.given) return vec_from(spawn->positions.items[index % spawn->positions.count].xy);
    if (spawn->formation == MUSTER_SCATTER) return place_at_random(world, formation, id, mover);
    if (spawn->formation == MUSTER_CIRCLE) return place_in_disc(formation, index);
    int32_t column = index % formation->columns, row = index / formation->columns;
    return from_corner(formation, column * formation->spacing, row * formation->spacing);
}
