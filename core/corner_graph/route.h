/* Planning one walker's path over a roadmap. A walker is a circle at a position, and knows nothing of agents. */
#pragma once

#include "corner_graph/roadmap.h"

typedef struct {
    const Terrain *terrain;
    const Roadmap *roadmap;
    Vec position;
    float radius;
} Walker;

/* Returns whether the walker could go straight to the point without touching an obstacle or a pit. */
static inline bool walker_sees(const Walker *walker, Vec point) {
    return shapes_let_walk(walker->terrain, walker->position, point, walker->radius * FIT_FRACTION);
}

/* Returns an anchor for the destination: a point in sight of it that nearby destinations share, so that they also share
 * a flow field. */
Vec route_anchor(const Walker *walker, Vec destination);

/* Returns the destination if the walker can get there, and otherwise the nearest point to it that the walker can
 * reach. */
Vec route_nearest_reachable(const Walker *walker, Vec destination);

/* Returns a reachable point near the destination. It is much quicker than `route_nearest_reachable`, but the point is
 * not always the nearest. */
Vec route_approach(const Walker *walker, Vec destination);

/* Returns the corner to head for first, AT_ANCHOR if the anchor is in sight, or -1 if there is no path. */
int32_t route_first_corner(const Walker *walker, const FlowStep *flows, Vec anchor);
