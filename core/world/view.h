/* Values that are computed from an agent's state, and that both views and events report. */
#pragma once

#include "world/modifiers.h"

static inline MusterStatistics statistics_of(const MusterWorld *world, int32_t row) {
    const Vitals *vitals = &world->agents.vitals[row];
    int32_t last_tick = is_alive(&world->agents.ai_states[row]) ? world->scalars.tick : vitals->life_tick;
    float seconds = (float)(last_tick - vitals->spawn_tick) / (float)world->scenario.tick_rate;
    return (MusterStatistics){vitals->damage, vitals->damage_taken, vitals->score, vitals->kills, seconds};
}

/* Returns the agent's velocity over the ground, in m/s. The kernels keep that of its walk as if the ground were plain.
 */
static inline Vec velocity_of(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    Vec walking = {agents->vx[row], agents->vy[row]};
    if (world->terrain.map.is_uneven && !archetype_of(world, row)->flies)
        walking = vec_scale(walking, map_speed_at(&world->terrain.map, position_of(agents, row)));
    if (agents->ai_states[row].idle_task == IDLE_TASK_STEERING) { /* It may be pressing against the field's edge. */
        Vec at = position_of(agents, row), next = vec_along(at, walking, world->tick_seconds);
        Vec kept = terrain_keep_on_field(&world->terrain, next, archetype_of(world, row)->radius);
        walking = (Vec){kept.x == at.x ? 0 : walking.x, kept.y == at.y ? 0 : walking.y};
    }
    return vec_add(walking, agents->debuff_states[row].thrown_velocity);
}

static inline MusterDebuffs debuffs_of(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    const AiState *ai = &agents->ai_states[row];
    const DebuffState *debuff_state = &agents->debuff_states[row];
    if (!is_alive(ai)) return (MusterDebuffs){.speed_factor = 1};
    return (MusterDebuffs){ai->is_thrown &&
                               (agents->vitals[row].launcher_id != MUSTER_NOBODY || is_present(agents, row)),
                           debuff_state->slow_stacks, debuff_state->over_time_stacks, speed_factor_of(world, row),
                           debuff_state->over_time_left};
}

/* Returns the first tick in which the agent could begin a swing. */
static inline int32_t ready_tick_of(const MusterWorld *world, int32_t row) {
    const AiState *ai = &world->agents.ai_states[row];
    const CompiledArchetype *archetype = archetype_of(world, row);
    int32_t next = world->scalars.tick + 1;
    if (ai->swing == MUSTER_SWING_AIMING) return max_int(next, ai->swing_tick);
    int32_t complete = ai->swing == MUSTER_SWING_IDLE
                           ? next
                           : ai->swing_tick + hastened(world, row, archetype->swing_ticks + archetype->cooldown_ticks);
    return max_int(next, complete) + hastened(world, row, archetype->aim_ticks);
}
