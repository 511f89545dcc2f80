/* Writing the seek point, the steering flags and the desired speed of each move mode. */
#include "behaviour/steering.h"

#include "behaviour/idle_task.h"
#include "navigation/navigation.h"

void update_desired_speed(const Agent *agent) {
    const AiState *ai = agent->ai;
    const MusterArchetype *config = agent->archetype->config;
    float factor = 0;
    if (ai->move_mode == MOVE_MODE_CHASE) {
        factor = (float)config->chase.speed_multiplier;
    } else if (ai->move_mode == MOVE_MODE_WALK) {
        factor = ai->idle_task == IDLE_TASK_PATROLLING ? (float)config->patrol.speed_multiplier : 1;
    }
    agent->agents->desired_speed[agent->row] = ai->is_thrown ? 0 : agent->archetype->speed * factor * (1 - ai->slow);
}

/* Sets the seek point, its band of distances and the flags. The bumps that the kernel has reported are kept. */
static void seek(const Agent *agent, Vec seek_point, int32_t steer_flags, float near, float far) {
    const Agents *agents = agent->agents;
    int32_t row = agent->row;
    agents->seek_x[row] = seek_point.x;
    agents->seek_y[row] = seek_point.y;
    agents->seek_near[row] = near;
    agents->seek_far[row] = far;
    agents->steer_flags[row] = (agents->steer_flags[row] & STEER_BUMPS) | steer_flags;
}

/* A chaser stops where the circles touch, or nearer if its target could step out of reach in one tick. */
static float chase_stop_distance(const Agent *agent) {
    const CompiledArchetype *target = archetype_of(agent->world, agent_target(agent));
    float escape = max_float(target->speed * agent->world->tick_seconds - agent->archetype->range, 0);
    return max_float(agent->archetype->radius + target->radius - escape, 0);
}

void steer(const Agent *agent) {
    MoveMode move_mode = agent->ai->move_mode;
    if (move_mode == MOVE_MODE_STAND) {
        seek(agent, agent_position(agent), is_swinging(agent->ai) ? 0 : STEER_SETTLED, 0, FAR);
    } else if (move_mode == MOVE_MODE_FACE) {
        seek(agent, position_of(agent->agents, agent_target(agent)), STEER_TURNS | STEER_FOLLOWS, 0, FAR);
    } else if (move_mode == MOVE_MODE_REST) {
        seek(agent, agent_nav(agent)->goal, STEER_SETTLED, 0,
             agent->ai->idle_task == IDLE_TASK_ARRIVED ? leash_length(agent) : FAR);
    } else if (needs_routes(agent->world) && has_waypoint(agent)) {
        seek(agent, seek_point_of(agent->agents, agent->row), STEER_TURNS, 0, FAR);
    } else if (move_mode == MOVE_MODE_CHASE) {
        seek(agent, position_of(agent->agents, agent_target(agent)), STEER_TURNS | STEER_FOLLOWS,
             chase_stop_distance(agent), FAR);
    } else {
        seek(agent, agent_nav(agent)->goal, STEER_TURNS | STEER_BRAKES, arrival_radius(agent), FAR);
    }
    update_desired_speed(agent);
}

void halt(const Agent *agent) {
    const Agents *agents = agent->agents;
    int32_t row = agent->row;
    agent->ai->move_mode = MOVE_MODE_STAND;
    seek(agent, agent_position(agent), 0, 0, FAR);
    agents->desired_speed[row] = agents->vx[row] = agents->vy[row] = 0;
    agents->route_due[row] = agents->think_due[row] = NEVER_TICK;
}

bool is_outside_seek_band(const Agent *agent) {
    float squared = distance_squared(seek_point_of(agent->agents, agent->row), agent_position(agent));
    return squared < square(agent->agents->seek_near[agent->row]) ||
           squared > square(agent->agents->seek_far[agent->row]);
}
