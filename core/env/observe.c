/* Writing observations and the global state. Each unit's body is described once, and copied to every row that shows it.
 * A row that shows nobody is all zero. */
#include "env/battle.h"

#include "navigation/navigation.h"
#include "world/view.h"

/* Distances and heights are given in this many metres. */
static const float unit_metres = 10;
static const float first_ring_metres = 2;
enum { AGENTS_PER_TASK = 512 };

static float share_of(int64_t part, int64_t whole) {
    return whole > 0 ? (float)part / (float)whole : 0;
}

static void describe_gauges(const MusterEnvLayout *layout, const MusterWorld *world, int32_t row, float *body) {
    const CompiledArchetype *archetype = archetype_of(world, row);
    const Gauges *gauges = gauges_of(world, row);
    const int32_t *starts = layout->body_starts;
    if (archetype->max_shield > 0)
        body[starts[MUSTER_FEATURE_SHIELD]] = share_of(gauges->shield, archetype->max_shield);
    if (archetype->max_energy > 0)
        body[starts[MUSTER_FEATURE_ENERGY]] = share_of(gauges->energy, archetype->max_energy);
    for (int32_t i = 0; i < archetype->config->abilities.count; i++) {
        body[starts[MUSTER_FEATURE_ABILITY] + i] =
            share_of(max_int(gauges->ready_ticks[i] - world->scalars.tick - 1, 0),
                     world_ticks(world, archetype->config->abilities.items[i].cooldown));
    }
}

static void describe_body(const MusterEnvLayout *layout, const MusterWorld *world, int32_t row, float *body) {
    const int32_t *starts = layout->body_starts;
    const CompiledArchetype *archetype = archetype_of(world, row);
    body[starts[MUSTER_FEATURE_HEALTH]] = share_of(world->agents.vitals[row].health, archetype->max_health);
    body[starts[MUSTER_FEATURE_COOLDOWN]] =
        (float)(ready_tick_of(world, row) - world->scalars.tick - 1) * world->tick_seconds;
    if (archetype->has_gauges) describe_gauges(layout, world, row, body);
    for (int32_t i = 0; has_statuses(world, row) && i < statuses_per_agent(world); i++) {
        const HeldStatus *held = &statuses_of(world, row)[i];
        int32_t feature = starts[MUSTER_FEATURE_STATUS] + held->index;
        if (held->stacks > 0 && feature < starts[MUSTER_FEATURE_TYPE]) body[feature] = 1;
    }
    int32_t feature = starts[MUSTER_FEATURE_TYPE] + tag_archetype(world->agents.tag[row]) - layout->first_type;
    if (feature >= starts[MUSTER_FEATURE_TYPE] && feature < body_size(layout)) body[feature] = 1;
}

static bool describe_bodies(EnvBattle *battle) {
    const MusterEnvLayout *layout = &battle->env->layout;
    size_t size = (size_t)body_size(layout), count = (size_t)battle->units.count;
    if (!ARRAY_RESERVE_TOTAL(&battle->env->memory, &battle->bodies, (int64_t)(count * size + 1))) return false;
    memset(battle->bodies.items, 0, count * size * sizeof(float));
    for (size_t i = 0; i < count; i++)
        describe_body(layout, battle->world, battle->units.items[i].row, battle->bodies.items + i * size);
    return true;
}

/* This and the next two return the end of the row that they wrote. */
static float *copy_body(const EnvBattle *battle, int32_t unit, float *row) {
    size_t size = (size_t)body_size(&battle->env->layout);
    memcpy(row, battle->bodies.items + (size_t)unit * size, size * sizeof *row);
    return row + size;
}

static float *write_own_row(const EnvBattle *battle, int32_t unit, float *row) {
    Vec position = battle->units.items[unit].position;
    row[0] = 1;
    row[1] = position.x / battle->world->size.x;
    row[2] = position.y / battle->world->size.y;
    return copy_body(battle, unit, row + OWN_FEATURES);
}

static float *write_neighbour_row(const EnvBattle *battle, const Unit *unit, int32_t index, float *row) {
    if (index == NO_UNIT) return row + NEIGHBOUR_FEATURES + body_size(&battle->env->layout);
    const Unit *other = &battle->units.items[index];
    Vec offset = vec_scale(vec_subtract(other->position, unit->position), 1 / unit_metres);
    row[0] = 1;
    row[1] = vec_length(offset);
    row[2] = offset.x;
    row[3] = offset.y;
    row[4] = unit_has_in_range(battle, unit, other);
    return copy_body(battle, index, row + NEIGHBOUR_FEATURES);
}

static void write_terrain(const EnvBattle *battle, const Unit *unit, float *cell) {
    const Terrain *terrain = &battle->world->terrain;
    Mover body = wary_body_of(archetype_of(battle->world, unit->row));
    for (int32_t ring = 0; ring < battle->env->config.terrain_rings; ring++) {
        for (int32_t i = 0; i < DIRECTION_COUNT; i++) {
            Vec point = vec_along(unit->position, env_directions[i], first_ring_metres * (float)(1 << ring));
            *cell++ = !terrain_has_room(terrain, &body, point);
            if (terrain->map.heights)
                *cell++ =
                    (terrain_height_at(terrain, point) - terrain_height_at(terrain, unit->position)) / unit_metres;
        }
    }
}

typedef struct {
    float *observation;
    uint8_t *mask;
} AgentCells;

static AgentCells clear_agent(const EnvBattle *battle, int32_t agent, int32_t unique_id) {
    const MusterEnvLayout *layout = &battle->env->layout;
    size_t size = (size_t)layout->observation_size, action_count = (size_t)layout->action_count;
    AgentCells cells = {(float *)cells_of(battle, MUSTER_ARRAY_OBSERVATIONS) + (size_t)agent * size,
                        (uint8_t *)cells_of(battle, MUSTER_ARRAY_MASKS) + (size_t)agent * action_count};
    memset(cells.observation, 0, size * sizeof(float));
    memset(cells.mask, 0, action_count);
    cells.mask[MUSTER_ACTION_NONE] = unique_id == 0;
    ((int32_t *)cells_of(battle, MUSTER_ARRAY_UNIQUE_IDS))[agent] = unique_id;
    return cells;
}

static void observe_unit(const EnvBattle *battle, int32_t index, int32_t nearby_unit) {
    const Unit *unit = &battle->units.items[index];
    AgentCells cells = clear_agent(battle, agent_of(battle, index), unit->id);
    const int32_t *neighbours = roster_neighbours(battle, index, nearby_unit);
    float *row = write_own_row(battle, index, cells.observation);
    for (int32_t i = 0; i < neighbour_count(&battle->env->layout); i++)
        row = write_neighbour_row(battle, unit, neighbours[i], row);
    write_terrain(battle, unit, row);
    actions_write_mask(battle, unit, neighbours, cells.mask);
}

typedef struct {
    const EnvBattle *battle;
    int32_t team;
} TeamObservation;

/* In the tree's order each unit is near the one before it. */
static void observe_part(void *argument, int32_t part) {
    const TeamObservation *task = argument;
    const EnvBattle *battle = task->battle;
    int32_t end = min_int((part + 1) * AGENTS_PER_TASK, battle->allies.points.count), last = NO_UNIT;
    for (int32_t i = part * AGENTS_PER_TASK; i < end; i++) {
        int32_t index = battle->allies.points.items[i].index;
        if (battle->units.items[index].team != task->team || battle->units.items[index].slot == NO_SLOT) continue;
        observe_unit(battle, index, last);
        last = index;
    }
}

static bool observe_team(EnvBattle *battle, int32_t team) {
    const MusterTeamSlots *slots = &battle->env->layout.teams[team];
    if (!roster_survey(battle, team)) return false;
    for (int32_t i = 0; i < slots->slot_count; i++) {
        if (battle->slots[slots->first_slot + i].unit == NO_UNIT) clear_agent(battle, slots->first_agent + i, 0);
    }
    run_in_parallel(battle->world, battle->allies.points.count / AGENTS_PER_TASK + 1, observe_part,
                    &(TeamObservation){battle, team});
    return true;
}

static void write_state(const EnvBattle *battle) {
    const MusterEnvLayout *layout = &battle->env->layout;
    float *row = clear_cells(battle, MUSTER_ARRAY_STATE);
    for (int32_t slot = 0; slot < layout->slot_count; slot++, row += OWN_FEATURES + body_size(layout)) {
        if (battle->slots[slot].unit != NO_UNIT) write_own_row(battle, battle->slots[slot].unit, row);
    }
    *row = share_of(battle->world->scalars.tick, battle->world->scenario.max_ticks);
}

bool observe(EnvBattle *battle) {
    const MusterEnv *env = battle->env;
    if (!roster_update(battle) || !describe_bodies(battle)) return false;
    for (uint32_t teams = env->controlled_teams; teams; teams &= teams - 1) {
        if (!observe_team(battle, __builtin_ctz(teams))) return false;
    }
    if (env->config.has_state) write_state(battle);
    return true;
}
