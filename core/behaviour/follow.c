/* A follower notes its leader's place in `ordered_goal` at each look, and so learns how fast the leader goes. */
#include "behaviour/follow.h"

#include "behaviour/walk.h"
#include "navigation/navigation.h"
#include "world/pool.h"

/* A follower walks at its leader's speed, and closes the rest of the gap in this time. */
static const float closing_seconds = 0.5f;
/* A follower plans again when its leader has moved by this fraction of the distance between them. */
static const float stale_route_share = 0.15f;

/* Returns NO_ROW for one who is dead or gone. Nobody dies while agents think. */
static int32_t leader_of(const Agent *agent) {
    int32_t row = pool_find(agent->world, agent_nav(agent)->subject);
    return row != NO_ROW && is_alive(&agent->agents->ai_states[row]) ? row : NO_ROW;
}

/* Returns the distance between centres that the agent keeps. */
static float following_distance(const Agent *agent, int32_t leader) {
    if (agent->ai->order == MUSTER_ORDER_CAST) return -FAR; /* It goes on at full speed until it is in range. */
    return agent->archetype->acceptance_radius + 2 * agent->archetype->radius +
           archetype_of(agent->world, leader)->radius;
}

void stop_following(const Agent *agent) {
    agent->ai->order = NO_ORDER;
    agent->ai->idle_task = IDLE_TASK_NONE;
    agent_options(agent)->top_speed = 0;
}

void start_following(const Agent *agent) {
    int32_t leader = leader_of(agent);
    if (leader == NO_ROW) {
        stop_following(agent);
        return;
    }
    agent_nav(agent)->ordered_goal = position_of(agent->agents, leader);
    agent_nav(agent)->idle_task_tick = next_poll_tick(agent);
    start_walk(agent, IDLE_TASK_FOLLOWING, agent_nav(agent)->ordered_goal);
}

void start_escorting(const Agent *agent) {
    agent->ai->idle_task = IDLE_TASK_ESCORTING;
    agent_options(agent)->top_speed = 0;
    agent_station(agent)->slack = distance(agent_position(agent), agent_nav(agent)->ordered_goal);
}

static void keep_up(const Agent *agent, int32_t leader) {
    NavState *nav = agent_nav(agent);
    Vec place = position_of(agent->agents, leader);
    float away = distance(agent_position(agent), place), gap = away - following_distance(agent, leader);
    float leader_speed = distance(place, nav->ordered_goal) / ((float)poll_period(agent) * agent->world->tick_seconds);
    bool has_moved = !vec_equal(place, nav->ordered_goal), is_standing = leader_speed < agent->archetype->speed / 10;
    nav->ordered_goal = place;
    bool is_at_end = distance(agent_position(agent), nav->goal) < agent->archetype->acceptance_radius &&
                     (agent->ai->order != MUSTER_ORDER_CAST || has_route_flag(agent, ROUTE_IS_CUT_OFF));
    if (is_standing && (is_at_end || (gap < agent->archetype->radius && !has_waypoint(agent)))) {
        start_escorting(agent);
        return;
    }
    agent->ai->has_options = true;
    float least_speed = !has_waypoint(agent) ? 1e-3f : is_standing ? FAR : leader_speed;
    agent_options(agent)->top_speed = clamp_float(leader_speed + gap / closing_seconds, least_speed, FAR);
    if (!has_moved || (has_waypoint(agent) && distance(place, nav->planned_for) < stale_route_share * away)) return;
    nav->goal = terrain_keep_on_field(&agent->world->terrain, place, agent->archetype->radius);
    nav->route_flags = 0;
    forget_route(agent, agent->tick + 1);
}

static bool is_left_behind(const Agent *agent, int32_t leader) {
    float margin = following_distance(agent, leader);
    Vec place = agent_nav(agent)->ordered_goal;
    return distance(position_of(agent->agents, leader), place) > margin ||
           (!agent_has_target(agent) && distance(agent_position(agent), place) > agent_station(agent)->slack + margin);
}

void watch_leader(const Agent *agent) {
    if (agent->ai->idle_task == IDLE_TASK_NONE || agent->tick < agent_nav(agent)->idle_task_tick) return;
    agent_nav(agent)->idle_task_tick = next_poll_tick(agent);
    int32_t leader = leader_of(agent);
    if (leader == NO_ROW) {
        stop_following(agent);
    } else if (agent->ai->idle_task == IDLE_TASK_FOLLOWING) {
        keep_up(agent, leader);
    } else if (agent->ai->idle_task == IDLE_TASK_ESCORTING && is_left_behind(agent, leader)) {
        start_following(agent);
    }
}
