/* Writing the seek point, the steering flags and the desired speed of each move mode. */
#include "behaviour/steering.h"

#include "behaviour/walk.h"
#include "crowd/flank.h"
#include "crowd/progress.h"
#include "crowd/station.h"
#include "world/modifiers.h"
#include "world/orders.h"
#include "world/reach.h"

/* An agent that goes or faces in a direction seeks a point this many metres that way. */
static const float horizon = 1e5f;

void update_desired_speed(const Agent *agent) {
    const AiState *ai = agent->ai;
    const MusterArchetype *config = agent->archetype->config;
    float factor = 1;
    if (ai->move_mode == MOVE_MODE_CHASE) {
        factor = (float)config->chase.speed_multiplier;
    } else if (ai->move_mode == MOVE_MODE_WALK) {
        factor = ai->idle_task == IDLE_TASK_PATROLLING ? (float)config->patrol.speed_multiplier : 1;
    } else if (ai->move_mode != MOVE_MODE_FLEE) {
        agent->agents->desired_speed[agent->row] = 0;
        return;
    }
    float speed = agent->archetype->speed * factor;
    if (ai->has_options && ai->move_mode == MOVE_MODE_WALK && ai->idle_task != IDLE_TASK_RETURNING &&
        ai->order != NO_ORDER && agent_options(agent)->top_speed > 0)
        speed = min_float(speed, agent_options(agent)->top_speed);
    agent->agents->desired_speed[agent->row] =
        ai->is_thrown ? 0 : min_float(speed * speed_factor_of(agent->world, agent->row), FAR);
}

/* Sets the seek point, its band of distances and the flags. The kernels' reports and the squeeze are kept. */
static void seek(const Agent *agent, Vec seek_point, int32_t steer_flags, float near, float far) {
    const Agents *agents = agent->agents;
    int32_t row = agent->row, kept = STEER_BUMPS | STEER_SQUEEZE | STEER_SHOVED | STEER_MAKES_WAY;
    agents->seek_x[row] = seek_point.x;
    agents->seek_y[row] = seek_point.y;
    agents->seek_near[row] = near;
    agents->seek_far[row] = far;
    agents->steer_flags[row] = (agents->steer_flags[row] & kept) | steer_flags;
}

/* A chaser stops where the circles touch, or nearer if its target could step out of reach in one tick. */
static float chase_stop_distance(const Agent *agent) {
    const CompiledArchetype *target = archetype_of(agent->world, agent_target(agent));
    float escape = max_float(target->speed * agent->world->tick_seconds - agent->archetype->range, 0);
    return max_float(agent->archetype->radius + target->radius - escape, 0);
}

bool is_turning_to_order(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (!ai->has_options || (ai->move_mode != MOVE_MODE_STAND && ai->move_mode != MOVE_MODE_REST) ||
        ai->order == NO_ORDER || is_swinging(ai) || agent->archetype->config->move.turn_speed == 0)
        return false;
    Vec wanted = agent_options(agent)->direction;
    return !vec_equal(wanted, (Vec){0, 0}) && vec_dot(wanted, facing_of(agent->agents, agent->row)) < 0.999999f;
}

static Vec point_in_ordered_direction(const Agent *agent) {
    return vec_along(agent_position(agent), agent_options(agent)->direction, horizon);
}

static void steer_at_rest(const Agent *agent) {
    bool has_band = crowd_makes_way(agent) ? !is_making_way(agent) : agent->ai->idle_task == IDLE_TASK_ARRIVED;
    seek(agent, agent_nav(agent)->goal, STEER_SETTLED, 0, has_band ? rest_radius(agent) : FAR);
}

static void steer_while_waiting(const Agent *agent) {
    if (agent->ai->chase == CHASE_CHASING && !has_waypoint(agent)) {
        seek(agent, aim_point(agent), STEER_TURNS | STEER_FOLLOWS, 0, FAR);
    } else {
        seek(agent, seek_point_of(agent->agents, agent->row), STEER_TURNS, 0, FAR);
    }
}

static void steer_on_the_way(const Agent *agent) {
    if (agent->ai->move_mode == MOVE_MODE_WALK && agent->ai->idle_task == IDLE_TASK_STEERING) {
        seek(agent, point_in_ordered_direction(agent), STEER_TURNS, 0, FAR);
    } else if (needs_routes(agent->world) && has_waypoint(agent)) {
        seek(agent, seek_point_of(agent->agents, agent->row), STEER_TURNS, 0, FAR);
    } else if (is_flanking(agent)) {
        seek(agent, vec_along(agent_position(agent), flank_direction(agent), horizon), STEER_TURNS, 0, FAR);
    } else if (agent->ai->move_mode == MOVE_MODE_CHASE) {
        seek(agent, position_of(agent->agents, agent_target(agent)), STEER_TURNS | STEER_FOLLOWS,
             chase_stop_distance(agent), FAR);
    } else {
        bool goes_on = has_queued_order(agent->agents, agent->row) || agent->ai->idle_task == IDLE_TASK_FOLLOWING;
        seek(agent, agent_nav(agent)->goal, goes_on ? STEER_TURNS : STEER_TURNS | STEER_BRAKES, arrival_radius(agent),
             FAR);
    }
}

/* One that fights from the outer half of its reach lets those behind push it forwards, until they are in reach too. */
static bool has_room_to_step_up(const Agent *agent) {
    float half_range = agent->archetype->range / 2;
    return half_range > agent->archetype->radius && agent_target(agent) != NO_ROW && can_chase(agent) &&
           !is_within_range(agent, agent_target(agent), -half_range);
}

static int32_t stance_of_fighter(const Agent *agent) {
    if (agent->ai->order == MUSTER_ORDER_HOLD) return STEER_ANCHORED | STEER_ENGAGED | STEER_KEEPS_PLACE;
    return has_room_to_step_up(agent) ? 0 : STEER_ANCHORED | STEER_ENGAGED;
}

/* Returns the flags that tell a crowd which makes way how to treat the agent. */
static int32_t stance_in_crowd(const Agent *agent) {
    const AiState *ai = agent->ai;
    /* One that rests among its own crowd does not step aside, or latecomers would plough through to the middle. */
    int32_t weight = ai->order == MUSTER_ORDER_HOLD       ? STEER_ANCHORED
                     : ai->idle_task == IDLE_TASK_BLOCKED ? 0
                                                          : STEER_STEPS_ASIDE;
    int32_t idle = weight | (ai->idle_task == IDLE_TASK_WAITING ? 0 : STEER_KEEPS_PLACE);
    switch (ai->move_mode) {
    case MOVE_MODE_CHASE: return STEER_QUEUES;
    case MOVE_MODE_FLEE: return 0;
    case MOVE_MODE_WALK:
        if (ai->idle_task == IDLE_TASK_RETURNING || ai->idle_task == IDLE_TASK_GOING_BACK) return STEER_STEPS_ASIDE;
        return ai->order == MUSTER_ORDER_ATTACK_MOVE || ai->idle_task == IDLE_TASK_REINFORCING ||
                       ai->idle_task == IDLE_TASK_SEEKING
                   ? STEER_QUEUES
                   : 0;
    case MOVE_MODE_WAIT: return STEER_ANCHORED | STEER_ENGAGED;
    case MOVE_MODE_FACE:
        return ai->swing != MUSTER_SWING_IDLE || can_chase(agent) ? stance_of_fighter(agent) : idle | STEER_SETTLED;
    default: return is_swinging(ai) ? stance_of_fighter(agent) : idle;
    }
}

/* Only a walker squeezes, and only one that keeps its place makes way. */
static void take_stance(const Agent *agent) {
    int32_t *flags = agent_steer_flags(agent), stance = stance_in_crowd(agent);
    if (agent->ai->move_mode != MOVE_MODE_WALK && agent->ai->move_mode != MOVE_MODE_CHASE) *flags &= ~STEER_SQUEEZE;
    if (!(stance & STEER_KEEPS_PLACE)) *flags &= ~(STEER_SHOVED | STEER_MAKES_WAY);
    *flags |= stance;
}

void steer(const Agent *agent) {
    MoveMode move_mode = agent->ai->move_mode;
    const HeldStatus *disabling = disabling_status(agent->world, agent->row);
    if (move_mode == MOVE_MODE_FLEE) {
        seek(agent, vec_along(agent_position(agent), disabling->away, horizon), STEER_TURNS, 0, FAR);
    } else if (agent->ai->is_casting && !disabling) {
        seek(agent, gauges_of(agent->world, agent->row)->cast_to, STEER_TURNS | STEER_SETTLED, 0, FAR);
    } else if (!disabling && is_turning_to_order(agent)) {
        seek(agent, point_in_ordered_direction(agent), STEER_TURNS | STEER_SETTLED, 0, FAR);
    } else if (move_mode == MOVE_MODE_STAND) {
        seek(agent, agent_position(agent), is_swinging(agent->ai) ? 0 : STEER_SETTLED, 0, FAR);
    } else if (move_mode == MOVE_MODE_FACE) {
        seek(agent, aim_point(agent), STEER_TURNS | STEER_FOLLOWS, 0, FAR);
    } else if (move_mode == MOVE_MODE_REST) {
        steer_at_rest(agent);
    } else if (move_mode == MOVE_MODE_WAIT) {
        steer_while_waiting(agent);
    } else {
        steer_on_the_way(agent);
    }
    if (crowd_makes_way(agent) && agent->archetype->speed > 0) take_stance(agent);
    update_desired_speed(agent);
}

void halt(const Agent *agent) {
    const Agents *agents = agent->agents;
    int32_t row = agent->row;
    agent->ai->move_mode = MOVE_MODE_STAND;
    *agent_steer_flags(agent) &= STEER_BUMPS;
    seek(agent, agent_position(agent), 0, 0, FAR);
    agents->desired_speed[row] = agents->vx[row] = agents->vy[row] = 0;
    agents->route_due[row] = agents->think_due[row] = NEVER_TICK;
}

bool is_outside_seek_band(const Agent *agent) {
    float squared = distance_squared(seek_point_of(agent->agents, agent->row), agent_position(agent));
    return squared < square(agent->agents->seek_near[agent->row]) ||
           squared > square(agent->agents->seek_far[agent->row]);
}
