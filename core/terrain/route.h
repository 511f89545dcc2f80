/* Planning one walker's way over a roadmap. */
#pragma once

#include "terrain/roadmap.h"

typedef struct {
    const Terrain *terrain;
    const Roadmap *roadmap;
    Vec position;
    float radius;
} Walker;

static inline bool walker_sees(const Walker *walker, Vec point) {
    return terrain_lets_walk(walker->terrain, walker->position, point, walker->radius * SNUG);
}

/* A point in sight of the destination that many destinations share, so that they share its flow field. */
Vec route_anchor(const Walker *walker, Vec destination);

/* The destination if the walker can get there, and otherwise the nearest point to it that it can get to. */
Vec route_nearest_reachable(const Walker *walker, Vec destination);

/* A point near it that the walker can get to: much quicker to find, but not always the nearest. */
Vec route_approach(const Walker *walker, Vec destination);

/* The corner to head for first, AT_ANCHOR if that is in sight, or -1 if there is no way. */
int32_t route_first_corner(const Walker *walker, const Flow *flows, Vec anchor);
