#include "behaviour/progress.h"

#include "behaviour/navigation.h"

static const double progress_check_seconds = 0.5;
/* A walker is stalled, or in a jam, when it makes good less than these parts of its pace. */
static const float stalled_progress = 0.15f, jammed_progress = 0.5f;
/* How many checks it keeps trying, where it is not clear that it has met its own crowd. */
enum { PATIENCE = 6, PATIENCE_OUT_OF_SIGHT = 30 };

static int32_t check_period(const Agent *agent) {
    return world_ticks(agent->world, progress_check_seconds);
}

void restart_progress_check(const Agent *agent) {
    agent_travel(agent)->checked_at = agent_position(agent);
    agent_travel(agent)->check_tick = agent->tick;
    agent->all->stance[agent->row] &= ~STANCE_BUMPS;
}

/* With the default cooldown this is also the tick of its scan, so it wakes once for both. */
int32_t progress_due(const Agent *agent) {
    return agent_next_turn(agent, check_period(agent));
}

/* Under fog the dead count too, or a walker in sight would tell of deaths that are hidden. */
static int64_t team_size(const Agent *agent) {
    const Team *team = &agent->world->teams[agent_team(agent)];
    return team->alive + (agent->world->scenario.fog ? team->dead : 0);
}

/* Whether arrived agents block its way. Within the disc that its team could fill around the goal, one stall against
 * them is enough. Farther off it tries for a while to get round them, which keeps that crowd round. Out of sight of its
 * goal they may be strangers beside a queue that will move on. */
static bool is_blocked_for_good(const Agent *agent) {
    const Travel *travel = agent_travel(agent);
    int32_t stance = agent->all->stance[agent->row];
    float radius = agent->kind->radius,
          away = distance(agent_position(agent), travel->goal) - agent->kind->acceptance_radius;
    if (has_waypoint(agent)) return travel->setbacks >= PATIENCE_OUT_OF_SIGHT;
    float crowd_radius = radius * (2 + 1.1f * sqrtf((float)team_size(agent)));
    if (stance & STANCE_BUMPED_SETTLED)
        return travel->setbacks >= (agent->mind->errand == ERRAND_RETURNING ? 1 : PATIENCE) ||
               (travel->stalls > 0 && away < crowd_radius);
    /* Those who jostle around one goal can also keep each other from it. */
    return stance & STANCE_BUMPED && away < 4 * radius && travel->stalls >= PATIENCE;
}

static uint8_t count_up(uint8_t count) {
    return (uint8_t)min_int(count + 1, UINT8_MAX);
}

static void judge_progress(const Agent *agent, int32_t stance, float progress, float expected) {
    Travel *travel = agent_travel(agent);
    travel->stalls = progress < stalled_progress * expected ? count_up(travel->stalls) : 0;
    if (!(stance & STANCE_BUMPED)) {
        travel->setbacks = 0;
    } else if (progress < jammed_progress * expected) {
        if (stance & STANCE_BUMPED_SETTLED) travel->setbacks = count_up(travel->setbacks);
        report_jam(agent);
    }
}

bool finds_way_blocked(const Agent *agent) {
    Travel *travel = agent_travel(agent);
    int32_t ticks = agent->tick - travel->check_tick, stance = agent->all->stance[agent->row];
    if (ticks < check_period(agent)) return false;
    Vec aim = aim_of(agent->all, agent->row);
    judge_progress(agent, stance, distance(travel->checked_at, aim) - distance(agent_position(agent), aim),
                   agent->all->pace[agent->row] * agent->world->tick_seconds * (float)ticks);
    bool is_blocked = is_blocked_for_good(agent);
    /* If nobody is in its way, terrain is. */
    if (!is_blocked && travel->stalls > 0 && !(stance & STANCE_BUMPED)) forget_route(agent, agent->tick + 1);
    restart_progress_check(agent);
    return is_blocked;
}
