/* Choosing a move mode. A target in reach or a swing keeps the agent standing, a chase comes next, and the idle task
 * decides otherwise. */
#include "behaviour/move_mode.h"

#include "behaviour/ability.h"
#include "behaviour/animation.h"
#include "behaviour/attack.h"
#include "behaviour/idle_task.h"
#include "behaviour/scan.h"
#include "behaviour/seek.h"
#include "behaviour/steering.h"
#include "behaviour/trace.h"
#include "behaviour/walk.h"
#include "crowd/station.h"
#include "crowd/yielding.h"
#include "navigation/navigation.h"
#include "world/reach.h"

static MoveMode chase(const Agent *agent) {
    AiState *ai = agent->ai;
    if (ai->chase == CHASE_NONE) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_ENTER, ai->target_id);
    if (ai->chase != CHASE_CHASING) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_CHASING, ai->target_id);
    ai->chase = CHASE_CHASING;
    if (is_on_leash(agent)) {
        take_station(agent);
    } else {
        ai->has_station = false;
    }
    return MOVE_MODE_CHASE;
}

static MoveMode stand_or_flee(const Agent *agent, const HeldStatus *disabling) {
    if (config_of_status(agent->world, disabling)->stun || agent->archetype->speed == 0) return MOVE_MODE_STAND;
    take_station_if_holding(agent);
    return MOVE_MODE_FLEE;
}

static MoveMode wanted_move_mode(const Agent *agent, bool is_in_reach) {
    AiState *ai = agent->ai;
    bool has_target = is_present(agent->agents, agent_target(agent));
    MoveMode standing = has_target || is_in_reach ? MOVE_MODE_FACE : MOVE_MODE_STAND;
    if (is_in_reach && ai->chase == CHASE_CHASING) {
        ai->chase = CHASE_REACHED;
        raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_REACHED, ai->target_id);
    }
    const HeldStatus *disabling = disabling_status(agent->world, agent->row);
    if (disabling) return stand_or_flee(agent, disabling);
    if (may_cast(agent) && stands_to_cast(agent)) return MOVE_MODE_STAND;
    bool is_held =
        agent->archetype->attacks_while_moving ? is_in_reach && !is_marching(agent) : is_in_reach || is_swinging(ai);
    if (is_held || ai->is_asleep || ai->montage_end_tick > agent->tick) return standing;
    if (has_target && can_chase(agent)) return chase(agent);
    MoveMode move_mode = idle_task_move_mode(agent);
    return move_mode == MOVE_MODE_STAND ? standing : move_mode;
}

/* Tells the wake kernel to have the agent think when its target comes into reach, leaves it or is lost. Returns whether
 * the agent must poll, because it waits for a clear line, which the kernel knows nothing of. */
static bool watch_target(const Agent *agent, bool is_in_reach) {
    const Agents *agents = agent->agents;
    int32_t row = agent->row, target = agent_target(agent);
    float reach = reach_squared(agent, target, 0), losing = losing_distance_squared(agent);
    bool wakes_on_reach =
        !is_swinging(agent->ai) || agent->ai->swing == MUSTER_SWING_AIMING || agent->archetype->attacks_while_moving;
    bool lacks_line = !is_in_reach && may_lack_line(agent) && is_within_range(agent, target, 0);
    agents->target_near[row] = wakes_on_reach && !is_in_reach && !lacks_line ? reach : -1;
    agents->target_far[row] = wakes_on_reach && is_in_reach ? min_float(reach, losing) : losing;
    return lacks_line;
}

static int32_t crowd_due(const Agent *agent) {
    uint8_t move_mode = agent->ai->move_mode;
    if (move_mode == MOVE_MODE_CHASE || move_mode == MOVE_MODE_WAIT)
        return crowd_makes_way(agent) ? progress_due(agent) : NEVER_TICK;
    return is_making_way(agent) ? agent_station(agent)->calm_tick : NEVER_TICK;
}

static void set_wake_conditions(const Agent *agent, bool is_in_reach) {
    const AiState *ai = agent->ai;
    bool polls = agent_target(agent) != NO_ROW && watch_target(agent, is_in_reach);
    polls |= (attacks_ground(agent) && !is_in_reach) || is_turning_to_order(agent) ||
             (ai->move_mode == MOVE_MODE_CHASE && (ai->has_station || is_flanking(agent)));
    int32_t due = min_int(min_int(trace_due(agent, is_in_reach), attack_due(agent, is_in_reach)), crowd_due(agent));
    if (polls) due = min_int(due, next_poll_tick(agent));
    if (ai->idle_task != IDLE_TASK_NONE) due = min_int(due, idle_task_due(agent));
    if (may_cast(agent)) due = min_int(due, abilities_due(agent));
    if (agent->archetype->seeks) due = min_int(due, seeking_due(agent));
    if (ai->order == MUSTER_ORDER_PLAY_ANIMATION) due = min_int(due, ai->montage_end_tick);
    agent->agents->think_due[agent->row] = due;
}

void choose_move_mode(const Agent *agent, int32_t moving_tick) {
    bool is_in_reach = has_target_in_reach(agent);
    MoveMode move_mode = wanted_move_mode(agent, is_in_reach);
    if (crowd_makes_way(agent)) move_mode = wait_if_held_up(agent, move_mode);
    if (move_mode != agent->ai->move_mode) {
        agent->ai->move_mode = (uint8_t)move_mode;
        forget_route(agent, moving_tick);
    }
    steer(agent);
    set_wake_conditions(agent, is_in_reach);
    request_animation(agent);
}

bool go_on_swinging(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (ai->swing != MUSTER_SWING_FOLLOWING_THROUGH || ai->move_mode != MOVE_MODE_FACE || ai->chase == CHASE_CHASING ||
        ai->idle_task != IDLE_TASK_NONE || ai->order == MUSTER_ORDER_PLAY_ANIMATION ||
        !agent->archetype->swings_plainly)
        return false;
    steer(agent);
    agent->agents->think_due[agent->row] = min_int(attack_due(agent, false), crowd_due(agent));
    request_animation(agent);
    return true;
}
