/* Noting an agent's station, and when it is left in peace. */
#include "crowd/station.h"

#include "crowd/progress.h"

/* An agent goes back once nobody has shoved it for the first of these times. After the second, the next shove counts as
 * a new matter, and its earlier returns are forgotten. */
static const double calm_seconds = 1, forgetting_seconds = 10;

void take_station(const Agent *agent) {
    if (!agent->ai->has_station) agent_station(agent)->place = agent_position(agent);
    agent->ai->has_station = true;
}

void take_station_if_holding(const Agent *agent) {
    if (agent->ai->order != MUSTER_ORDER_HOLD || !crowd_makes_way(agent)) return;
    take_station(agent);
    *agent_steer_flags(agent) |= STEER_SHOVED;
    agent->agents->think_due[agent->row] = min_int(agent->agents->think_due[agent->row], agent->tick + 1);
}

bool is_off_station(const Agent *agent) {
    return agent->ai->has_station &&
           distance_squared(agent_position(agent), agent_station(agent)->place) > square(tolerance_of_pushes(agent));
}

static void start_making_way(const Agent *agent) {
    if (agent->ai->idle_task == IDLE_TASK_NONE) take_station(agent);
    int32_t last_tick = max_int(agent_station(agent)->calm_tick, agent_progress(agent)->check_tick);
    if (agent->tick - last_tick > world_ticks(agent->world, forgetting_seconds) && agent_nav(agent)->returns > 0)
        agent_nav(agent)->returns = 0;
}

void note_shoves(const Agent *agent) {
    int32_t *flags = agent_steer_flags(agent);
    if (!is_making_way(agent)) {
        start_making_way(agent);
    } else if (agent->tick < agent_station(agent)->calm_tick) {
        return;
    }
    *flags = *flags & STEER_SHOVED ? (*flags & ~STEER_SHOVED) | STEER_MAKES_WAY : *flags & ~STEER_MAKES_WAY;
    agent_station(agent)->calm_tick = agent->tick + world_ticks(agent->world, calm_seconds);
}
