#include "behaviour/steering.h"

#include "behaviour/errand.h"
#include "behaviour/navigation.h"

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
    } else if (!terrain_is_empty(&agent->world->terrain) && has_waypoint(agent)) {
        aim_at(agent, aim_of(agent->all, agent->row), STANCE_TURNS, 0, FAR);
    } else if (course == COURSE_CHASE) {
        aim_at(agent, position_of(agent->all, agent_target(agent)), STANCE_TURNS | STANCE_FOLLOWS,
               chase_stop_distance(agent), FAR);
    } else {
        aim_at(agent, agent_travel(agent)->goal, STANCE_TURNS | STANCE_BRAKES, arrival_radius(agent), FAR);
    }
    refresh_pace(agent);
}

bool follow_route(const Agent *agent, bool may_build) {
    Course course = agent->mind->course;
    if (course != COURSE_WALK && !(course == COURSE_CHASE && agent_has_target(agent))) {
        forget_route(agent, NEVER);
        return true;
    }
    if (!navigate(agent, may_build)) return false;
    steer(agent);
    return true;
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
