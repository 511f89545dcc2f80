/* Starting a walk, and the distances at which one ends. */
#include "behaviour/walk.h"

#include "crowd/station.h"
#include "navigation/navigation.h"

void start_walk(const Agent *agent, IdleTask idle_task, Vec goal) {
    NavState *nav = agent_nav(agent);
    nav->goal = terrain_keep_on_field(&agent->world->terrain, goal, agent->archetype->radius);
    Progress *progress = agent_progress(agent);
    progress->stalled_checks = progress->blocked_checks = 0;
    forget_jams(agent);
    if (idle_task != IDLE_TASK_RETURNING) nav->route_flags = 0;
    agent->ai->idle_task = (uint8_t)idle_task;
    agent->ai->move_mode = MOVE_MODE_STAND; /* The next move mode then counts as a change, which plans a new route. */
}

float arrival_radius(const Agent *agent) {
    const CompiledArchetype *archetype = agent->archetype;
    switch (agent->ai->idle_task) {
    case IDLE_TASK_REINFORCING:
        return archetype->acceptance_radius + 3 * archetype->radius; /* Its ally stands there. */
    case IDLE_TASK_GOING_BACK: return archetype->radius / 4;
    case IDLE_TASK_FOLLOWING: return 0; /* It judges by its leader. */
    default: return archetype->acceptance_radius + (agent->ai->has_options ? agent_options(agent)->pass_radius : 0);
    }
}

float rest_radius(const Agent *agent) {
    float slack = agent->ai->idle_task == IDLE_TASK_BLOCKED ? agent_station(agent)->slack : 0;
    return agent->archetype->acceptance_radius + tolerance_of_pushes(agent) + slack;
}

int32_t tick_of_giving_up(const Agent *agent, Vec goal) {
    const double spare_seconds = 15, times_straight_walk = 5, longest_seconds = 3600;
    double straight_seconds = distance(agent_position(agent), goal) / agent->archetype->speed;
    return agent->tick +
           world_ticks(agent->world, fmin(spare_seconds + times_straight_walk * straight_seconds, longest_seconds));
}
