/* The ranges that a snapshot's columns may hold. Each is wide enough for all that a world can reach, and narrow enough
 * that no sum overflows. */
#pragma once

#include "muster/scenario.h"

#define BETWEEN(least, most) .low = (least), .high = (most)
#define UP_TO(most) BETWEEN(0, most)
#define COUNTER UP_TO(INT32_MAX)
#define LONG_COUNTER UP_TO(1e18)
#define ID BETWEEN(MUSTER_NOBODY, INT32_MAX)
#define TICK UP_TO(1.5 * MUSTER_LAST_TICK)
#define POINTS UP_TO(1e15), .is_points = true
#define UNIT BETWEEN(-2, 2)
#define COORDINATE BETWEEN(-1e7, 1e7)
#define QUANTITY BETWEEN(-1e15, 1e15)
