/* Finding a mover's place on the mesh, and the nearest place at which it has room. */
#pragma once

#include "navmesh/distance_field.h"

/* Returns the location of a place, or of the nearest one within `reach` that the mover may enter. Its area is NULL if
 * there is none. */
Location locate(MeshQuery *query, Vec place, float reach);

/* Finds the place nearest to `near` at which the mover has room. Returns false if there is none. */
bool find_room(MeshQuery *query, Vec near, Vec *place);

/* Finds the place nearest to `near` that the mover can walk to from `from`. If none is within about `limit`
 * metres of `near`, it returns `from`. */
Vec find_nearest_reachable(MeshQuery *query, Vec from, Vec near, float limit);

/* A walker that stands nearer to a pit or a building than it would plan to is looked for this far off. */
static inline float location_reach(const MeshQuery *query) {
    return 2 * query->mover.radius;
}
