/* Changing whether an agent is asleep. */
#include "behaviour/sleep.h"

void fall_asleep(const Agent *agent) {
    if (agent->ai->is_asleep) return;
    agent->ai->is_asleep = true;
    raise_event(agent, MUSTER_EVENT_SLEEP, MUSTER_SLEEP_ENTER, MUSTER_NOBODY);
    cue_fx(agent, FX_CUE_SLEEP);
}

void wake_up(const Agent *agent) {
    if (!agent->ai->is_asleep) return;
    agent->ai->is_asleep = false;
    if (agent->ai->order == MUSTER_ORDER_SLEEP) agent->ai->order = NO_ORDER;
    raise_event(agent, MUSTER_EVENT_SLEEP, MUSTER_SLEEP_EXIT, MUSTER_NOBODY);
}
