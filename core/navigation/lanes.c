/* Choosing a walker's lane, and finding the point at which that lane takes a turn. */
#include "navigation/walker.h"

enum { LANE_TRIES = 6, LAST_LANE = UINT8_MAX - 1 };

bool turn_at(const MeshWalker *walker, Vec waypoint, Vec next, Turn *turn) {
    NearestEdge edge = terrain_nearest(walker->terrain, &walker->mover, waypoint);
    *turn = (Turn){waypoint, next, edge.outward};
    return edge.distance < 1.5f * walker->mover.radius;
}

/* Returns how far out from the turn a crowd can spread, up to `wanted` metres. The opposite wall leaves it half. */
static float room_at(const MeshWalker *walker, const Turn *turn, float wanted) {
    float room = wanted;
    for (int tries = 0; tries < 2 * LANE_TRIES && room > walker->mover.radius; tries++) {
        Vec place = vec_along(turn->corner, turn->outward, room);
        if (vec_equal(place, terrain_keep_on_field(walker->terrain, place, walker->mover.radius)) &&
            terrain_lets_walk(walker->terrain, &walker->mover, turn->corner, place, walker->mover.radius))
            return room;
        room *= 0.75f;
    }
    return 0;
}

/* Returns how far out a jammed walker should take the turn, from 0 (closely) to 1 (`width` metres off). Walkers along
 * the wall stay by it, and those near the corner keep their distance from it, so that no two lanes cross. */
static float natural_share(const MeshWalker *walker, const Turn *turn, float width) {
    const float along_wall = -0.7071f;
    Vec offset = vec_subtract(walker->position, turn->corner);
    float openness = (vec_dot(vec_unit(offset, turn->outward), turn->outward) - along_wall) / (1 - along_wall);
    return sqrtf(clamp_float(openness, 0, 1)) * min_float(vec_length(offset) / (width + 1e-6f), 1);
}

Vec turn_lane_place(const MeshWalker *walker, const Turn *turn, uint8_t crowd_width, uint8_t *lane) {
    float radius = walker->mover.radius, width = room_at(walker, turn, 2 * radius * (float)crowd_width);
    /* Lanes keep their order from left to right, whichever way the turn goes. */
    bool goes_left = vec_cross(turn->outward, vec_subtract(turn->next, turn->corner)) > 0;
    if (*lane == 0) {
        float share = natural_share(walker, turn, width);
        *lane = (uint8_t)(1 + LAST_LANE * (goes_left ? share : 1 - share));
    }
    float from_left = (float)(*lane - 1) / LAST_LANE, offset = width * (goes_left ? from_left : 1 - from_left);
    for (int tries = 0; tries < LANE_TRIES && offset > radius; tries++) {
        MeshWalker there = {walker->terrain, walker->mover, .position = vec_along(turn->corner, turn->outward, offset)};
        if (!walker_is_walled_off(walker, there.position) && !walker_is_walled_off(&there, turn->next))
            return there.position;
        offset *= 0.6f;
    }
    return turn->corner;
}

/* Every lane crosses the line that runs outward from the corner. */
bool turn_is_passed(const MeshWalker *walker, const Turn *turn) {
    float own_side = vec_cross(turn->outward, vec_subtract(walker->position, turn->corner));
    return own_side * vec_cross(turn->outward, vec_subtract(turn->next, turn->corner)) > 0 ||
           fabsf(own_side) < 2 * walker->mover.radius;
}

void walker_take_lane(MeshWalker *walker, uint8_t crowd_width, uint8_t lane) {
    float width = 2 * walker->mover.radius * (float)crowd_width,
          from_left = lane ? (float)(lane - 1) / LAST_LANE : 0.5f;
    walker->left_berth = width * from_left;
    walker->right_berth = width * (1 - from_left);
}
