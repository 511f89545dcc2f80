/* Pathfinding around terrain, as the rest of the core sees it. A world's rules choose the pathfinder. */
#pragma once

#include "world/agent.h"

struct Pathfinder {
    /* Builds the trees of the scenario's shapes. */
    bool (*load_shapes)(MusterWorld *world, MusterError *error);
    bool (*navigate)(const Agent *agent, bool may_build);
    /* Finds the free place nearest to a point from which the mover cannot be pushed out. */
    bool (*find_place)(MusterWorld *world, const Mover *mover, Vec near, Vec *place);
    /* Returns whether the agent could walk to a place from which it can strike the one in `row`, and be within `limit`
     * metres of it at each of its first bends. No worker may be running. It is NULL in a pathfinder that never finds a
     * chase to be in vain. */
    bool (*can_get_at)(const Agent *agent, int32_t row, float limit);
};

/* Returns whether anything could be in a walker's way. A world in which nothing can pays nothing for routes. */
static inline bool needs_routes(const MusterWorld *world) {
    return !terrain_is_empty(&world->terrain) || world->scalars.has_had_walls;
}

/* Returns what an archetype's body cannot enter. Pits are not among that, since it can be pushed into them. */
static inline Mover body_of(const CompiledArchetype *archetype) {
    return (Mover){.radius = archetype->radius, .max_slope = archetype->max_slope, .flies = archetype->flies};
}

/* Returns what it keeps clear of by choice. */
static inline Mover wary_body_of(const CompiledArchetype *archetype) {
    return (Mover){archetype->radius, archetype->max_slope, .avoids_pits = true, .flies = archetype->flies};
}

/* Plans or advances the route of an agent that walks to a goal or chases a target. If terrain is in the way, it writes
 * the next waypoint to the agent's seek point. A goal that cannot be reached is moved to the nearest place that can.
 *
 * Workers call it in parallel without `may_build`, and it then returns false and changes nothing if it needs data that
 * is not cached. The caller repeats it on one thread with `may_build`. */
static inline bool navigate(const Agent *agent, bool may_build) {
    return agent->world->rules->pathfinder->navigate(agent, may_build);
}

/* Moves a point to the nearest place at which the mover has room. Returns false if there is none. No worker may be
 * running. */
bool move_to_free_place(MusterWorld *world, const Mover *mover, Vec *point);
/* Does that for an agent, and stands it on the ground there. */
void move_agent_to_free_place(const Agent *agent);

/* Drops the agent's route. If the agent is walking or chasing, it plans a new one in `planning_tick`. */
void forget_route(const Agent *agent, int32_t planning_tick);
/* Has the agent look for a new way, because the terrain that it knows has changed. */
void reconsider_route(const Agent *agent);

/* Tells pathfinding that other agents are holding this one up, so that it takes corners more widely. */
void report_jam(const Agent *agent);

/* Forgets the jams of earlier walks, when the agent starts a new one. */
static inline void forget_jams(const Agent *agent) {
    agent_nav(agent)->crowd_width = agent_nav(agent)->lane = 0;
}

/* Returns whether the agent is heading for a waypoint, and not straight for its goal or target. */
static inline bool has_waypoint(const Agent *agent) {
    return agent_nav(agent)->route[0] || agent_nav(agent)->waypoint_count;
}

static inline bool has_route_flag(const Agent *agent, RouteFlag flag) {
    return needs_routes(agent->world) && agent_nav(agent)->route_flags & flag;
}

/* Under fog the dead count too, or what a visible walker does would reveal hidden deaths. */
static inline int64_t team_size(const Agent *agent) {
    const Team *team = &agent->world->teams[agent_team(agent)];
    return team->alive + (agent->world->scenario.fog ? team->dead : 0);
}

/* Returns the factor by which the ground under the agent changes its speed. */
static inline float ground_speed(const Agent *agent) {
    const Map *map = &agent->world->terrain.map;
    return map->is_uneven && !agent->archetype->flies ? map_speed_at(map, agent_position(agent)) : 1;
}
