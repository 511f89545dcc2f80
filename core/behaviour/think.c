/* The order of one agent's decisions within a tick. */
#include "behaviour/think.h"

#include "behaviour/ability.h"
#include "behaviour/attack.h"
#include "behaviour/idle_task.h"
#include "behaviour/move_mode.h"
#include "behaviour/seek.h"
#include "behaviour/trace.h"
#include "crowd/station.h"
#include "crowd/yielding.h"
#include "world/orders.h"

void think(const Agent *agent) {
    AiState *ai = agent->ai;
    if (!is_present(agent->agents, agent->row)) {
        agent->agents->think_due[agent->row] = NEVER_TICK;
        return;
    }
    if (ai->order == MUSTER_ORDER_PLAY_ANIMATION && agent->tick >= ai->montage_end_tick) ai->order = NO_ORDER;
    update_making_way(agent);
    if (crowd_makes_way(agent) && (ai->move_mode == MOVE_MODE_CHASE || ai->move_mode == MOVE_MODE_WAIT))
        check_queue(agent);
    update_idle_task(agent);
    if (may_cast(agent)) use_abilities(agent);
    int32_t wound_up_at = ai->swing == MUSTER_SWING_WINDING_UP ? agent_target(agent) : NO_ROW,
            began_tick = ai->swing_tick;
    trace(agent);
    attack(agent);
    if (agent->archetype->seeks) update_seeking(agent);
    bool is_same_swing = wound_up_at != NO_ROW && wound_up_at == agent_target(agent) && began_tick == ai->swing_tick;
    if (!is_same_swing || !go_on_swinging(agent)) choose_move_mode(agent, agent->tick + 1);
    if (has_queued_order(agent->agents, agent->row) && is_order_done(ai))
        defer(agent, DEFERRED_NEXT_ORDER, (Deferred){0});
}
