/* Whether an agent can strike its target from where it stands, and whether it may go after one that it cannot. */
#pragma once

#include "world/agent.h"
#include "world/selector.h"

/* Returns whether `attack.targets` lets an agent of that archetype pick the one in `row`. */
static inline bool is_fair_game(const MusterWorld *world, const CompiledArchetype *archetype, Source source,
                                int32_t row) {
    int32_t tag = world->agents.tag[row];
    if (!(teams_in_relation(&world->relations, source.team, archetype->target_relation) >> tag_team(tag) & 1))
        return false;
    if (!archetype->asks_selector) return archetype->target_types >> tag_archetype(tag) % 64 & 1;
    return world->agents.id[row] != source.id &&
           selector_keeps(world, archetype->config->attack.targets.items, source, row);
}

static inline bool may_target(const Agent *agent, int32_t row) {
    return is_fair_game(agent->world, agent->archetype, source_of_row(agent->world, agent->row), row);
}

/* Returns the square of the distance between centres at which the agent can strike the one in `row`. The extra
 * millimetre lets two circles that rest against each other count as touching. */
static inline float reach_squared(const Agent *agent, int32_t row, float tolerance) {
    return square(agent->archetype->range + tolerance + agent->archetype->radius +
                  archetype_of(agent->world, row)->radius + 0.001f);
}

/* This asks about distance alone. */
static inline bool is_within_range(const Agent *agent, int32_t row, float tolerance) {
    return distance_squared(position_of(agent->agents, row), agent_position(agent)) <=
           reach_squared(agent, row, tolerance);
}

static inline bool may_lack_line(const Agent *agent) {
    const Terrain *terrain = &agent->world->terrain;
    return terrain->obstacles.count + terrain->map.rows > 0 && agent->archetype->needs_clear_line &&
           agent->world->rules->terrain_stops_blows;
}

/* Returns whether terrain would let a blow or shot from `from` get to a circle. */
bool has_line_to_circle(const Agent *agent, Vec from, Vec centre, float radius);

static inline bool has_line(const Agent *agent, Vec from, int32_t row) {
    return !may_lack_line(agent) || archetype_of(agent->world, row)->flies ||
           has_line_to_circle(agent, from, position_of(agent->agents, row), archetype_of(agent->world, row)->radius);
}

static inline bool can_strike_from(const Agent *agent, Vec from, int32_t row, float tolerance) {
    return distance_squared(position_of(agent->agents, row), from) <= reach_squared(agent, row, tolerance) &&
           has_line(agent, from, row);
}

static inline bool is_within_reach(const Agent *agent, int32_t row, float tolerance) {
    return can_strike_from(agent, agent_position(agent), row, tolerance);
}

static inline bool attacks_ground(const Agent *agent) {
    return agent->ai->order == MUSTER_ORDER_ATTACK_GROUND;
}

/* Returns whether the agent could strike the point of its ATTACK_GROUND order. */
bool has_ground_in_reach(const Agent *agent, float tolerance);

/* The point of an ATTACK_GROUND order counts as a target. */
static inline bool has_target_in_reach(const Agent *agent) {
    if (attacks_ground(agent)) return has_ground_in_reach(agent, 0);
    return is_present(agent->agents, agent_target(agent)) && is_within_reach(agent, agent_target(agent), 0);
}

/* Returns the place of the agent's target, or the point that it attacks. */
static inline Vec aim_point(const Agent *agent) {
    return attacks_ground(agent) ? agent_nav(agent)->ordered_to : position_of(agent->agents, agent_target(agent));
}

/* Returns whether the agent is on a way from which no enemy draws it. */
static inline bool is_marching(const Agent *agent) {
    const AiState *ai = agent->ai;
    return (ai->order == MUSTER_ORDER_MOVE_TO && ai->idle_task <= IDLE_TASK_MOVING) ||
           (ai->order == MUSTER_ORDER_FOLLOW && ai->idle_task != IDLE_TASK_ESCORTING) ||
           ai->order == MUSTER_ORDER_CAST || (ai->order == MUSTER_ORDER_STEER && agent_options(agent)->top_speed > 0);
}

/* Returns whether the agent would walk after a target that is out of reach. */
static inline bool can_chase(const Agent *agent) {
    uint8_t order = agent->ai->order;
    return agent->archetype->speed > 0 && order != MUSTER_ORDER_HOLD && order != MUSTER_ORDER_STEER &&
           (agent->archetype->config->chase.enable || order == MUSTER_ORDER_ATTACK) &&
           !(agent->archetype->attacks_while_moving && is_marching(agent));
}
