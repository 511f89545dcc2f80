/* A walker is a circle at a position that looks at the true terrain around it. The mesh gives it a path for a point,
 * and these functions fit that to its body. */
#pragma once

#include "terrain/terrain.h"

typedef struct {
    const Terrain *terrain;
    Mover mover;
    Vec position;
    /* The walker passes a circle on its left, or on its right, this many metres farther off than it must. */
    float left_berth, right_berth;
} MeshWalker;

/* Returns whether the walker could go straight to the point without touching a wall. */
static inline bool walker_can_go_straight(const MeshWalker *walker, Vec point) {
    return terrain_lets_walk(walker->terrain, &walker->mover, walker->position, point,
                             walker->mover.radius * FIT_FRACTION);
}

/* Returns whether no other way to the point could be much quicker than the straight one. */
bool walker_has_best_way(const MeshWalker *walker, Vec point);
/* Returns whether the walker can go straight to `next`, and does so no later than by way of `waypoint`. */
bool walker_can_skip(const MeshWalker *walker, Vec waypoint, Vec next);
/* Returns whether a wall is squarely in the way to the point, and not just grazed. */
bool walker_is_walled_off(const MeshWalker *walker, Vec point);

/* Sets `*heading_for` to the waypoint, or to a point beside the first corner or circle that the body would graze on the
 * way there. Returns false if a wall is squarely in the way, so that the walker has been pushed off its route. */
bool walker_steer_clear(const MeshWalker *walker, Vec waypoint, Vec *heading_for);

/* If every agent of a crowd took the shortest path, they would pass each corner in single file. So a walker that has
 * been in a jam keeps to a lane of its own: it rounds corners some way off, and does not cut them. */
typedef struct {
    Vec corner, next; /* Two waypoints in a row. */
    Vec outward;      /* The unit vector that points away from the wall at the first. */
} Turn;

/* Returns false if the waypoint is not beside a wall, and so has no lanes. */
bool turn_at(const MeshWalker *walker, Vec waypoint, Vec next, Turn *turn);
/* Returns the point at which the walker takes the turn, in a crowd that is `crowd_width` walkers wide. If `*lane` is 0,
 * a lane is first chosen from where the walker stands. */
Vec turn_lane_place(const MeshWalker *walker, const Turn *turn, uint8_t crowd_width, uint8_t *lane);
bool turn_is_passed(const MeshWalker *walker, const Turn *turn);
/* Sets the walker's berths, so that it keeps its lane round circles too. */
void walker_take_lane(MeshWalker *walker, uint8_t crowd_width, uint8_t lane);
