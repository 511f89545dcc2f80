/* Judging a walker's progress, and setting how far it squeezes. */
#include "crowd/yielding.h"

/* These are fractions of the distance that a walker's speed should bring. Below them it is, in turn, at a standstill,
 * stalled, held up, and in a jam. */
static const float standstill_share = 0.05f, stalled_share = 0.12f, held_up_share = 0.3f, jammed_share = 0.55f;
enum {
    CHECKS_TO_GET_ROUND = 6, /* A walker tries for this many checks to get round those who stand in its way. */
    CHECKS_TO_JOIN_FROM_AFAR =
        10, /* It tries for this many to get round its own crowd, where that reaches far from the goal. */
    /* A walker is stalled for this many checks before it squeezes more than mildly: behind those who stand, and against
     * other walkers. */
    CHECKS_TO_SLIP_BY = 4,
    CHECKS_TO_FORM_LANES = 8,
    RELAXATION = 2, /* A walker that meets nobody loses this much of its squeeze at each check. */
};

/* A mild squeeze comes at once, and takes a walker between friends who stand. More is a last resort, for where there is
 * no room to pass. */
static void adjust_squeeze(const Agent *agent, float share) {
    int32_t *flags = agent_steer_flags(agent), level = (*flags & STEER_SQUEEZE) >> STEER_SQUEEZE_SHIFT;
    if (!(*flags & STEER_MET_CROSSING)) {
        level -= RELAXATION;
    } else if (level < MILD_SQUEEZE) {
        level += (share < stalled_share) + (share < held_up_share) - (share > jammed_share);
    } else {
        int32_t checks_to_wait = *flags & STEER_BUMPED_SETTLED ? CHECKS_TO_SLIP_BY : CHECKS_TO_FORM_LANES;
        bool is_stuck = share < standstill_share && agent_progress(agent)->stalled_checks >= checks_to_wait;
        level += 2 * is_stuck - (share > held_up_share);
    }
    *flags = (*flags & ~STEER_SQUEEZE) | min_int(max_int(level, 0), FULL_SQUEEZE) << STEER_SQUEEZE_SHIFT;
}

static void judge_progress(const Agent *agent) {
    Progress *progress = agent_progress(agent);
    int32_t flags = *agent_steer_flags(agent);
    Vec seek_point = seek_point_of(agent->agents, agent->row), position = agent_position(agent);
    float expected = agent->agents->desired_speed[agent->row] * ground_speed(agent) * agent->world->tick_seconds *
                         (float)(agent->tick - progress->check_tick) +
                     1e-9f;
    float share = (distance(progress->checked_at, seek_point) - distance(position, seek_point)) / expected;
    bool is_jammed = flags & STEER_BUMPED && share < jammed_share;
    /* One that shakes on the spot gains a little at every other check, which must not clear its count. */
    if (share < stalled_share) progress->stalled_checks = count_up(progress->stalled_checks);
    if (share > held_up_share) progress->stalled_checks = 0;
    if (!is_jammed) progress->blocked_checks = 0;
    if (is_jammed && flags & (STEER_BUMPED_SETTLED | STEER_MET_ENGAGED))
        progress->blocked_checks = count_up(progress->blocked_checks);
    adjust_squeeze(agent, share);
    if (is_jammed && needs_routes(agent->world)) report_jam(agent);
    /* A stall with nobody in the way must be due to terrain, so the agent plans a new route, as if it were alone. */
    if (share < stalled_share && !(flags & STEER_BUMPED) && needs_routes(agent->world)) {
        forget_jams(agent);
        forget_route(agent, agent->tick + 1);
    }

    bool is_getting_round = distance(progress->checked_at, position) > held_up_share * expected &&
                            progress->blocked_checks < CHECKS_TO_GET_ROUND;
    bool may_wait = flags & STEER_MET_ENGAGED && share < held_up_share && !is_getting_round;
    bool may_stop = flags & STEER_BUMPED_SETTLED && agent->ai->move_mode == MOVE_MODE_WALK &&
                    (is_jammed || agent->ai->idle_task != IDLE_TASK_MOVING);
    if (may_wait || may_stop) defer(agent, DEFERRED_LOOK, (Deferred){0});
    restart_progress_check(agent);
}

/* Near the goal, a walker stops where its own crowd first holds it up. Farther off it tries for a while to get round
 * them, which keeps the crowd round. */
static bool stops_among_own(const Agent *agent) {
    *agent_steer_flags(agent) &= ~STEER_SQUEEZE;
    return (is_within_crowd(agent, TIGHT_CROWD) && !has_waypoint(agent)) || agent->ai->idle_task != IDLE_TASK_MOVING ||
           agent_progress(agent)->blocked_checks >= CHECKS_TO_JOIN_FROM_AFAR;
}

/* Walkers that jostle for one point can keep each other from it, though none has settled. */
static bool jostles_at_goal(const Agent *agent) {
    return agent_progress(agent)->stalled_checks >= 2 && *agent_steer_flags(agent) & STEER_BUMPED &&
           !has_waypoint(agent) && agent->ai->idle_task != IDLE_TASK_STEERING &&
           distance(agent_position(agent), agent_nav(agent)->goal) < 2 * agent->archetype->radius;
}

static bool check_progress(const Agent *agent) {
    if (agent->ai->finding == FOUND_GOAL_TAKEN && stops_among_own(agent)) return true;
    if (agent->tick - agent_progress(agent)->check_tick < progress_period(agent)) return false;
    if (jostles_at_goal(agent)) return true;
    judge_progress(agent);
    return false;
}

void check_queue(const Agent *agent) {
    if (is_flanking(agent)) {
        defer(agent, DEFERRED_LOOK, (Deferred){0});
        restart_progress_check(agent);
        return;
    }
    bool waits = agent->ai->move_mode == MOVE_MODE_WAIT;
    if (!waits && !(*agent_steer_flags(agent) & (STEER_MET_CROSSING | STEER_MET_ENGAGED | STEER_SQUEEZE))) return;
    int32_t ticks = agent->tick - agent_progress(agent)->check_tick, period = progress_period(agent);
    if (ticks < period) return;
    if (waits) defer(agent, DEFERRED_LOOK, (Deferred){0});
    if (waits || ticks >= 2 * period) {
        restart_progress_check(agent);
    } else {
        judge_progress(agent);
    }
}

const CrowdModel yielding_crowd = {check_progress, .makes_way = true};
