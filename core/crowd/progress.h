/* Stuck detection. Twice a second a walking agent compares the distance that it has gained with what its speed should
 * have brought, to learn whether it is in a jam or as near to its goal as it will get. What it does about that is up to
 * the world's crowd model. */
#pragma once

#include "world/agent.h"

struct CrowdModel {
    /* Makes a walker's check if a whole period has passed. Returns true if it is as near to its goal as others let it
     * come. */
    bool (*check_progress)(const Agent *agent);
    /* Idle agents make way and go back, chasers are checked too, and rear ranks wait. */
    bool makes_way;
};

static inline bool crowd_makes_way(const Agent *agent) {
    return agent->world->rules->crowd->makes_way;
}

static inline int32_t progress_period(const Agent *agent) {
    return world_ticks(agent->world, 0.5);
}

/* Returns the tick of the agent's next check. With the default `trace.cooldown` this is also the tick of its scan, so
 * it wakes once for both. */
static inline int32_t progress_due(const Agent *agent) {
    return next_staggered_tick(agent, progress_period(agent));
}

/* Starts a new measuring period from the agent's present position. */
static inline void restart_progress_check(const Agent *agent) {
    agent_progress(agent)->checked_at = agent_position(agent);
    agent_progress(agent)->check_tick = agent->tick;
    *agent_steer_flags(agent) &= ~STEER_BUMPS;
}

static inline uint8_t count_up(uint8_t count) {
    return (uint8_t)min_int(count + 1, UINT8_MAX);
}
