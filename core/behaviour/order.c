/* Each type of order first ends what conflicts with it. The walking that an order asks for is then started as an idle
 * task. */
#include "behaviour/order.h"

#include "behaviour/ability.h"
#include "behaviour/animation.h"
#include "behaviour/attack.h"
#include "behaviour/idle_task.h"
#include "behaviour/sleep.h"
#include "behaviour/trace.h"
#include "world/reach.h"

static void stop_looking(const Agent *agent) {
    drop_target(agent);
    agent->ai->is_looking = false;
}

static void start_montage(const Agent *agent) {
    MusterClip clip = find_clip(agent->archetype, MUSTER_ANIM_MONTAGE, agent_nav(agent)->subject);
    agent->ai->montage_end_tick = agent->tick + max_int(1, world_ticks(agent->world, clip.length));
    agent->agents->animation_due[agent->row] = agent->tick;
}

/* A chase ends with the order that began it, and the new order may begin another. */
static void leave_chase(const Agent *agent) {
    if (agent->ai->chase == CHASE_NONE || can_chase(agent)) return;
    raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_EXIT, agent->ai->target_id);
    agent->ai->chase = CHASE_NONE;
}

static bool is_way_to_go(uint8_t order) {
    return order == MUSTER_ORDER_MOVE_TO || order == MUSTER_ORDER_FOLLOW || order == MUSTER_ORDER_STEER ||
           order == MUSTER_ORDER_CAST;
}

void begin_order(const Agent *agent) {
    AiState *ai = agent->ai;
    ai->has_new_order = false;
    ai->montage_end_tick = 0;
    ai->move_mode = MOVE_MODE_STAND;
    ai->has_station = false;
    *agent_steer_flags(agent) &= ~(STEER_SHOVED | STEER_MAKES_WAY);
    bool fights_on = agent->archetype->attacks_while_moving && is_way_to_go(ai->order) && !is_manual(agent);
    if (!fights_on) stop_aiming(agent, MUSTER_ATTACK_INVALID_TARGET);
    cancel_cast(agent);
    leave_idle_task(agent);
    if (ai->order != MUSTER_ORDER_SLEEP) wake_up(agent);
    switch (ai->order) {
    case MUSTER_ORDER_MOVE_TO:
    case MUSTER_ORDER_FOLLOW:
    case MUSTER_ORDER_STEER:
    case MUSTER_ORDER_CAST:
        if (!fights_on && (is_marching(agent) || is_manual(agent))) stop_looking(agent);
        break;
    case MUSTER_ORDER_ATTACK_GROUND: stop_looking(agent); break;
    case MUSTER_ORDER_ATTACK: take_ordered_target(agent); break;
    case MUSTER_ORDER_STOP: drop_target(agent); break;
    case MUSTER_ORDER_HOLD: agent->agents->vx[agent->row] = agent->agents->vy[agent->row] = 0; break;
    case MUSTER_ORDER_PATROL: agent->agents->patrol_origins[agent->row] = agent_nav(agent)->ordered_goal; break;
    case MUSTER_ORDER_SLEEP:
        stop_looking(agent);
        fall_asleep(agent);
        break;
    case MUSTER_ORDER_WAKE: ai->order = NO_ORDER; break;
    case MUSTER_ORDER_PLAY_ANIMATION: start_montage(agent); break;
    default: break;
    }
    leave_chase(agent);
    if (!ai->is_looking) ai->scan_tick = min_int(ai->scan_tick, agent->tick);
}
