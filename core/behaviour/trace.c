/* Taking and dropping targets. */
#include "behaviour/trace.h"

#include "behaviour/attack.h"
#include "behaviour/idle_task.h"
#include "behaviour/scan.h"
#include "behaviour/seek.h"
#include "behaviour/sleep.h"
#include "navigation/navigation.h"
#include "world/pool.h"
#include "world/reach.h"

/* A wary agent asks the pathfinder about the enemies in sight at most once in this time. */
static const double path_check_seconds = 3;

void drop_target(const Agent *agent) {
    AiState *ai = agent->ai;
    if (!agent_has_target(agent)) return;
    stop_aiming(agent, is_present(agent->agents, agent_target(agent)) && !has_target_in_reach(agent)
                           ? MUSTER_ATTACK_OUT_OF_RANGE
                           : MUSTER_ATTACK_INVALID_TARGET);
    raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_LOST, ai->target_id);
    if (ai->chase != CHASE_NONE) raise_event(agent, MUSTER_EVENT_CHASE, MUSTER_CHASE_EXIT, ai->target_id);
    if (ai->move_mode == MOVE_MODE_CHASE || ai->move_mode == MOVE_MODE_WAIT) ai->move_mode = MOVE_MODE_STAND;
    ai->chase = CHASE_NONE;
    ai->target_id = MUSTER_NOBODY;
    agent->agents->target_row[agent->row] = NO_ROW;
}

static void take_target(const Agent *agent, int32_t row) {
    if (row == agent_target(agent)) return;
    bool waits = agent->ai->move_mode == MOVE_MODE_WAIT && agent_has_target(agent);
    drop_target(agent);
    if (waits) agent->ai->move_mode = MOVE_MODE_WAIT; /* A nearer target gives it no more room. */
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
    bool is_enemy = row != NO_ROW && may_target(agent, row);
    if (is_enemy && is_present(agent->agents, row)) {
        take_target(agent, row);
        return;
    }
    drop_target(agent);
    if (!is_enemy || agent->agents->ai_states[row].life >= LIFE_ACTIVE) agent->ai->order = NO_ORDER;
}

static bool is_breaking_through(const Agent *agent) {
    return agent->ai->order == MUSTER_ORDER_ATTACK_MOVE && has_route_flag(agent, ROUTE_BREAKS_THROUGH);
}

static TraceState *trace_state_of(const Agent *agent) {
    return &agent->agents->trace_states[agent->row];
}

static void put_off_path_check(const Agent *agent) {
    trace_state_of(agent)->path_check_tick = agent->tick + world_ticks(agent->world, path_check_seconds);
}

float losing_distance_squared(const Agent *agent) {
    int32_t target = agent_target(agent);
    float losing = losing_distance(agent, target);
    if (is_breaking_through(agent) && archetype_of(agent->world, target)->speed == 0)
        return max_float(square(losing), reach_squared(agent, target, 2 * BREAKING_IN_GAP));
    bool is_provoked = agent->archetype->retaliates && trace_state_of(agent)->provoker_id == agent->ai->target_id;
    return square(agent->ai->order == MUSTER_ORDER_ATTACK || is_provoked ? FAR : losing);
}

/* Returns whether the agent's order leaves it free to pick a target of its own. */
static bool may_pick_target(const Agent *agent) {
    return agent->ai->order != MUSTER_ORDER_ATTACK && !attacks_ground(agent) && has_initiative(agent) &&
           (!is_marching(agent) || agent->archetype->attacks_while_moving);
}

static bool may_scan(const Agent *agent) {
    return (agent->archetype->config->trace.enable || is_breaking_through(agent)) && may_pick_target(agent) &&
           (!agent->ai->is_asleep || agent->archetype->config->sleep.can_trace);
}

int32_t trace_due(const Agent *agent, bool is_in_reach) {
    if (agent->ai->order == MUSTER_ORDER_ATTACK && !agent_has_target(agent)) return agent->tick;
    bool is_engaged = agent_has_target(agent) && (is_in_reach || is_swinging(agent->ai));
    return !is_engaged && may_scan(agent) ? agent->ai->scan_tick : NEVER_TICK;
}

static bool has_lost_target(const Agent *agent) {
    int32_t target = agent_target(agent);
    return !is_present(agent->agents, target) || !may_target(agent, target) ||
           distance_squared(position_of(agent->agents, target), agent_position(agent)) >
               losing_distance_squared(agent) ||
           (agent->ai->order == MUSTER_ORDER_FOLLOW && !may_pick_target(agent));
}

void lose_target(const Agent *agent) {
    if (agent->archetype->retaliates) trace_state_of(agent)->provoker_id = 0;
    drop_target(agent);
    if (agent->ai->order == MUSTER_ORDER_ATTACK) agent->ai->order = NO_ORDER;
    agent->ai->scan_tick = agent->tick + 1;
}

/* A chase is in vain if its route ends out of reach, or leads so far round that the target would be lost on the way.
 * One that was ordered first goes as near as it can. */
static bool is_chase_in_vain(const Agent *agent) {
    if (agent->ai->move_mode != MOVE_MODE_CHASE || !needs_routes(agent->world)) return false;
    const NavState *nav = agent_nav(agent);
    if (nav->route_flags & ROUTE_IS_IN_VAIN && !has_target_in_reach(agent))
        return agent->ai->order != MUSTER_ORDER_ATTACK || agent_progress(agent)->stalled_checks > 0 ||
               nav->waypoint_count == 0 || distance(agent_position(agent), nav->anchor) < 4 * agent->archetype->radius;
    for (int32_t i = 0; i < nav->waypoint_count; i++) {
        if (distance_squared(agent->agents->routes[agent->row].waypoints[i], aim_point(agent)) >
            losing_distance_squared(agent))
            return true;
    }
    return false;
}

static bool is_at_end_of_leash(const Agent *agent) {
    return agent->ai->has_station && agent->ai->move_mode == MOVE_MODE_CHASE && is_on_leash(agent) &&
           distance(agent_position(agent), agent_station(agent)->place) > agent->archetype->leash &&
           !has_target_in_reach(agent);
}

/* Returns whether the agent has given up its target. */
static bool review_target(const Agent *agent) {
    if (has_lost_target(agent)) {
        lose_target(agent);
        if (agent->ai->is_wary) trace_state_of(agent)->path_check_tick = 0;
    } else if (is_chase_in_vain(agent)) {
        if (agent->ai->order == MUSTER_ORDER_ATTACK) put_off_path_check(agent);
        lose_target(agent);
        agent->ai->is_wary = true;
    } else if (is_at_end_of_leash(agent)) {
        lose_target(agent);
        go_back(agent);
    }
    return !agent_has_target(agent);
}

void note_provocation(const Agent *agent, int32_t instigator_id) {
    if (agent_has_target(agent) && trace_state_of(agent)->provoker_id == agent->ai->target_id) return;
    trace_state_of(agent)->provoker_id = instigator_id;
    agent->agents->think_due[agent->row] = agent->tick;
}

/* Under fog an attacker that is out of sight cannot be a target, so the agent goes to look where the blow came from. */
static void retaliate(const Agent *agent) {
    int32_t id = trace_state_of(agent)->provoker_id;
    if (id <= 0 || id == agent->ai->target_id) return;
    trace_state_of(agent)->provoker_id = 0;
    int32_t row = pool_find(agent->world, id);
    if (agent_has_target(agent) || !is_present(agent->agents, row) || !may_pick_target(agent) || agent->ai->is_asleep ||
        !may_target(agent, row) || !is_worth_chasing(agent, row))
        return;
    if (agent->world->scenario.fog && !is_in_sight(agent, row)) {
        if (can_chase(agent)) investigate(agent, position_of(agent->agents, row));
        return;
    }
    take_target(agent, row);
    trace_state_of(agent)->provoker_id = id;
}

/* One that retaliates stays wary while an attacker that it cannot get at goes on hitting it from beyond its sight. */
static bool is_under_fire(const Agent *agent) {
    return agent->archetype->retaliates &&
           agent->tick < agent->ai->flinch_end_tick + world_ticks(agent->world, path_check_seconds);
}

static void scan(const Agent *agent) {
    AiState *ai = agent->ai;
    if (!agent_has_target(agent) && !ai->is_looking) {
        ai->is_looking = true;
        raise_event(agent, MUSTER_EVENT_TRACE, MUSTER_TRACE_BEGIN, MUSTER_NOBODY);
    }
    ai->scan_tick = next_staggered_tick(agent, agent->archetype->scan_ticks);
    ScanResult found = {agent_target(agent), false};
    if (agent->archetype->config->trace.enable) found = scan_for_enemy(agent, WITHOUT_PATHS);
    if (found.row == NO_ROW && is_breaking_through(agent)) found.row = scan_for_building(agent);
    if (found.row != NO_ROW) take_target(agent, found.row);
    if (found.row == NO_ROW && !found.has_doubts && !is_under_fire(agent)) ai->is_wary = false;
    if (found.has_doubts && agent->tick >= trace_state_of(agent)->path_check_tick)
        defer(agent, DEFERRED_PATH_CHECK, (Deferred){0});
}

void trace_by_paths(const Agent *agent) {
    put_off_path_check(agent);
    if (is_swinging(agent->ai)) return;
    int32_t row = scan_for_enemy(agent, WITH_PATHS).row;
    if (row != NO_ROW) take_target(agent, row);
}

void trace(const Agent *agent) {
    if (agent_has_target(agent) && review_target(agent)) return;
    if (agent->archetype->retaliates) retaliate(agent);
    if (agent_has_target(agent) && (is_swinging(agent->ai) || has_target_in_reach(agent))) return;
    if (trace_due(agent, false) > agent->tick) return;
    if (agent->ai->order == MUSTER_ORDER_ATTACK) {
        take_ordered_target(agent);
    } else {
        scan(agent);
    }
}
