#include "behaviour/trace.h"

#include "behaviour/attack.h"
#include "behaviour/errand.h"
#include "behaviour/reach.h"
#include "behaviour/sleep.h"
#include "world/pool.h"

static const float losing_radii = 1.5f;

/* Of two enemies the agent prefers the one of lower rank, then lower score, then lower id. */
typedef struct {
    int32_t rank;
    double score;
    int32_t id, row;
} Choice;

typedef struct {
    Search search;
    const Agent *agent;
    bool is_rooted; /* One that will not walk ranks those in reach first. */
    Choice best;
} Scan;

static double score_of(const Agent *agent, int32_t row, float squared) {
    switch (agent->kind->config->trace.sort_mode) {
    case MUSTER_FARTHEST: return -squared;
    case MUSTER_WEAKEST: return (double)agent->all->vitals[row].health;
    case MUSTER_RANDOM:
        /* The same in every tick, or a chaser would change its mind at each scan. */
        return fraction_of_bits(
            random_bits(agent->world->scenario.seed, FOR_PREFERENCE, agent_id(agent), 0, agent->all->id[row]));
    default: return squared;
    }
}

static Choice choice_of(const Scan *scan, int32_t row, float squared) {
    const Agent *agent = scan->agent;
    int32_t rank = scan->is_rooted && squared > reach_squared(agent, row, 0);
    return (Choice){rank, score_of(agent, row, squared), agent->all->id[row], row};
}

static bool is_better(Choice a, Choice b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    return a.score != b.score ? a.score < b.score : a.id < b.id;
}

static bool can_see(const Agent *agent, int32_t row, float squared) {
    Vec from = agent_position(agent), to = position_of(agent->all, row);
    float view_cosine = agent->kind->view_cosine;
    if (view_cosine >= -1 &&
        vec_dot(vec_subtract(to, from), facing_of(agent->all, agent->row)) < view_cosine * sqrtf(squared)) {
        return false;
    }
    return !agent->kind->config->trace.line_of_sight ||
           !shapes_find_blocker(&agent->world->terrain.obstacles, from, to, 0);
}

static void consider(Search *search, int32_t row, float squared) {
    Scan *scan = (Scan *)search;
    Choice choice = choice_of(scan, row, squared);
    if (!is_better(choice, scan->best) || !can_see(scan->agent, row, squared)) return;
    scan->best = choice;
    if (scan->agent->kind->config->trace.sort_mode == MUSTER_NEAREST && choice.rank == 0)
        search->radius_squared = squared;
}

/* The row of the best enemy, which may be its target; NO_ROW if there is none. */
static int32_t scan_for_enemy(const Agent *agent) {
    Scan scan = {
        .search = {agent_position(agent), square(agent->kind->trace_radius), agent_enemies(agent), consider, false},
        .agent = agent,
        .is_rooted = !can_chase(agent),
        .best = {.rank = INT32_MAX, .row = NO_ROW},
    };
    int32_t target = agent_target(agent);
    if (target != NO_ROW) {
        float squared = distance_squared(position_of(agent->all, target), agent_position(agent));
        scan.best = choice_of(&scan, target, squared);
        if (agent->kind->config->trace.sort_mode == MUSTER_NEAREST && scan.best.rank == 0) {
            scan.search.radius_squared = min_float(scan.search.radius_squared, squared);
        }
    }
    agent->world->kernels->search(&agent->world->grid, &scan.search);
    return scan.best.row;
}

void drop_target(const Agent *agent) {
    Mind *mind = agent->mind;
    if (!agent_has_target(agent)) return;
    stop_aiming(agent, is_present(agent->all, agent_target(agent)) && !has_target_in_reach(agent)
                           ? MUSTER_ATTACK_OUT_OF_RANGE
                           : MUSTER_ATTACK_INVALID_TARGET);
    raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_LOST, mind->target_id);
    if (mind->chase != CHASE_NONE) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_EXIT, mind->target_id);
    if (mind->course == COURSE_CHASE) mind->course = COURSE_STAND;
    mind->chase = CHASE_NONE;
    mind->target_id = MUSTER_NOBODY;
    agent->all->target_row[agent->row] = NO_ROW;
}

static void take_target(const Agent *agent, int32_t row) {
    if (row == agent_target(agent)) return;
    drop_target(agent);
    agent->mind->target_id = agent->all->id[row];
    agent->mind->is_looking = false;
    agent->all->target_row[agent->row] = row;
    raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_FOUND, agent->mind->target_id);
    wake_up(agent);
    leave_errand_for_target(agent);
}

/* An order to attack waits for an enemy that is still appearing, and lapses when there is none to wait for. */
void take_ordered_target(const Agent *agent) {
    int32_t row = pool_find(agent->world, agent_travel(agent)->subject);
    bool is_enemy = row != NO_ROW && tag_team(agent->all->tag[row]) != agent_team(agent);
    if (is_enemy && is_present(agent->all, row)) {
        take_target(agent, row);
        return;
    }
    drop_target(agent);
    if (!is_enemy || agent->all->minds[row].life >= LIFE_ACTIVE) agent->mind->order = NO_ORDER;
}

float losing_distance_squared(const Agent *agent) {
    return square(agent->mind->order == MUSTER_ORDER_ATTACK ? FAR : losing_radii * agent->kind->trace_radius);
}

static bool may_scan(const Agent *agent) {
    const Mind *mind = agent->mind;
    bool is_marching = mind->order == MUSTER_ORDER_MOVE_TO && mind->errand <= ERRAND_MOVING;
    return agent->kind->config->trace.enable && !is_marching && mind->order != MUSTER_ORDER_ATTACK &&
           (!mind->is_asleep || agent->kind->config->sleep.can_trace);
}

int32_t trace_due(const Agent *agent, bool is_in_reach) {
    if (agent->mind->order == MUSTER_ORDER_ATTACK && !agent_has_target(agent)) return agent->tick;
    bool is_engaged = agent_has_target(agent) && (is_in_reach || is_swinging(agent->mind));
    return !is_engaged && may_scan(agent) ? agent->mind->scan_tick : NEVER;
}

static bool has_lost_target(const Agent *agent) {
    int32_t target = agent_target(agent);
    return !is_present(agent->all, target) ||
           distance_squared(position_of(agent->all, target), agent_position(agent)) > losing_distance_squared(agent);
}

void lose_target(const Agent *agent) {
    drop_target(agent);
    if (agent->mind->order == MUSTER_ORDER_ATTACK) agent->mind->order = NO_ORDER;
    agent->mind->scan_tick = agent->tick + 1;
}

void trace(const Agent *agent) {
    Mind *mind = agent->mind;
    if (agent_has_target(agent) && has_lost_target(agent)) {
        lose_target(agent);
        return;
    }
    if (trace_due(agent, has_target_in_reach(agent)) > agent->tick) return;
    if (mind->order == MUSTER_ORDER_ATTACK) {
        take_ordered_target(agent);
        return;
    }
    if (!agent_has_target(agent) && !mind->is_looking) {
        mind->is_looking = true;
        raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_BEGIN, MUSTER_NOBODY);
    }
    mind->scan_tick = agent_next_turn(agent, agent->kind->scan_ticks);
    int32_t found = scan_for_enemy(agent);
    if (found != NO_ROW) take_target(agent, found);
}
