/* A crowd in which all take the shortest way would pass each corner in single file. So a walker that has been in a jam
 * keeps a lane of its own: it rounds corners some way off, and does not cut them. `next` is where it goes afterwards.
 */
#pragma once

#include "terrain/route.h"

/* Where it rounds the corner, if its crowd is `berth` walkers wide. A `lane` of 0 is chosen now, from where it stands.
 */
Vec lane_place(const Walker *walker, const Corner *corner, Vec next, uint8_t berth, uint8_t *lane);
bool lane_has_passed(const Walker *walker, const Corner *corner, Vec next);
