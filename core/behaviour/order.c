#include "behaviour/order.h"

#include "behaviour/animation.h"
#include "behaviour/attack.h"
#include "behaviour/errand.h"
#include "behaviour/reach.h"
#include "behaviour/sleep.h"
#include "behaviour/trace.h"

static void look_away(const Agent *agent) {
    drop_target(agent);
    agent->mind->is_looking = false;
}

static void start_montage(const Agent *agent) {
    MusterClip clip = montage_clip(agent, agent_travel(agent)->subject);
    agent->mind->montage_end_tick = agent->tick + max_int(1, world_ticks(agent->world, clip.length));
    agent->all->animation_due[agent->row] = agent->tick;
}

/* A chase ends with the order that began it, and the new order may begin another. */
static void leave_chase(const Agent *agent) {
    if (agent->mind->chase == CHASE_NONE || can_chase(agent)) return;
    raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_EXIT, agent->mind->target_id);
    agent->mind->chase = CHASE_NONE;
}

void begin_order(const Agent *agent) {
    Mind *mind = agent->mind;
    mind->has_new_order = false;
    mind->montage_end_tick = 0;
    mind->course = COURSE_STAND;
    stop_aiming(agent, MUSTER_ATTACK_INVALID_TARGET);
    leave_errand(agent);
    if (mind->order != MUSTER_ORDER_SLEEP) wake_up(agent);
    switch (mind->order) {
    case MUSTER_ORDER_MOVE_TO: look_away(agent); break;
    case MUSTER_ORDER_ATTACK: take_ordered_target(agent); break;
    case MUSTER_ORDER_STOP: drop_target(agent); break;
    case MUSTER_ORDER_HOLD: agent->all->vx[agent->row] = agent->all->vy[agent->row] = 0; break;
    case MUSTER_ORDER_PATROL: agent->all->patrol_origins[agent->row] = agent_travel(agent)->ordered_goal; break;
    case MUSTER_ORDER_SLEEP:
        look_away(agent);
        fall_asleep(agent);
        break;
    case MUSTER_ORDER_WAKE: mind->order = NO_ORDER; break;
    case MUSTER_ORDER_PLAY_ANIMATION: start_montage(agent); break;
    default: break;
    }
    leave_chase(agent);
    if (!mind->is_looking) mind->scan_tick = min_int(mind->scan_tick, agent->tick);
}
