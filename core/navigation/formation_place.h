/* Fitting a walker's place in a formation to the terrain around the formation's centre. */
#pragma once

#include "navmesh/mesh.h"

/* Returns the place itself, unless it is cut off from the centre, or the way between them is far longer than the line.
 * It is then drawn in along that line until it is on the centre's side of the wall. */
Vec place_on_same_side(MeshQuery *query, Vec centre, Vec place);
