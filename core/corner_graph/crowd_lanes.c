/* Choosing a walker's lane, and finding the point at which that lane rounds a corner. */
#include "corner_graph/crowd_lanes.h"

enum { LANE_TRIES = 4, LAST_LANE = UINT8_MAX - 1 };

/* Returns how far out a jammed walker should round the corner, from 0 (closely) to 1 (`width` metres off). Walkers
 * along the wall stay by it, and those near the corner keep their distance from it, so that no two lanes cross. */
static float natural_lane(const Corner *corner, Vec position, float width) {
    Vec from_corner = vec_subtract(position, corner->position);
    float away = vec_length(from_corner) + 1e-6f;
    float openness = (vec_dot(from_corner, corner->outward) / away + corner->grazing) / (1 + corner->grazing);
    return sqrtf(clamp_float(openness, 0, 1)) * min_float(away / (width + 1e-6f), 1);
}

Vec lane_place(const Walker *walker, const Corner *corner, Vec next, uint8_t crowd_width, uint8_t *lane) {
    float width = min_float(corner->room, 2 * walker->radius * (float)crowd_width);
    /* Lanes keep their order from left to right, whichever way a corner turns. */
    bool turns_left = vec_cross(corner->outward, vec_subtract(next, corner->position)) > 0;
    if (*lane == 0) {
        float natural = natural_lane(corner, walker->position, width);
        *lane = (uint8_t)(1 + LAST_LANE * (turns_left ? natural : 1 - natural));
    }
    float from_left = (float)(*lane - 1) / LAST_LANE, offset = width * (turns_left ? from_left : 1 - from_left);
    for (int tries = 0; tries < LANE_TRIES && offset > walker->radius; tries++) {
        Vec place = vec_along(corner->position, corner->outward, offset);
        if (walker_sees(walker, place) && shapes_let_walk(walker->terrain, place, next, walker->radius)) return place;
        offset *= 0.6f;
    }
    return corner->position;
}

/* A walker has passed when it is near or beyond the line that runs outward from the corner, which every lane
 * crosses. */
bool lane_has_passed(const Walker *walker, const Corner *corner, Vec next) {
    float own_side = vec_cross(corner->outward, vec_subtract(walker->position, corner->position));
    float next_side = vec_cross(corner->outward, vec_subtract(next, corner->position));
    return own_side * next_side > 0 || fabsf(own_side) < 2 * walker->radius;
}
