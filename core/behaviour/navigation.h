/* Pathfinding around terrain, as the rest of behaviour sees it. Only this header and navigation.c know how a route is
 * found and stored. */
#pragma once

#include "behaviour/agent.h"

/* Plans or advances the route of an agent that walks to a goal or chases a target. If terrain is in the way, it writes
 * the next waypoint to the agent's seek point. A goal that cannot be reached is moved to the nearest place that can.
 *
 * Workers call it in parallel without `may_build`, and it then returns false and changes nothing if it needs data that
 * is not cached. The caller repeats it on one thread with `may_build`. */
bool navigate(const Agent *agent, bool may_build);

/* Drops the agent's route. If the agent is walking or chasing, it plans a new one in `planning_tick`. */
void forget_route(const Agent *agent, int32_t planning_tick);

/* Tells pathfinding that other agents are holding this one up, so that it takes corners more widely. */
void report_jam(const Agent *agent);

/* Forgets the jams of earlier walks, when the agent starts a new one. */
static inline void forget_jams(const Agent *agent) {
    agent_nav(agent)->crowd_width = agent_nav(agent)->lane = 0;
}

/* Returns whether the agent is heading for a waypoint, and not straight for its goal or target. */
static inline bool has_waypoint(const Agent *agent) {
    return agent_nav(agent)->route[0];
}
