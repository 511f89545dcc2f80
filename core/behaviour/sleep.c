#include "behaviour/sleep.h"

void fall_asleep(const Agent *agent) {
    if (agent->mind->is_asleep) return;
    agent->mind->is_asleep = true;
    raise_event(agent, MUSTER_EVENT_SLEEP, MUSTER_SLEEP_ENTER, MUSTER_NOBODY);
    trigger_effects(agent, ON_SLEEP);
}

void wake_up(const Agent *agent) {
    if (!agent->mind->is_asleep) return;
    agent->mind->is_asleep = false;
    if (agent->mind->order == MUSTER_ORDER_SLEEP) agent->mind->order = NO_ORDER;
    raise_event(agent, MUSTER_EVENT_SLEEP, MUSTER_SLEEP_EXIT, MUSTER_NOBODY);
}
