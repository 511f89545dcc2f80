/* Scanning the grid for the best enemy, and taking and dropping targets. */
#include "behaviour/trace.h"

#include "behaviour/attack.h"
#include "behaviour/idle_task.h"
#include "behaviour/reach.h"
#include "behaviour/sleep.h"
#include "navigation/navigation.h"
#include "terrain/sight_line.h"
#include "world/pool.h"

/* A target is lost beyond this multiple of the trace's radius. */
static const float losing_radii = 1.5f;
/* An agent has come up against a building that is this many metres beyond its reach. */
static const float breaking_in_gap = 0.25f;

/* Of two enemies, the agent prefers the one of lower rank, then of lower score, and then of lower id. */
typedef struct {
    int32_t rank;
    double score;
    int32_t id, row;
} TargetCandidate;

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const Agent *agent;
    bool is_stationary; /* The agent will not chase, so it ranks enemies within its reach first. */
    TargetCandidate best;
} Scan;

static double score_of(const Agent *agent, int32_t row, float squared) {
    switch (agent->archetype->config->trace.sort_mode) {
    case MUSTER_FARTHEST: return -squared;
    case MUSTER_WEAKEST: return (double)agent->agents->vitals[row].health;
    case MUSTER_RANDOM:
        /* The draw is the same in every tick, or a chaser would change its target at each scan. */
        return fraction_of_bits(
            random_bits(agent->world->scenario.seed, RANDOM_PREFERENCE, agent_id(agent), 0, agent->agents->id[row]));
    default: return squared;
    }
}

static TargetCandidate candidate_of(const Scan *scan, int32_t row, float squared) {
    const Agent *agent = scan->agent;
    int32_t rank = scan->is_stationary && squared > reach_squared(agent, row, 0);
    return (TargetCandidate){rank, score_of(agent, row, squared), agent->agents->id[row], row};
}

static bool is_better(TargetCandidate a, TargetCandidate b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    return a.score != b.score ? a.score < b.score : a.id < b.id;
}

static bool can_see(const Agent *agent, int32_t row, float squared) {
    Vec from = agent_position(agent), to = position_of(agent->agents, row);
    float view_cosine = agent->archetype->view_cosine;
    if (view_cosine >= -1 &&
        vec_dot(vec_subtract(to, from), facing_of(agent->agents, agent->row)) < view_cosine * sqrtf(squared)) {
        return false;
    }
    const Terrain *terrain = &agent->world->terrain;
    return !(agent->archetype->config->trace.line_of_sight ||
             (agent->world->scenario.fog && agent->world->scenario.fog_line_of_sight)) ||
           terrain_sees(terrain, eye_at(terrain, from), eye_at(terrain, to));
}

static void consider(GridSearch *search, int32_t row, float squared) {
    Scan *scan = (Scan *)search;
    TargetCandidate candidate = candidate_of(scan, row, squared);
    if (!is_better(candidate, scan->best) || !can_see(scan->agent, row, squared)) return;
    scan->best = candidate;
    if (scan->agent->archetype->config->trace.sort_mode == MUSTER_NEAREST && candidate.rank == 0)
        search->radius_squared = squared;
}

/* Returns the row of the best enemy, which may be the present target, or NO_ROW if there is none. */
static int32_t scan_for_enemy(const Agent *agent) {
    Scan scan = {
        .search = {agent_position(agent), square(agent->archetype->trace_radius), agent_enemies(agent), consider,
                   false},
        .agent = agent,
        .is_stationary = !can_chase(agent),
        .best = {.rank = INT32_MAX, .row = NO_ROW},
    };
    int32_t target = agent_target(agent);
    if (target != NO_ROW) {
        float squared = distance_squared(position_of(agent->agents, target), agent_position(agent));
        scan.best = candidate_of(&scan, target, squared);
        if (agent->archetype->config->trace.sort_mode == MUSTER_NEAREST && scan.best.rank == 0) {
            scan.search.radius_squared = min_float(scan.search.radius_squared, squared);
        }
    }
    agent->world->kernels->search(&agent->world->grid, &scan.search);
    return scan.best.row;
}

void drop_target(const Agent *agent) {
    AiState *ai = agent->ai;
    if (!agent_has_target(agent)) return;
    stop_aiming(agent, is_present(agent->agents, agent_target(agent)) && !has_target_in_reach(agent)
                           ? MUSTER_ATTACK_OUT_OF_RANGE
                           : MUSTER_ATTACK_INVALID_TARGET);
    raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_LOST, ai->target_id);
    if (ai->chase != CHASE_NONE) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_EXIT, ai->target_id);
    if (ai->move_mode == MOVE_MODE_CHASE) ai->move_mode = MOVE_MODE_STAND;
    ai->chase = CHASE_NONE;
    ai->target_id = MUSTER_NOBODY;
    agent->agents->target_row[agent->row] = NO_ROW;
}

static void take_target(const Agent *agent, int32_t row) {
    if (row == agent_target(agent)) return;
    drop_target(agent);
    agent->ai->target_id = agent->agents->id[row];
    agent->ai->is_looking = false;
    agent->agents->target_row[agent->row] = row;
    raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_FOUND, agent->ai->target_id);
    wake_up(agent);
    leave_idle_task_for_target(agent);
}

/* An order to attack waits for an enemy that is still appearing, and lapses when there is none to wait for. */
void take_ordered_target(const Agent *agent) {
    int32_t row = pool_find(agent->world, agent_nav(agent)->subject);
    bool is_enemy = row != NO_ROW && tag_team(agent->agents->tag[row]) != agent_team(agent);
    if (is_enemy && is_present(agent->agents, row)) {
        take_target(agent, row);
        return;
    }
    drop_target(agent);
    if (!is_enemy || agent->agents->ai_states[row].life >= LIFE_ACTIVE) agent->ai->order = NO_ORDER;
}

static bool is_building(const Agent *agent, int32_t row) {
    return row != NO_ROW && archetype_of(agent->world, row)->speed == 0;
}

static void consider_building(GridSearch *search, int32_t row, float squared) {
    Scan *scan = (Scan *)search;
    TargetCandidate candidate = {0, sqrtf(squared) - archetype_of(scan->agent->world, row)->radius,
                                 scan->agent->agents->id[row], row};
    if (is_building(scan->agent, row) && squared <= reach_squared(scan->agent, row, breaking_in_gap) &&
        is_better(candidate, scan->best))
        scan->best = candidate;
}

/* An agent that breaks through attacks the building that it has come up against, whether or not its trace would find
 * it. */
static int32_t scan_for_building(const Agent *agent) {
    float reach = agent->archetype->radius + agent->archetype->range + breaking_in_gap;
    Scan scan = {.search = {agent_position(agent), square(reach), agent_enemies(agent), consider_building, true},
                 .agent = agent,
                 .best = {.rank = INT32_MAX, .row = NO_ROW}};
    agent->world->kernels->search(&agent->world->grid, &scan.search);
    return scan.best.row;
}

static bool is_breaking_through(const Agent *agent) {
    return agent->ai->order == MUSTER_ORDER_ATTACK_MOVE && has_route_flag(agent, ROUTE_BREAKS_THROUGH);
}

float losing_distance_squared(const Agent *agent) {
    if (is_breaking_through(agent) && is_building(agent, agent_target(agent)))
        return max_float(square(losing_radii * agent->archetype->trace_radius),
                         reach_squared(agent, agent_target(agent), 2 * breaking_in_gap));
    return square(agent->ai->order == MUSTER_ORDER_ATTACK ? FAR : losing_radii * agent->archetype->trace_radius);
}

static bool may_scan(const Agent *agent) {
    const AiState *ai = agent->ai;
    bool is_marching = ai->order == MUSTER_ORDER_MOVE_TO && ai->idle_task <= IDLE_TASK_MOVING;
    return (agent->archetype->config->trace.enable || is_breaking_through(agent)) && !is_marching &&
           ai->order != MUSTER_ORDER_ATTACK && (!ai->is_asleep || agent->archetype->config->sleep.can_trace);
}

int32_t trace_due(const Agent *agent, bool is_in_reach) {
    if (agent->ai->order == MUSTER_ORDER_ATTACK && !agent_has_target(agent)) return agent->tick;
    bool is_engaged = agent_has_target(agent) && (is_in_reach || is_swinging(agent->ai));
    return !is_engaged && may_scan(agent) ? agent->ai->scan_tick : NEVER_TICK;
}

static bool has_lost_target(const Agent *agent) {
    int32_t target = agent_target(agent);
    return !is_present(agent->agents, target) ||
           distance_squared(position_of(agent->agents, target), agent_position(agent)) > losing_distance_squared(agent);
}

void lose_target(const Agent *agent) {
    drop_target(agent);
    if (agent->ai->order == MUSTER_ORDER_ATTACK) agent->ai->order = NO_ORDER;
    agent->ai->scan_tick = agent->tick + 1;
}

void trace(const Agent *agent) {
    AiState *ai = agent->ai;
    if (agent_has_target(agent) && has_lost_target(agent)) {
        lose_target(agent);
        return;
    }
    if (trace_due(agent, has_target_in_reach(agent)) > agent->tick) return;
    if (ai->order == MUSTER_ORDER_ATTACK) {
        take_ordered_target(agent);
        return;
    }
    if (!agent_has_target(agent) && !ai->is_looking) {
        ai->is_looking = true;
        raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_BEGIN, MUSTER_NOBODY);
    }
    ai->scan_tick = next_staggered_tick(agent, agent->archetype->scan_ticks);
    int32_t found = agent->archetype->config->trace.enable ? scan_for_enemy(agent) : agent_target(agent);
    if (found == NO_ROW && is_breaking_through(agent)) found = scan_for_building(agent);
    if (found != NO_ROW) take_target(agent, found);
}
