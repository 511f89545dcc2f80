/* A chaser that friends keep from its target walks round them, if there is an open place in reach on another side. */
#pragma once

#include "world/agent.h"

static inline bool is_flanking(const Agent *agent) {
    return agent->ai->finding == FOUND_ROOM_TO_THE_LEFT || agent->ai->finding == FOUND_ROOM_TO_THE_RIGHT;
}

/* Returns the way round to the nearest open place, or FOUND_NO_ROOM. For one who is on that way already, it is
 * FOUND_NOTHING once the place lies straight ahead. */
Finding look_for_flank(const Agent *agent);
/* Returns the direction in which an agent that is flanking walks. */
Vec flank_direction(const Agent *agent);
