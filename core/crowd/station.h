/* Making way and going back. An agent that stands idle is pushed aside by friends who pass. It notes where it stood,
 * and goes back there once they have gone. */
#pragma once

#include "world/agent.h"

void note_shoves(const Agent *agent);

/* Starts or ends making way, as the walk kernel's reports call for. */
static inline void update_making_way(const Agent *agent) {
    if (*agent_steer_flags(agent) & (STEER_SHOVED | STEER_MAKES_WAY)) note_shoves(agent);
}

static inline bool is_making_way(const Agent *agent) {
    return *agent_steer_flags(agent) & STEER_MAKES_WAY;
}

/* Makes the agent's present place its station, unless it has one. */
void take_station(const Agent *agent);

/* An agent on HOLD that is about to be thrown or put to flight notes its place, so that it can go back. */
void take_station_if_holding(const Agent *agent);

/* Returns whether the agent has a station, and is far enough from it to go back. */
bool is_off_station(const Agent *agent);

/* Returns how far an agent may be pushed before it heads back. Each return lengthens that, so that agents cannot push
 * each other off their places for ever. */
static inline float tolerance_of_pushes(const Agent *agent) {
    return (0.5f + square((float)agent_nav(agent)->returns)) * agent->archetype->radius;
}
