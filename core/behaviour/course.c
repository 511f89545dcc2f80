/* Choosing what an agent's legs do, and writing that into the columns that the kernels read. */
#include "behaviour/behaviour.h"

bool can_chase(const Agent *agent) {
    uint8_t order = agent->mind->order;
    return agent->kind->speed > 0 && order != MUSTER_ORDER_HOLD &&
           (agent->kind->config->chase.enable || order == MUSTER_ORDER_ATTACK);
}

static Course chase(const Agent *agent) {
    Mind *mind = agent->mind;
    if (mind->chase == CHASE_NONE) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_ENTER, mind->target_id);
    if (mind->chase != CHASE_CHASING) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_CHASING, mind->target_id);
    mind->chase = CHASE_CHASING;
    return COURSE_CHASE;
}

static Course wanted_course(const Agent *agent, bool is_in_reach) {
    Mind *mind = agent->mind;
    bool has_target = is_present(agent->all, agent_target(agent));
    Course standing = has_target ? COURSE_FACE : COURSE_STAND;
    if (is_in_reach && mind->chase == CHASE_CHASING) {
        mind->chase = CHASE_REACHED;
        raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_REACHED, mind->target_id);
    }
    if (is_in_reach || is_swinging(mind) || mind->is_asleep || mind->montage_end_tick > agent->tick) return standing;
    if (has_target && can_chase(agent)) return chase(agent);
    Course course = pursue_errand(agent);
    return course == COURSE_STAND ? standing : course;
}

void refresh_pace(const Agent *agent) {
    const Mind *mind = agent->mind;
    const MusterArchetype *config = agent->kind->config;
    float factor = 0;
    if (mind->course == COURSE_CHASE) {
        factor = (float)config->chase.speed_multiplier;
    } else if (mind->course == COURSE_WALK) {
        factor = mind->errand == ERRAND_PATROLLING ? (float)config->patrol.speed_multiplier : 1;
    }
    agent->all->pace[agent->row] = mind->is_thrown ? 0 : agent->kind->speed * factor * (1 - mind->slow);
}

static void aim_at(const Agent *agent, Vec aim, int32_t stance, float near, float far) {
    const Agents *all = agent->all;
    int32_t row = agent->row;
    all->aim_x[row] = aim.x;
    all->aim_y[row] = aim.y;
    all->aim_near[row] = near;
    all->aim_far[row] = far;
    all->stance[row] = (all->stance[row] & STANCE_BUMPS) | stance;
}

/* A chaser stops where the circles touch, or nearer if its target could step out of reach in one tick. */
static float chase_stop_distance(const Agent *agent) {
    const Kind *target = kind_of(agent->world, agent_target(agent));
    float escape = max_float(target->speed * agent->world->tick_seconds - agent->kind->range, 0);
    return max_float(agent->kind->radius + target->radius - escape, 0);
}

void steer(const Agent *agent) {
    Course course = agent->mind->course;
    if (course == COURSE_STAND) {
        aim_at(agent, agent_position(agent), is_swinging(agent->mind) ? 0 : STANCE_SETTLED, 0, FAR);
    } else if (course == COURSE_FACE) {
        aim_at(agent, position_of(agent->all, agent_target(agent)), STANCE_TURNS | STANCE_FOLLOWS, 0, FAR);
    } else if (course == COURSE_REST) {
        aim_at(agent, agent_travel(agent)->goal, STANCE_SETTLED, 0,
               agent->mind->errand == ERRAND_ARRIVED ? leash_length(agent) : FAR);
    } else if (!terrain_is_empty(&agent->world->terrain) && agent_travel(agent)->route[0]) {
        aim_at(agent, aim_of(agent->all, agent->row), STANCE_TURNS, 0, FAR);
    } else if (course == COURSE_CHASE) {
        aim_at(agent, position_of(agent->all, agent_target(agent)), STANCE_TURNS | STANCE_FOLLOWS,
               chase_stop_distance(agent), FAR);
    } else {
        aim_at(agent, agent_travel(agent)->goal, STANCE_TURNS | STANCE_BRAKES, arrival_radius(agent), FAR);
    }
    refresh_pace(agent);
}

/* Sets when the watch kernel should next wake the agent. */
static void set_alarms(const Agent *agent, bool is_in_reach) {
    const Agents *all = agent->all;
    int32_t row = agent->row, target = agent_target(agent);
    if (target != NO_ROW) {
        float reach = reach_squared(agent, target, 0), losing = losing_distance_squared(agent);
        bool minds_reach = !is_swinging(agent->mind) || agent->mind->swing == MUSTER_SWING_AIMING;
        all->target_near[row] = minds_reach && !is_in_reach ? reach : -1;
        all->target_far[row] = minds_reach && is_in_reach ? min_float(reach, losing) : losing;
    }
    int32_t due = min_int(trace_due(agent, is_in_reach), attack_due(agent, is_in_reach));
    if (agent->mind->errand != ERRAND_NONE) due = min_int(due, errand_due(agent));
    if (agent->mind->order == MUSTER_ORDER_PLAY_ANIMATION) due = min_int(due, agent->mind->montage_end_tick);
    all->think_due[row] = due;
}

void choose_course(const Agent *agent, int32_t moving_tick) {
    bool is_in_reach = has_target_in_reach(agent);
    Course course = wanted_course(agent, is_in_reach);
    if (course != agent->mind->course) {
        agent->mind->course = (uint8_t)course;
        forget_route(agent, moving_tick);
    }
    steer(agent);
    set_alarms(agent, is_in_reach);
    mind_animation(agent);
}

void halt(const Agent *agent) {
    const Agents *all = agent->all;
    int32_t row = agent->row;
    agent->mind->course = COURSE_STAND;
    aim_at(agent, agent_position(agent), 0, 0, FAR);
    all->pace[row] = all->vx[row] = all->vy[row] = 0;
    all->route_due[row] = all->think_due[row] = NEVER;
}

bool is_aim_alarming(const Agent *agent) {
    float squared = distance_squared(aim_of(agent->all, agent->row), agent_position(agent));
    return squared < square(agent->all->aim_near[agent->row]) || squared > square(agent->all->aim_far[agent->row]);
}
