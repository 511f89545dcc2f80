/* Planning a path over the mesh, as the points at which it bends. */
#pragma once

#include "navmesh/places.h"

enum { MOST_BENDS = 8 };

typedef struct {
    Vec bends[MOST_BENDS]; /* The first bends. Each is off its corner far enough for the mover, where there is room. */
    int32_t count;
    bool is_whole; /* The last bend is the goal. Otherwise the walker must plan again on its way. */
} Path;

/* Plans the start of a path between two places that have room for the mover, and returns false if there is none.
 *
 * Walkers whose goals are near each other, compared with how far off they are, share a search. So the path may lead to
 * a point that is up to an eighth of `remoteness` from the goal. A walker passes the least distance to its goal that it
 * has had so far, so that its aim only ever gets finer. */
bool plan_path(MeshQuery *query, Vec from, Vec to, float remoteness, Path *path);
