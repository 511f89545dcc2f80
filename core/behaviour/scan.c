/* Ranking the enemies in sight. */
#include "behaviour/scan.h"

#include "navigation/buildings.h"
#include "navigation/navigation.h"
#include "terrain/sight_line.h"

/* Of two enemies, the agent prefers the one of lower rank, then of lower score, and then of lower id. */
typedef struct {
    int32_t rank;
    double score;
    int32_t id, row;
} TargetCandidate;

static const TargetCandidate no_candidate = {.rank = INT32_MAX, .row = NO_ROW};

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const Agent *agent;
    ScanMode mode;
    bool chases;
    float sight_squared;
    bool prefers_reach; /* The agent ranks first the enemies that it can strike from where it stands. */
    TargetCandidate best, best_in_doubt;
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

/* Takes the square of the distance to another agent's centre, and returns that of the distance at which it is seen. */
static float seen_distance_squared(const Agent *agent, int32_t row, float squared) {
    float allowance = edge_allowance(agent, row);
    return allowance > 0 ? square(max_float(sqrtf(squared) - allowance, 0)) : squared;
}

/* Returns the index of the first of `trace.priorities` that keeps the other agent, or their count. */
static int32_t priority_of(const Agent *agent, int32_t row) {
    const MusterSelectorList *priorities = &agent->archetype->config->trace.priorities;
    int32_t index = 0;
    while (index < priorities->count &&
           !selector_keeps(agent->world, &priorities->items[index], source_of_row(agent->world, agent->row), row))
        index++;
    return index;
}

static TargetCandidate candidate_of(const Scan *scan, int32_t row, float squared, float seen_squared) {
    const Agent *agent = scan->agent;
    bool is_out_of_reach =
        scan->prefers_reach && (squared > reach_squared(agent, row, 0) || !has_line(agent, agent_position(agent), row));
    int32_t rank = is_out_of_reach * (agent->archetype->config->trace.priorities.count + 1) + priority_of(agent, row);
    return (TargetCandidate){rank, score_of(agent, row, seen_squared), agent->agents->id[row], row};
}

static bool is_better(TargetCandidate a, TargetCandidate b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    return a.score != b.score ? a.score < b.score : a.id < b.id;
}

static bool is_hidden(const Agent *agent, int32_t row) {
    const MusterScenario *scenario = &agent->world->scenario;
    if (!agent->archetype->config->trace.line_of_sight && !(scenario->fog && scenario->fog_line_of_sight)) return false;
    if (agent->archetype->flies) return false;
    const Terrain *terrain = &agent->world->terrain;
    Vec from = agent_position(agent), to = position_of(agent->agents, row);
    if (edge_allowance(agent, row) > 0) to = nearest_in_circle(to, edge_allowance(agent, row), from);
    return !terrain_sees(terrain, eye_at(terrain, from), eye_at(terrain, to));
}

static bool is_in_view(const Agent *agent, int32_t row, float squared) {
    float view_cosine = agent->archetype->view_cosine;
    Vec offset = vec_subtract(position_of(agent->agents, row), agent_position(agent));
    return view_cosine < -1 || vec_dot(offset, facing_of(agent->agents, agent->row)) >= view_cosine * sqrtf(squared);
}

bool is_in_sight(const Agent *agent, int32_t row) {
    float squared = distance_squared(position_of(agent->agents, row), agent_position(agent));
    return seen_distance_squared(agent, row, squared) <= square(sight_of(agent->world, agent->row)) &&
           !is_hidden(agent, row);
}

static bool is_within_leash(const Agent *agent, int32_t row) {
    if (!is_on_leash(agent)) return true;
    Vec station = agent->ai->has_station ? agent_station(agent)->place : agent_position(agent);
    return distance_squared(station, position_of(agent->agents, row)) <=
               reach_squared(agent, row, agent->archetype->leash) ||
           is_within_reach(agent, row, 0);
}

static bool has_straight_way(const Agent *agent, int32_t row) {
    if (agent->archetype->flies) return true;
    Mover mover = wary_body_of(agent->archetype);
    mover.buildings = buildings_in_the_way(agent, false);
    Vec from = agent_position(agent);
    Vec end = nearest_in_circle(position_of(agent->agents, row), sqrtf(reach_squared(agent, row, 0)), from);
    return terrain_lets_walk(&agent->world->terrain, &mover, from, end, mover.radius * FIT_FRACTION) &&
           has_line(agent, end, row);
}

bool is_worth_chasing(const Agent *agent, int32_t row) {
    return is_within_leash(agent, row) && (!agent->ai->is_wary || has_straight_way(agent, row));
}

static bool can_get_at(Scan *scan, TargetCandidate candidate) {
    const Agent *agent = scan->agent;
    if (!agent->ai->is_wary || has_straight_way(agent, candidate.row)) return true;
    if (scan->mode == WITH_PATHS)
        return agent->world->rules->pathfinder->can_get_at(agent, candidate.row, losing_distance(agent, candidate.row));
    if (is_better(candidate, scan->best_in_doubt)) scan->best_in_doubt = candidate;
    return false;
}

/* A search for the nearest need look no farther than the best so far. */
static void narrow(Scan *scan, float seen_squared) {
    const Agent *agent = scan->agent;
    if (agent->archetype->config->trace.sort_mode != MUSTER_NEAREST || scan->best.rank != 0) return;
    if (scan->search.reaches_edges)
        seen_squared = square(sqrtf(seen_squared) + agent->world->grid.largest_radius + SEARCH_MARGIN);
    scan->search.radius_squared = min_float(scan->search.radius_squared, seen_squared);
}

static void consider(GridSearch *search, int32_t row, float squared) {
    Scan *scan = (Scan *)search;
    const Agent *agent = scan->agent;
    float seen_squared = search->reaches_edges ? seen_distance_squared(agent, row, squared) : squared;
    if (seen_squared > scan->sight_squared) return;
    TargetCandidate candidate = candidate_of(scan, row, squared, seen_squared);
    if (!is_better(candidate, scan->best) || !is_in_view(agent, row, squared) || is_hidden(agent, row)) return;
    if (agent->archetype->config->attack.targets.items && !may_target(agent, row)) return;
    if (scan->chases && (!is_within_leash(agent, row) || !can_get_at(scan, candidate))) return;
    scan->best = candidate;
    narrow(scan, seen_squared);
}

/* Most agents want the nearest enemy, and most often that one will do. Returns whether it has settled the scan. */
static bool try_nearest(Scan *scan) {
    const MusterWorld *world = scan->agent->world;
    if (scan->agent->archetype->config->trace.sort_mode != MUSTER_NEAREST || scan->search.reaches_edges) return false;
    Nearest nearest = world->kernels->find_nearest(&world->grid, scan->search);
    if (nearest.row == NO_ROW) return true;
    if (nearest.is_tied) return false;
    if (nearest.row != scan->best.row) consider(&scan->search, nearest.row, nearest.distance_squared);
    return scan->best.row == nearest.row && scan->best.rank == 0;
}

/* An agent that will not chase prefers those in reach, and so does one whose target is near but behind a wall. */
ScanResult scan_for_enemy(const Agent *agent, ScanMode mode) {
    int32_t target = agent_target(agent);
    bool may_meet_larger =
        agent->world->grid.largest_radius > agent->archetype->radius && agent->world->rules->finds_bodies_by_edge;
    float sight_squared = square(sight_of(agent->world, agent->row));
    uint32_t teams = teams_in_relation(&agent->world->relations, agent_team(agent), agent->archetype->target_relation);
    Scan scan = {{agent_position(agent), sight_squared, teams, consider, may_meet_larger},
                 agent,
                 mode,
                 can_chase(agent),
                 sight_squared,
                 .best = no_candidate,
                 .best_in_doubt = no_candidate};
    scan.prefers_reach =
        !scan.chases || (target != NO_ROW && may_lack_line(agent) && is_within_range(agent, target, 0));
    if (target != NO_ROW) {
        float squared = distance_squared(position_of(agent->agents, target), agent_position(agent));
        scan.best = candidate_of(&scan, target, squared, seen_distance_squared(agent, target, squared));
        narrow(&scan, seen_distance_squared(agent, target, squared));
    }
    if (!try_nearest(&scan)) agent->world->kernels->search(&agent->world->grid, &scan.search);
    return (ScanResult){scan.best.row, is_better(scan.best_in_doubt, scan.best)};
}

static void consider_building(GridSearch *search, int32_t row, float squared) {
    Scan *scan = (Scan *)search;
    const CompiledArchetype *archetype = archetype_of(scan->agent->world, row);
    TargetCandidate candidate = {0, sqrtf(squared) - archetype->radius, scan->agent->agents->id[row], row};
    if (archetype->speed == 0 && is_better(candidate, scan->best) &&
        is_within_reach(scan->agent, row, BREAKING_IN_GAP) && may_target(scan->agent, row))
        scan->best = candidate;
}

int32_t scan_for_building(const Agent *agent) {
    float reach = agent->archetype->radius + agent->archetype->range + BREAKING_IN_GAP;
    Scan scan = {.search = {agent_position(agent), square(reach), agent_enemies(agent), consider_building, true},
                 .agent = agent,
                 .best = no_candidate};
    agent->world->kernels->search(&agent->world->grid, &scan.search);
    return scan.best.row;
}
