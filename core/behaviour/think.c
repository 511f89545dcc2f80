/* The order of one agent's decisions within a tick. */
#include "behaviour/think.h"

#include "behaviour/attack.h"
#include "behaviour/idle_task.h"
#include "behaviour/move_mode.h"
#include "behaviour/trace.h"

void think(const Agent *agent) {
    AiState *ai = agent->ai;
    if (!is_present(agent->agents, agent->row)) {
        agent->agents->think_due[agent->row] = NEVER_TICK;
        return;
    }
    if (ai->order == MUSTER_ORDER_PLAY_ANIMATION && agent->tick >= ai->montage_end_tick) ai->order = NO_ORDER;
    update_idle_task(agent);
    trace(agent);
    attack(agent);
    choose_move_mode(agent, agent->tick + 1);
}
