/* The one place that works out what an agent's statuses and slows make of it. No result is stored, so none can go
 * stale. Statuses change only in the react phase, in which each agent asks about itself alone. */
#pragma once

#include "world/gauges.h"

static inline HeldStatus *statuses_of(const MusterWorld *world, int32_t row) {
    return &world->statuses.items[(size_t)world->agents.slot[row] * (size_t)statuses_per_agent(world)];
}

static inline const MusterStatusConfig *config_of_status(const MusterWorld *world, const HeldStatus *held) {
    return &world->scenario.statuses.items[held->index];
}

static inline bool has_statuses(const MusterWorld *world, int32_t row) {
    return world->statuses.count > 0 && world->agents.ai_states[row].has_statuses;
}

/* Returns what `status_sets` must hold for one agent's places in the table. */
int32_t status_set_of(const HeldStatus *held, int32_t places);

StatusMasks status_masks_of(const MusterScenario *scenario);

static inline bool has_status_in(const MusterWorld *world, int32_t row, int32_t mask) {
    return mask && world->agents.status_sets[row] & mask;
}

/* These are the slow paths, for an agent that has statuses. */
double factor_of_statuses(const MusterWorld *world, int32_t row, MusterModifier modifier);
double armor_of_statuses(const MusterWorld *world, int32_t row);
const HeldStatus *find_disabling_status(const MusterWorld *world, int32_t row);

static inline double modifier_of(const MusterWorld *world, int32_t row, MusterModifier modifier) {
    return has_status_in(world, row, world->status_masks.factors[modifier]) ? factor_of_statuses(world, row, modifier)
                                                                            : 1;
}

static inline double armor_of(const MusterWorld *world, int32_t row) {
    double armor = archetype_of(world, row)->config->defence.armor;
    return has_status_in(world, row, world->status_masks.armor) ? armor + armor_of_statuses(world, row) : armor;
}

static inline float speed_factor_of(const MusterWorld *world, int32_t row) {
    return (1 - world->agents.ai_states[row].slow) * (float)modifier_of(world, row, MUSTER_MODIFIER_SPEED);
}

/* Returns the agent's `trace.radius`, in metres. */
static inline float sight_of(const MusterWorld *world, int32_t row) {
    return archetype_of(world, row)->trace_radius * (float)modifier_of(world, row, MUSTER_MODIFIER_SIGHT);
}

/* Returns a status that stuns the agent, or else one that makes it flee, or NULL. */
static inline const HeldStatus *disabling_status(const MusterWorld *world, int32_t row) {
    return has_status_in(world, row, world->status_masks.disabling) ? find_disabling_status(world, row) : NULL;
}

static inline bool is_disarmed(const MusterWorld *world, int32_t row) {
    return disabling_status(world, row) || modifier_of(world, row, MUSTER_MODIFIER_ATTACK_SPEED) == 0;
}

/* Returns how many ticks a part of the agent's swing takes, of which its archetype gives `ticks`. */
static inline int32_t hastened(const MusterWorld *world, int32_t row, int32_t ticks) {
    enum { LONGEST_TICKS = MUSTER_LAST_TICK / 4 };
    double rate = modifier_of(world, row, MUSTER_MODIFIER_ATTACK_SPEED);
    return rate == 1 || rate == 0 ? ticks : (int32_t)fmin(ticks / rate + 0.5, LONGEST_TICKS);
}
