/* In a crowd that jostles nobody makes way, so a walker that standing agents hold up stops trying to reach its goal. */
#include "crowd/progress.h"

#include "navigation/navigation.h"

/* A walker is stalled, or in a jam, when it gains less than these fractions of the distance that its speed should
 * bring. */
static const float stalled_progress = 0.15f, jammed_progress = 0.5f;
/* A walker gives up after this many bad checks, unless it has clearly met its own crowd. It tries for longer while its
 * goal is out of sight. */
enum { MOST_BAD_CHECKS = 6, MOST_BAD_CHECKS_OUT_OF_SIGHT = 30 };

/* Returns whether the walker should stop because others block its way. Within the disc that its team could fill around
 * the goal, one stall against settled agents is enough. Farther off it tries for a while to get round them, which keeps
 * the crowd round. While its goal is out of sight it tries much longer, since they may only be standing beside a queue
 * that will move on. */
static bool is_blocked_for_good(const Agent *agent) {
    const NavState *nav = agent_nav(agent);
    const Progress *checks = agent_progress(agent);
    int32_t steer_flags = agent->agents->steer_flags[agent->row];
    float radius = agent->archetype->radius,
          away = distance(agent_position(agent), nav->goal) - agent->archetype->acceptance_radius;
    if (nav->route_flags & ROUTE_BREAKS_THROUGH) return false;
    if (has_waypoint(agent)) return checks->blocked_checks >= MOST_BAD_CHECKS_OUT_OF_SIGHT;
    float crowd_radius = radius * (2 + 1.1f * sqrtf((float)team_size(agent)));
    if (steer_flags & STEER_BUMPED_SETTLED)
        return checks->blocked_checks >= (agent->ai->idle_task == IDLE_TASK_RETURNING ? 1 : MOST_BAD_CHECKS) ||
               (checks->stalled_checks > 0 && away < crowd_radius);
    /* Agents that jostle around one goal can also keep each other from it, though none has settled. */
    return steer_flags & STEER_BUMPED && away < 4 * radius && checks->stalled_checks >= MOST_BAD_CHECKS;
}

/* Updates the counts of bad checks. `progress` and `expected` are in metres. */
static void judge_progress(const Agent *agent, int32_t steer_flags, float progress, float expected) {
    Progress *checks = agent_progress(agent);
    checks->stalled_checks = progress < stalled_progress * expected ? count_up(checks->stalled_checks) : 0;
    if (!(steer_flags & STEER_BUMPED)) {
        checks->blocked_checks = 0;
    } else if (progress < jammed_progress * expected) {
        if (steer_flags & STEER_BUMPED_SETTLED) checks->blocked_checks = count_up(checks->blocked_checks);
        report_jam(agent);
    }
}

static bool check_progress(const Agent *agent) {
    Progress *checks = agent_progress(agent);
    int32_t ticks = agent->tick - checks->check_tick, steer_flags = agent->agents->steer_flags[agent->row];
    if (ticks < progress_period(agent)) return false;
    Vec seek_point = seek_point_of(agent->agents, agent->row);
    judge_progress(
        agent, steer_flags, distance(checks->checked_at, seek_point) - distance(agent_position(agent), seek_point),
        agent->agents->desired_speed[agent->row] * ground_speed(agent) * agent->world->tick_seconds * (float)ticks);
    bool is_blocked = is_blocked_for_good(agent);
    /* A stall with nobody in the way must be due to terrain, so the agent plans a new route. */
    if (!is_blocked && checks->stalled_checks > 0 && !(steer_flags & STEER_BUMPED))
        forget_route(agent, agent->tick + 1);
    restart_progress_check(agent);
    return is_blocked;
}

const CrowdModel jostling_crowd = {check_progress, .makes_way = false};
