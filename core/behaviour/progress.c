/* Measuring a walker's progress, and deciding when it should stop trying to reach its goal. */
#include "behaviour/progress.h"

#include "navigation/navigation.h"

static const double progress_check_seconds = 0.5;
/* A walker is stalled, or in a jam, when it gains less than these fractions of the distance that its speed should
 * bring. */
static const float stalled_progress = 0.15f, jammed_progress = 0.5f;
/* A walker gives up after this many bad checks, unless it has clearly met its own crowd. It tries for longer while its
 * goal is out of sight. */
enum { MOST_BAD_CHECKS = 6, MOST_BAD_CHECKS_OUT_OF_SIGHT = 30 };

static int32_t check_period(const Agent *agent) {
    return world_ticks(agent->world, progress_check_seconds);
}

void restart_progress_check(const Agent *agent) {
    agent_nav(agent)->checked_at = agent_position(agent);
    agent_nav(agent)->check_tick = agent->tick;
    agent->agents->steer_flags[agent->row] &= ~STEER_BUMPS;
}

/* With the default `trace.cooldown` this is also the tick of the agent's scan, so it wakes once for both. */
int32_t progress_due(const Agent *agent) {
    return next_staggered_tick(agent, check_period(agent));
}

/* Returns whether the walker should stop because others block its way. Within the disc that its team could fill around
 * the goal, one stall against settled agents is enough. Farther off it tries for a while to get round them, which keeps
 * the crowd round. While its goal is out of sight it tries much longer, since they may only be standing beside a queue
 * that will move on. */
static bool is_blocked_for_good(const Agent *agent) {
    const NavState *nav = agent_nav(agent);
    int32_t steer_flags = agent->agents->steer_flags[agent->row];
    float radius = agent->archetype->radius,
          away = distance(agent_position(agent), nav->goal) - agent->archetype->acceptance_radius;
    if (nav->route_flags & ROUTE_BREAKS_THROUGH) return false;
    if (has_waypoint(agent)) return nav->blocked_checks >= MOST_BAD_CHECKS_OUT_OF_SIGHT;
    float crowd_radius = radius * (2 + 1.1f * sqrtf((float)team_size(agent)));
    if (steer_flags & STEER_BUMPED_SETTLED)
        return nav->blocked_checks >= (agent->ai->idle_task == IDLE_TASK_RETURNING ? 1 : MOST_BAD_CHECKS) ||
               (nav->stalled_checks > 0 && away < crowd_radius);
    /* Agents that jostle around one goal can also keep each other from it, though none has settled. */
    return steer_flags & STEER_BUMPED && away < 4 * radius && nav->stalled_checks >= MOST_BAD_CHECKS;
}

static uint8_t count_up(uint8_t count) {
    return (uint8_t)min_int(count + 1, UINT8_MAX);
}

/* Updates the counts of bad checks. `progress` and `expected` are in metres. */
static void judge_progress(const Agent *agent, int32_t steer_flags, float progress, float expected) {
    NavState *nav = agent_nav(agent);
    nav->stalled_checks = progress < stalled_progress * expected ? count_up(nav->stalled_checks) : 0;
    if (!(steer_flags & STEER_BUMPED)) {
        nav->blocked_checks = 0;
    } else if (progress < jammed_progress * expected) {
        if (steer_flags & STEER_BUMPED_SETTLED) nav->blocked_checks = count_up(nav->blocked_checks);
        report_jam(agent);
    }
}

bool check_progress(const Agent *agent) {
    NavState *nav = agent_nav(agent);
    int32_t ticks = agent->tick - nav->check_tick, steer_flags = agent->agents->steer_flags[agent->row];
    if (ticks < check_period(agent)) return false;
    Vec seek_point = seek_point_of(agent->agents, agent->row);
    judge_progress(
        agent, steer_flags, distance(nav->checked_at, seek_point) - distance(agent_position(agent), seek_point),
        agent->agents->desired_speed[agent->row] * ground_speed(agent) * agent->world->tick_seconds * (float)ticks);
    bool is_blocked = is_blocked_for_good(agent);
    /* A stall with nobody in the way must be due to terrain, so the agent plans a new route. */
    if (!is_blocked && nav->stalled_checks > 0 && !(steer_flags & STEER_BUMPED)) forget_route(agent, agent->tick + 1);
    restart_progress_check(agent);
    return is_blocked;
}
