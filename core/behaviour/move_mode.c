/* Choosing a move mode. A target in reach or a swing keeps the agent standing, a chase comes next, and the idle task
 * decides otherwise. */
#include "behaviour/move_mode.h"

#include "behaviour/animation.h"
#include "behaviour/attack.h"
#include "behaviour/idle_task.h"
#include "navigation/navigation.h"
#include "behaviour/reach.h"
#include "behaviour/steering.h"
#include "behaviour/trace.h"

static MoveMode chase(const Agent *agent) {
    AiState *ai = agent->ai;
    if (ai->chase == CHASE_NONE) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_ENTER, ai->target_id);
    if (ai->chase != CHASE_CHASING) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_CHASING, ai->target_id);
    ai->chase = CHASE_CHASING;
    return MOVE_MODE_CHASE;
}

static MoveMode wanted_move_mode(const Agent *agent, bool is_in_reach) {
    AiState *ai = agent->ai;
    bool has_target = is_present(agent->agents, agent_target(agent));
    MoveMode standing = has_target ? MOVE_MODE_FACE : MOVE_MODE_STAND;
    if (is_in_reach && ai->chase == CHASE_CHASING) {
        ai->chase = CHASE_REACHED;
        raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_REACHED, ai->target_id);
    }
    if (is_in_reach || is_swinging(ai) || ai->is_asleep || ai->montage_end_tick > agent->tick) return standing;
    if (has_target && can_chase(agent)) return chase(agent);
    MoveMode move_mode = idle_task_move_mode(agent);
    return move_mode == MOVE_MODE_STAND ? standing : move_mode;
}

/* Tells the wake kernel when the agent must next think: when its target comes into reach, leaves it or is lost, or when
 * the earliest of its timers is due. */
static void set_wake_conditions(const Agent *agent, bool is_in_reach) {
    const Agents *agents = agent->agents;
    int32_t row = agent->row, target = agent_target(agent);
    if (target != NO_ROW) {
        float reach = reach_squared(agent, target, 0), losing = losing_distance_squared(agent);
        bool wakes_on_reach = !is_swinging(agent->ai) || agent->ai->swing == MUSTER_SWING_AIMING;
        agents->target_near[row] = wakes_on_reach && !is_in_reach ? reach : -1;
        agents->target_far[row] = wakes_on_reach && is_in_reach ? min_float(reach, losing) : losing;
    }
    int32_t due = min_int(trace_due(agent, is_in_reach), attack_due(agent, is_in_reach));
    if (agent->ai->idle_task != IDLE_TASK_NONE) due = min_int(due, idle_task_due(agent));
    if (agent->ai->order == MUSTER_ORDER_PLAY_ANIMATION) due = min_int(due, agent->ai->montage_end_tick);
    agents->think_due[row] = due;
}

void choose_move_mode(const Agent *agent, int32_t moving_tick) {
    bool is_in_reach = has_target_in_reach(agent);
    MoveMode move_mode = wanted_move_mode(agent, is_in_reach);
    if (move_mode != agent->ai->move_mode) {
        agent->ai->move_mode = (uint8_t)move_mode;
        forget_route(agent, moving_tick);
    }
    steer(agent);
    set_wake_conditions(agent, is_in_reach);
    request_animation(agent);
}
