/* Who is in a battle, which slot each has, and whom each observes. A newcomer takes a slot that was never used, or else
 * one whose agent is gone. While its team has neither, it is seen by others but takes no actions. */
#include "env/battle.h"

#include "world/modifiers.h"
#include "world/teams.h"
#include "world/vision_tree.h"

static bool is_in_play(const MusterWorld *world, int32_t row) {
    return row != NO_ROW && is_alive(&world->agents.ai_states[row]);
}

/* An agent that has changed its team gives up its slot too. */
static void release_slots(EnvBattle *battle, int32_t team) {
    const MusterTeamSlots *range = &battle->env->layout.teams[team];
    for (int32_t index = range->first_slot; index < range->first_slot + range->slot_count; index++) {
        EnvSlot *slot = &battle->slots[index];
        int32_t row = slot->agent.id ? row_of(battle->world, slot->agent) : NO_ROW;
        slot->unit = NO_UNIT;
        if (is_in_play(battle->world, row) && team_of(battle->world, row) == team) {
            battle->slots_of_pool.items[slot->agent.slot] = index;
        } else {
            slot->agent.id = 0;
        }
    }
}

/* The cursor passes over the team's slots twice, the first time for those that were never used. */
static int32_t take_slot(EnvBattle *battle, int32_t team, int32_t *cursor, AgentHandle agent) {
    const MusterTeamSlots *range = &battle->env->layout.teams[team];
    for (; *cursor < 2 * range->slot_count; ++*cursor) {
        int32_t index = range->first_slot + *cursor % range->slot_count;
        EnvSlot *slot = &battle->slots[index];
        if (slot->agent.id || (slot->was_used && *cursor < range->slot_count)) continue;
        *slot = (EnvSlot){agent, .was_used = true};
        return index;
    }
    return NO_SLOT;
}

bool roster_update(EnvBattle *battle) {
    const MusterWorld *world = battle->world;
    Memory *memory = &battle->env->memory;
    if (!ARRAY_RESERVE_TOTAL(memory, &battle->units, muster_world_living_count(world)) ||
        !ARRAY_RESERVE_TOTAL(memory, &battle->slots_of_pool, world->row_of_slot.count))
        return false;
    for (int32_t i = 0; i < world->row_of_slot.count; i++) battle->slots_of_pool.items[i] = NO_SLOT;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) release_slots(battle, team);
    int32_t cursors[MUSTER_TEAM_COUNT] = {0};
    battle->units.count = 0;
    for (int32_t i = 0; i < world->handles_by_id.count; i++) {
        AgentHandle agent = world->handles_by_id.items[i];
        int32_t row = row_of(world, agent);
        if (!is_in_play(world, row)) continue;
        int32_t team = team_of(world, row), slot = battle->slots_of_pool.items[agent.slot];
        if (slot == NO_SLOT) slot = take_slot(battle, team, &cursors[team], agent);
        if (slot != NO_SLOT) battle->slots[slot].unit = battle->units.count;
        battle->units.items[battle->units.count++] =
            (Unit){position_of(&world->agents, row), agent.id, row, team, .slot = slot};
    }
    return true;
}

static bool mark_seen(EnvBattle *battle, uint32_t side) {
    MusterWorld *world = battle->world;
    VisionTree tree;
    if (world->scenario.fog && !vision_tree_build_in_scratch(world, side, &tree)) return false;
    for (Unit *unit = battle->units.items; unit < battle->units.items + battle->units.count; unit++) {
        unit->is_seen = !world->scenario.fog || side >> unit->team & 1 ||
                        vision_tree_sees(&tree, unit->position, archetype_of(world, unit->row)->radius);
    }
    return true;
}

bool roster_survey(EnvBattle *battle, int32_t team) {
    Memory *memory = &battle->env->memory;
    uint32_t side = battle->world->relations.allies[team];
    battle->allies.points.count = battle->enemies.points.count = 0;
    if (battle->units.count == 0) return true;
    if (!mark_seen(battle, side)) return false;
    for (int32_t i = 0; i < battle->units.count; i++) {
        const Unit *unit = &battle->units.items[i];
        PointTree *tree = side >> unit->team & 1 ? &battle->allies : &battle->enemies;
        if (!unit->is_seen) continue;
        TreePoint *point = ARRAY_ADD(memory, &tree->points);
        if (!point) return false;
        *point = (TreePoint){unit->position, i};
    }
    return point_tree_build(memory, &battle->allies) && point_tree_build(memory, &battle->enemies);
}

static int32_t list_by_slot(const EnvBattle *battle, uint32_t teams, NearestQuery query, int32_t *listed) {
    int32_t count = 0;
    for (; teams; teams &= teams - 1) {
        const MusterTeamSlots *range = &battle->env->layout.teams[__builtin_ctz(teams)];
        for (int32_t slot = range->first_slot; slot < range->first_slot + range->slot_count; slot++) {
            int32_t index = battle->slots[slot].unit;
            if (index == query.left_out) continue;
            const Unit *other = index == NO_UNIT ? NULL : &battle->units.items[index];
            bool is_seen =
                other && other->is_seen && distance_squared(other->position, query.centre) <= query.radius_squared;
            listed[count++] = is_seen ? index : NO_UNIT;
        }
    }
    return count;
}

/* Any full list of neighbours bounds the search for a unit's own, and that of a unit nearby bounds it tightly. */
static float reach_of_guess(const EnvBattle *battle, NearestQuery query, int32_t nearby_unit, const int32_t *guess) {
    float farthest = 0;
    if (query.most == 0 || guess[query.most - 1] == NO_UNIT) return query.radius_squared;
    for (int32_t i = 0; i < query.most; i++) {
        const Unit *other = &battle->units.items[guess[i] == query.left_out ? nearby_unit : guess[i]];
        farthest = max_float(farthest, distance_squared(other->position, query.centre));
    }
    return min_float(farthest, query.radius_squared);
}

int32_t *roster_neighbours(const EnvBattle *battle, int32_t index, int32_t nearby_unit) {
    const MusterEnv *env = battle->env;
    const Unit *unit = &battle->units.items[index];
    const Relations *relations = &battle->world->relations;
    float radius = env->config.sight == MUSTER_SIGHT_OWN ? sight_of(battle->world, unit->row) : FAR;
    int32_t *neighbours = neighbours_of(battle, index);
    const int32_t *guess = nearby_unit == NO_UNIT ? NULL : neighbours_of(battle, nearby_unit);
    for (MusterObservationSection section = MUSTER_SECTION_ALLIES; section <= MUSTER_SECTION_ENEMIES; section++) {
        bool are_allies = section == MUSTER_SECTION_ALLIES;
        NearestQuery query = {unit->position, square(radius), index, env->layout.observation[section].rows};
        uint32_t teams = teams_in_relation(relations, unit->team, are_allies ? MUSTER_SIDE : MUSTER_ENEMY);
        if (guess && env->config.neighbour_order != MUSTER_BY_SLOT) {
            query.radius_squared = reach_of_guess(battle, query, nearby_unit, guess);
            guess += query.most;
        }
        int32_t count = env->config.neighbour_order == MUSTER_BY_SLOT
                            ? list_by_slot(battle, teams, query, neighbours)
                            : point_tree_nearest(are_allies ? &battle->allies : &battle->enemies, query, neighbours);
        while (count < query.most) neighbours[count++] = NO_UNIT;
        neighbours += query.most;
    }
    return neighbours_of(battle, index);
}
