/* What both pathfinders have in common. */
#include "navigation/navigation.h"

/* Each jam widens the crowd that a walker makes room for by this many diameters. */
enum { CROWD_WIDTH_PER_JAM = 3 };
static const double longest_planning_seconds = 2;

bool move_to_free_place(MusterWorld *world, const Mover *mover, Vec *point) {
    Vec near = *point;
    if (mover->flies) *point = terrain_keep_on_field(&world->terrain, near, mover->radius);
    return mover->flies || terrain_push_out(&world->terrain, mover, point) ||
           world->rules->pathfinder->find_place(world, mover, near, point);
}

void move_agent_to_free_place(const Agent *agent) {
    const Terrain *terrain = &agent->world->terrain;
    Mover body = body_of(agent->archetype);
    Vec place = agent_position(agent);
    if (!move_to_free_place(agent->world, &body, &place)) return;
    agent->agents->x[agent->row] = place.x;
    agent->agents->y[agent->row] = place.y;
    if (terrain->map.heights) agent->agents->z[agent->row] = terrain_height_at(terrain, place);
}

/* The walkers of a large team do not all plan in one tick. Until its turn, each walks on as it was. */
static int32_t planning_delay(const Agent *agent) {
    int32_t per_tick = agent->world->rules->plans_per_tick;
    if (per_tick == 0 || team_size(agent) <= per_tick) return 0;
    int64_t ticks = (team_size(agent) - 1) / per_tick + 1,
            most_ticks = world_ticks(agent->world, longest_planning_seconds);
    return next_staggered_tick(agent, (int32_t)(ticks < most_ticks ? ticks : most_ticks)) - agent->tick - 1;
}

static bool is_walking(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (agent->archetype->flies) return false;
    return (ai->move_mode == MOVE_MODE_WALK && ai->idle_task != IDLE_TASK_STEERING) || ai->move_mode == MOVE_MODE_CHASE;
}

void forget_route(const Agent *agent, int32_t planning_tick) {
    if (!needs_routes(agent->world)) return;
    NavState *nav = agent_nav(agent);
    memset(nav->route, 0, sizeof nav->route);
    nav->waypoint_count = 0;
    nav->route_flags &= (uint8_t)~ROUTE_IS_IN_VAIN;
    /* One that was cut off may have been fighting when the terrain changed. */
    bool has_news = agent->ai->move_mode == MOVE_MODE_REST && nav->route_flags & ROUTE_IS_STALE &&
                    nav->route_flags & ROUTE_IS_CUT_OFF;
    bool plans = (is_walking(agent) || has_news) && planning_tick != NEVER_TICK;
    agent->agents->route_due[agent->row] =
        plans ? planning_tick + (agent->ai->move_mode == MOVE_MODE_WALK ? planning_delay(agent) : 0) : NEVER_TICK;
}

void reconsider_route(const Agent *agent) {
    bool is_cut_off = agent->ai->move_mode == MOVE_MODE_REST && has_route_flag(agent, ROUTE_IS_CUT_OFF);
    if (!is_walking(agent) && !is_cut_off && !has_route_flag(agent, ROUTE_IS_CUT_OFF)) return;
    agent_nav(agent)->route_flags |= ROUTE_IS_STALE;
    if (!is_walking(agent) && !is_cut_off) return;
    int32_t *due = &agent->agents->route_due[agent->row];
    *due = min_int(*due, agent->tick + planning_delay(agent));
}

void report_jam(const Agent *agent) {
    NavState *nav = agent_nav(agent);
    if (has_waypoint(agent)) nav->crowd_width = (uint8_t)min_int(nav->crowd_width + CROWD_WIDTH_PER_JAM, UINT8_MAX);
    nav->lane = 0;
}
