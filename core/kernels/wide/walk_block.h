/* What the walk kernel shares with each crowd model's answer to a contact. */
#pragma once

#include "kernels/wide/lanes.h"

/* This holds one vector of agents, from the row `first` on, while they are moved. */
typedef struct {
    int32_t first;
    Ints tags, steer_flags, contacts;
    Floats radius, desired_speed;
    Vecs position, velocity, seek_point, heading; /* `heading` is the unit vector towards the seek point. */
    Floats distance_left;                         /* The seek point is this many metres away. */
} WalkBlock;
