/* Whether an agent can strike its target from where it stands, and whether it may go after one that it cannot. */
#pragma once

#include "world/agent.h"

/* Returns the square of the distance between centres at which the agent can strike the one in `row`. The extra
 * millimetre lets two circles that rest against each other count as touching. */
static inline float reach_squared(const Agent *agent, int32_t row, float tolerance) {
    return square(agent->archetype->range + tolerance + agent->archetype->radius +
                  archetype_of(agent->world, row)->radius + 0.001f);
}

static inline bool is_within_reach(const Agent *agent, int32_t row, float tolerance) {
    return distance_squared(position_of(agent->agents, row), agent_position(agent)) <=
           reach_squared(agent, row, tolerance);
}

static inline bool has_target_in_reach(const Agent *agent) {
    return is_present(agent->agents, agent_target(agent)) && is_within_reach(agent, agent_target(agent), 0);
}

/* Returns whether the agent would walk after a target that is out of reach. */
static inline bool can_chase(const Agent *agent) {
    uint8_t order = agent->ai->order;
    return agent->archetype->speed > 0 && order != MUSTER_ORDER_HOLD &&
           (agent->archetype->config->chase.enable || order == MUSTER_ORDER_ATTACK);
}
