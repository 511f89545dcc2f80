/* Sizing the tables that are kept by slot, and setting an agent's gauges. */
#include "world/gauges.h"

#include "world/modifiers.h"

static bool has_gauges(const MusterWorld *world) {
    return world->needs_gauges || world->gauges.count > 0;
}

bool slot_tables_reserve(MusterWorld *world, int64_t slots) {
    return (!has_gauges(world) || ARRAY_RESERVE_TOTAL(&world->memory, &world->gauges, slots)) &&
           ARRAY_RESERVE_TOTAL(&world->memory, &world->statuses, slots * statuses_per_agent(world));
}

void slot_tables_fit(MusterWorld *world) {
    int32_t slots = world->row_of_slot.count;
    while (has_gauges(world) && world->gauges.count < slots) world->gauges.items[world->gauges.count++] = (Gauges){0};
    while (world->statuses.count < slots * statuses_per_agent(world))
        world->statuses.items[world->statuses.count++] = (HeldStatus){0};
}

static bool are_statuses_sound(const MusterWorld *world, int32_t slot) {
    int32_t row = world->row_of_slot.items[slot], places = statuses_per_agent(world);
    for (int32_t i = slot * places; i < (slot + 1) * places; i++) {
        const HeldStatus *held = &world->statuses.items[i];
        if (held->index >= world->scenario.statuses.count ||
            (held->team >= MUSTER_TEAM_COUNT && held->team != MUSTER_NO_TEAM))
            return false;
    }
    int32_t set = places > 0 ? status_set_of(&world->statuses.items[(size_t)slot * (size_t)places], places) : 0;
    return row == NO_ROW
               ? set == 0
               : set == world->agents.status_sets[row] && (set != 0) == world->agents.ai_states[row].has_statuses;
}

static bool are_gauges_sound(const MusterWorld *world, int32_t row) {
    const AiState *ai = &world->agents.ai_states[row];
    const CompiledArchetype *archetype = archetype_of(world, row);
    if (world->gauges.count == 0) return !ai->is_casting;
    return !is_alive(ai) || (gauges_of(world, row)->shield <= archetype->max_shield &&
                             gauges_of(world, row)->energy <= archetype->max_energy);
}

bool slot_tables_are_sound(const MusterWorld *world) {
    int32_t slots = world->row_of_slot.count;
    if (world->gauges.count != (has_gauges(world) ? slots : 0) ||
        world->statuses.count != (int64_t)slots * statuses_per_agent(world))
        return false;
    for (int32_t slot = 0; slot < slots; slot++) {
        int32_t row = world->row_of_slot.items[slot];
        if (!are_statuses_sound(world, slot) || (row != NO_ROW && !are_gauges_sound(world, row))) return false;
    }
    return true;
}

static int64_t at_most(int64_t value, int64_t most) {
    return value < most ? value : most;
}

int64_t initial_energy(const CompiledArchetype *archetype) {
    double initial = archetype->config->energy.initial;
    return isnan(initial) ? archetype->max_energy : at_most(to_points(initial), archetype->max_energy);
}

void gauges_start(const MusterWorld *world, int32_t row) {
    const CompiledArchetype *archetype = archetype_of(world, row);
    if (archetype->has_gauges)
        *gauges_of(world, row) = (Gauges){.shield = archetype->max_shield, .energy = initial_energy(archetype)};
}

void gauges_refit(const MusterWorld *world, int32_t row, const int32_t old_keys[MUSTER_MAX_ABILITIES]) {
    if (world->gauges.count == 0) return;
    const CompiledArchetype *archetype = archetype_of(world, row);
    Gauges *gauges = gauges_of(world, row), old = *gauges;
    gauges->shield = at_most(old.shield, archetype->max_shield);
    gauges->energy = at_most(old.energy, archetype->max_energy);
    memset(gauges->ready_ticks, 0, sizeof gauges->ready_ticks);
    for (int32_t i = 0; i < MUSTER_MAX_ABILITIES; i++) {
        int32_t index = find_ability(archetype, old_keys[i]);
        if (index >= 0) gauges->ready_ticks[index] = old.ready_ticks[i];
    }
}

void gauges_clear(const MusterWorld *world, int32_t row) {
    if (world->gauges.count > 0) *gauges_of(world, row) = (Gauges){0};
}
