/* What an agent decides. Each function changes its own agent alone, and reads of others only what no one changes in
 * the same phase. An agent is asked only when something is due, or its kernels have sounded an alarm. */
#pragma once

#include "behaviour/agent.h"

/* From AIMING to COOLING. */
static inline bool is_swinging(const Mind *mind) {
    return mind->swing != MUSTER_SWING_IDLE && mind->swing != MUSTER_SWING_COOLING;
}

/* The square of the distance between centres at which the agent can strike the one in `row`. The extra millimetre lets
 * two circles that rest against each other count as touching. */
static inline float reach_squared(const Agent *agent, int32_t row, float tolerance) {
    return square(agent->kind->range + tolerance + agent->kind->radius + kind_of(agent->world, row)->radius + 0.001f);
}

static inline bool is_within_reach(const Agent *agent, int32_t row, float tolerance) {
    return distance_squared(position_of(agent->all, row), agent_position(agent)) <=
           reach_squared(agent, row, tolerance);
}

static inline bool has_target_in_reach(const Agent *agent) {
    return is_present(agent->all, agent_target(agent)) && is_within_reach(agent, agent_target(agent), 0);
}

/* trace.c: finding and losing targets. */
void trace(const Agent *agent);
void take_ordered_target(const Agent *agent);
void drop_target(const Agent *agent);
/* Also gives up an order to attack it, and looks for another in the next tick. */
void lose_target(const Agent *agent);
/* The tick of its next scan, or NEVER. */
int32_t trace_due(const Agent *agent, bool is_in_reach);
float losing_distance_squared(const Agent *agent);

/* attack.c: the swing, from AIMING to COMPLETE. */
void attack(const Agent *agent);
void stop_aiming(const Agent *agent, int state);
int32_t attack_due(const Agent *agent, bool is_in_reach);

/* order.c: taking up a new order, and sleep. */
void begin_order(const Agent *agent);
void fall_asleep(const Agent *agent);
void wake_up(const Agent *agent);

/* errand.c: what it does with no target: going to a goal, patrol and reinforcing. */
void review_errand(const Agent *agent);
Course pursue_errand(const Agent *agent);
void leave_errand(const Agent *agent);
void leave_errand_for_target(const Agent *agent);
int32_t errand_due(const Agent *agent);
bool is_free_to_reinforce(const Agent *agent);
void begin_reinforcing(const Agent *agent, int32_t ally_row);
float arrival_radius(const Agent *agent);
/* How far from its goal an arrived agent may be pushed before it heads back. */
float leash_length(const Agent *agent);

/* progress.c: how its walk is going. */
void restart_progress_check(const Agent *agent);
int32_t progress_due(const Agent *agent);
bool finds_way_blocked(const Agent *agent);

/* course.c: telling the kernels what to do with its legs. */
bool can_chase(const Agent *agent);
void choose_course(const Agent *agent, int32_t moving_tick);
void steer(const Agent *agent);
void refresh_pace(const Agent *agent);
void halt(const Agent *agent);
bool is_aim_alarming(const Agent *agent);

/* navigate.c: its way around terrain. Only one thread at a time `may_build`; without that, false means it must. */
bool navigate(const Agent *agent, bool may_build);
void forget_route(const Agent *agent, int32_t planning_tick);

/* think.c: all of the above, in order. */
void think(const Agent *agent);

/* life.c: the stages of its life. */
void grow_older(const Agent *agent);
void die(const Agent *agent, int cause, int32_t instigator_id);
/* It can no longer act, be found or be pushed. */
void withdraw(const Agent *agent);

/* animation.c */
MusterAnimState wanted_animation(const Agent *agent);
void animate(const Agent *agent);
MusterClip montage_clip(const Agent *agent, int32_t index);

static inline void mind_animation(const Agent *agent) {
    if (wanted_animation(agent) != agent->mind->animation) agent->all->animation_due[agent->row] = agent->tick;
}
