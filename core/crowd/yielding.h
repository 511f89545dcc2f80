/* In a crowd that yields, a walker that is held up never gives up. It squeezes past friends who cross its way, waits
 * behind those who fight, and stops only among those who have its goal. */
#pragma once

#include "crowd/flank.h"
#include "crowd/progress.h"
#include "navigation/navigation.h"

/* Checks the progress of an agent that chases or waits. Most chasers meet nobody, and are passed over. */
void check_queue(const Agent *agent);

/* Returns MOVE_MODE_WAIT for an agent that would go on walking or chasing but has found no room, and else the move
 * mode. */
static inline MoveMode wait_if_held_up(const Agent *agent, MoveMode move_mode) {
    AiState *ai = agent->ai;
    if (ai->finding == FOUND_NOTHING) return move_mode;
    bool goes_on = (ai->move_mode == move_mode || ai->move_mode == MOVE_MODE_WAIT) &&
                   (move_mode == MOVE_MODE_WALK || move_mode == MOVE_MODE_CHASE);
    if (goes_on && ai->finding == FOUND_NO_ROOM) return MOVE_MODE_WAIT;
    if (!goes_on || move_mode != MOVE_MODE_CHASE || !is_flanking(agent)) ai->finding = FOUND_NOTHING;
    return move_mode;
}

/* A crowd of n agents fills a disc of about this many radii times the root of n, when it is packed and when it is
 * loose. */
#define TIGHT_CROWD 1.1f
#define LOOSE_CROWD 2.0f

/* Returns whether the agent is within the disc that its team could fill around its goal. */
static inline bool is_within_crowd(const Agent *agent, float looseness) {
    float away = distance(agent_position(agent), agent_nav(agent)->goal) - agent->archetype->acceptance_radius;
    return team_size(agent) > 1 && away < agent->archetype->radius * (2 + looseness * sqrtf((float)team_size(agent)));
}

/* Does a look that a check has deferred. It reads other agents' decisions, so no agent may be thinking. It changes only
 * the agent's finding, and has it think again if that is news. */
void look_at_neighbours(const Agent *agent);
