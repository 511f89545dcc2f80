/* If every agent of a crowd took the shortest path, they would pass each corner in single file. So a walker that has
 * been in a jam keeps to a lane of its own: it rounds corners some way off, and does not cut them. In both functions,
 * `next` is the waypoint after the corner. */
#pragma once

#include "corner_graph/route.h"

/* Returns the point at which the walker rounds the corner, in a crowd that is `crowd_width` walkers wide. If `*lane` is
 * 0, a lane is first chosen from where the walker stands. */
Vec lane_place(const Walker *walker, const Corner *corner, Vec next, uint8_t crowd_width, uint8_t *lane);
bool lane_has_passed(const Walker *walker, const Corner *corner, Vec next);
