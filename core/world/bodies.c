/* Reading many agents at once. Rows are sorted by position, so reading them in the order of ids would miss the cache in
 * every column. They are read in their own order instead, and each record is written straight to its rank by id. */
#include "muster/bodies.h"

#include "world/clips.h"
#include "world/teams.h"
#include "world/view.h"

#include <stdlib.h>

static inline bool passes(const Agents *agents, MusterBodyFilter filter, int32_t row) {
    const AiState *ai = &agents->ai_states[row];
    return muster_area_holds(filter.area, agents->x[row], agents->y[row]) &&
           (is_alive(ai) || (filter.has_corpses && ai->life == LIFE_CORPSE)) &&
           (!filter.sight || muster_sight_has_agent(filter.sight, agents->id[row]));
}

int32_t muster_world_body_count(const MusterWorld *world, MusterBodyFilter filter) {
    if (!filter.area && !filter.sight && !filter.has_corpses) return muster_world_living_count(world);
    int32_t count = 0;
    for (int32_t row = 0; row < world->agents.count; row++) count += passes(&world->agents, filter, row);
    return count;
}

static inline MusterBody body_of(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    int64_t most = archetype_of(world, row)->max_health, health = agents->vitals[row].health;
    return (MusterBody){
        .unique_id = agents->id[row],
        .archetype = (uint16_t)tag_archetype(agents->tag[row]),
        .team = (uint16_t)tag_team(agents->tag[row]),
        .position = {agents->x[row], agents->y[row], agents->z[row]},
        .facing = {agents->face_x[row], agents->face_y[row]},
        .health_share = health < most ? (float)health / (float)most : 1,
    };
}

int32_t muster_world_next_bodies(const MusterWorld *world, MusterBodyFilter filter, int32_t *cursor, MusterBody *bodies,
                                 int32_t capacity) {
    int32_t count = 0, row = *cursor;
    for (; row < world->agents.count && count < capacity; row++)
        if (passes(&world->agents, filter, row)) bodies[count++] = body_of(world, row);
    *cursor = row;
    return count;
}

enum { UNRANKED = -1 };

/* Returns an array with an item for each slot. An agent that passes the filter has -1 minus its rank by id, and all
 * other slots have 0. The caller frees the array, which is NULL if memory runs out. */
static int32_t *rank_slots(const MusterWorld *world, MusterBodyFilter filter, int32_t *count) {
    const Agents *agents = &world->agents;
    int32_t *marks = calloc((size_t)world->row_of_slot.count + 1, sizeof *marks), ranked = 0;
    if (!marks) return NULL;
    for (int32_t row = 0; row < agents->count; row++)
        if (passes(agents, filter, row)) marks[agents->slot[row]] = agents->id[row];
    for (int32_t i = 0; i < world->handles_by_id.count; i++) {
        AgentHandle handle = world->handles_by_id.items[i];
        if (handle.slot >= 0 && handle.slot < world->row_of_slot.count && marks[handle.slot] == handle.id)
            marks[handle.slot] = -++ranked;
    }
    *count = ranked;
    return marks;
}

static inline int32_t rank_of(const Agents *agents, const int32_t *marks, int32_t row) {
    return agents->id[row] == 0 ? UNRANKED : -marks[agents->slot[row]] - 1;
}

typedef void RecordWriter(const MusterWorld *world, const MusterSight *sight, int32_t row, void *record);

/* This is always inlined, so that each caller's loop has its own writer in it. */
__attribute__((always_inline)) static inline void *list_by_id(const MusterWorld *world, MusterBodyFilter filter,
                                                              int32_t *count, size_t size, RecordWriter *write) {
    int32_t *marks = rank_slots(world, filter, count);
    char *records = marks ? malloc(((size_t)*count + 1) * size) : NULL;
    for (int32_t row = 0; records && row < world->agents.count; row++) {
        int32_t rank = rank_of(&world->agents, marks, row);
        if (rank != UNRANKED) write(world, filter.sight, row, records + (size_t)rank * size);
    }
    free(marks);
    return records;
}

static void write_body(const MusterWorld *world, const MusterSight *sight, int32_t row, void *record) {
    (void)sight;
    *(MusterBody *)record = body_of(world, row);
}

MusterBody *muster_world_bodies(const MusterWorld *world, MusterBodyFilter filter, int32_t *count) {
    return list_by_id(world, filter, count, sizeof(MusterBody), write_body);
}

static MusterLife life_of(const CompiledArchetype *archetype, const AiState *ai) {
    switch (ai->life) {
    case LIFE_SPAWNED: return archetype->appear_delay_ticks > 0 ? MUSTER_LIFE_HIDDEN : MUSTER_LIFE_APPEARING;
    case LIFE_HIDDEN: return MUSTER_LIFE_HIDDEN;
    case LIFE_APPEARING: return MUSTER_LIFE_APPEARING;
    case LIFE_CORPSE: return MUSTER_LIFE_CORPSE;
    default: return MUSTER_LIFE_ACTIVE;
    }
}

static void write_figure(const MusterWorld *world, const MusterSight *sight, int32_t row, void *record) {
    (void)sight;
    const AiState *ai = &world->agents.ai_states[row];
    const CompiledArchetype *archetype = archetype_of(world, row);
    MusterDebuffs debuffs = debuffs_of(world, row);
    double seconds = state_seconds(world, row, ai->animation);
    *(MusterFigure *)record = (MusterFigure){
        .body = body_of(world, row),
        .shield_share =
            archetype->max_shield > 0 ? (float)gauges_of(world, row)->shield / (float)archetype->max_shield : 0,
        .clip = ai->clip,
        .clip_tick = ai->clip_tick,
        .clip_seconds = (float)(seconds > 0 ? seconds : find_clip(archetype, ai->animation, ai->clip).length),
        .life = (uint8_t)life_of(archetype, ai),
        .animation = ai->animation,
        .debuffs = (uint8_t)((debuffs.is_launched ? MUSTER_IS_LAUNCHED : 0) |
                             (debuffs.slow_stacks > 0 ? MUSTER_IS_SLOWED : 0) |
                             (debuffs.over_time_stacks > 0 ? MUSTER_HAS_DAMAGE_OVER_TIME : 0)),
        .has_statuses = ai->has_statuses,
    };
}

MusterFigure *muster_world_figures(const MusterWorld *world, MusterBodyFilter filter, int32_t *count) {
    return list_by_id(world, filter, count, sizeof(MusterFigure), write_figure);
}

static MusterCombatant combatant_of(const MusterWorld *world, const MusterSight *sight, int32_t row) {
    const Agents *agents = &world->agents;
    const AiState *ai = &agents->ai_states[row];
    Vec velocity = velocity_of(world, row);
    return (MusterCombatant){
        .unique_id = agents->id[row],
        .team = tag_team(agents->tag[row]),
        .archetype = tag_archetype(agents->tag[row]),
        .position = {agents->x[row], agents->y[row], agents->z[row]},
        .velocity = {velocity.x, velocity.y},
        .facing = degrees_of_direction(facing_of(agents, row)),
        .target_id = muster_sight_has_agent(sight, ai->target_id) ? ai->target_id : MUSTER_NOBODY,
        .swing_state = ai->swing,
        .ready_tick = ready_tick_of(world, row),
        .health = agents->vitals[row].health,
    };
}

static void write_combatant(const MusterWorld *world, const MusterSight *sight, int32_t row, void *record) {
    *(MusterCombatant *)record = combatant_of(world, sight, row);
}

MusterCombatant *muster_world_combatants(const MusterWorld *world, MusterBodyFilter filter, int32_t *count) {
    return list_by_id(world, filter, count, sizeof(MusterCombatant), write_combatant);
}

static MusterFullCombatant full_combatant_of(const MusterWorld *world, const MusterSight *sight, int32_t row) {
    enum { STATUS_BITS = 31 };
    MusterFullCombatant combatant = {.base = combatant_of(world, sight, row)};
    for (int32_t i = 0; has_statuses(world, row) && i < statuses_per_agent(world); i++) {
        const HeldStatus *held = &statuses_of(world, row)[i];
        if (held->stacks > 0 && held->index < STATUS_BITS) combatant.statuses |= 1 << held->index;
    }
    if (!archetype_of(world, row)->has_gauges) return combatant;
    const Gauges *gauges = gauges_of(world, row);
    combatant.shield = gauges->shield;
    combatant.energy = gauges->energy;
    for (int32_t i = 0; i < MUSTER_MAX_ABILITIES; i++)
        combatant.cooldowns[i] = max_int(gauges->ready_ticks[i] - world->scalars.tick - 1, 0);
    return combatant;
}

static void write_full_combatant(const MusterWorld *world, const MusterSight *sight, int32_t row, void *record) {
    *(MusterFullCombatant *)record = full_combatant_of(world, sight, row);
}

MusterFullCombatant *muster_world_full_combatants(const MusterWorld *world, MusterBodyFilter filter, int32_t *count) {
    return list_by_id(world, filter, count, sizeof(MusterFullCombatant), write_full_combatant);
}
