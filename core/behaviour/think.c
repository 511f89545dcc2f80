#include "behaviour/think.h"

#include "behaviour/attack.h"
#include "behaviour/course.h"
#include "behaviour/errand.h"
#include "behaviour/trace.h"

void think(const Agent *agent) {
    Mind *mind = agent->mind;
    if (!is_present(agent->all, agent->row)) {
        agent->all->think_due[agent->row] = NEVER;
        return;
    }
    if (mind->order == MUSTER_ORDER_PLAY_ANIMATION && agent->tick >= mind->montage_end_tick) mind->order = NO_ORDER;
    review_errand(agent);
    trace(agent);
    attack(agent);
    choose_course(agent, agent->tick + 1);
}
