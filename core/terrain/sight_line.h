/* What stops sight and shots. Obstacles stop both at any height, cells do as their legend says, and hills stop what is
 * below their ground. Pits and buildings stop neither. */
#pragma once

#include "terrain/terrain.h"

/* A point in the air is a place on the field and a height. The height matters only on a map that has heights. */
typedef struct {
    Vec place;
    float z;
} AirPoint;

/* Eyes, and the shots that fly straight, are this many metres above the ground. */
#define EYE_HEIGHT 1.5f

static inline AirPoint eye_at(const Terrain *terrain, Vec place) {
    return (AirPoint){place, terrain->map.heights ? map_height_at(&terrain->map, place) + EYE_HEIGHT : 0};
}

/* Returns whether one point can be seen from the other. A cell that hides, such as a wood, hides only what is behind
 * it, so the cells that hold the two points do not count. */
bool terrain_sees(const Terrain *terrain, AirPoint from, AirPoint to);

/* Returns the fraction of the line at which terrain stops a shot, or FAR if it does not. */
float terrain_first_shot_contact(const Terrain *terrain, AirPoint from, AirPoint to);
