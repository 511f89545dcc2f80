/* Fitting a walker's place in a formation to the terrain around the formation's centre. */
#pragma once

#include "navmesh/mesh.h"

/* Walls count up to this many metres from the centre, which bounds the work for an army that covers a whole city. */
#define FARTHEST_WALL_METRES 64.0f

/* Returns the place itself, unless it is cut off from the centre, or the way between them is far longer than the line.
 * It is then drawn in along that line until it is on the centre's side of the wall. */
Vec place_on_same_side(MeshQuery *query, Vec centre, Vec place);
