#include "behaviour/course.h"

#include "behaviour/animation.h"
#include "behaviour/attack.h"
#include "behaviour/errand.h"
#include "behaviour/navigation.h"
#include "behaviour/reach.h"
#include "behaviour/steering.h"
#include "behaviour/trace.h"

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
