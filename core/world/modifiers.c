/* Combining an agent's statuses. Factors multiply and armour adds, once for each stack. */
#include "world/modifiers.h"

static const double largest_factor = 1000;

/* This is not pow, whose last bit differs between machines. */
static double power_of(double factor, int32_t count) {
    double product = 1;
    for (; count > 0; count /= 2) {
        if (count % 2) product *= factor;
        factor = fmin(factor * factor, largest_factor * largest_factor);
    }
    return fmin(product, largest_factor * largest_factor);
}

/* A walk goes through an agent's statuses, by its set of them if that says all, and otherwise by their table. */
typedef struct {
    int32_t set;
    const HeldStatus *next, *end;
    const MusterStatusConfig *config;
    int32_t stacks;
} StatusWalk;

static inline StatusWalk walk_of(const MusterWorld *world, int32_t row, int32_t mask) {
    int32_t set = world->agents.status_sets[row];
    if (set >= 0) return (StatusWalk){set & mask, .stacks = 1};
    return (StatusWalk){.next = statuses_of(world, row), statuses_of(world, row) + statuses_per_agent(world)};
}

static inline bool walk_on(const MusterWorld *world, StatusWalk *walk) {
    if (walk->set) {
        walk->config = &world->scenario.statuses.items[__builtin_ctz((uint32_t)walk->set)];
        walk->set &= walk->set - 1;
        return true;
    }
    while (walk->next != walk->end && walk->next->stacks == 0) walk->next++;
    if (walk->next == walk->end) return false;
    walk->config = config_of_status(world, walk->next);
    walk->stacks = walk->next++->stacks;
    return true;
}

int32_t status_set_of(const HeldStatus *held, int32_t places) {
    int32_t set = 0;
    for (const HeldStatus *end = held + places; held < end; held++) {
        if (held->stacks > 1 || (held->stacks > 0 && held->index >= 31)) return -1;
        if (held->stacks > 0) set |= 1 << held->index;
    }
    return set;
}

StatusMasks status_masks_of(const MusterScenario *scenario) {
    StatusMasks masks = {0};
    for (int32_t i = 0; i < scenario->statuses.count; i++) {
        const MusterStatusConfig *config = &scenario->statuses.items[i];
        int32_t bits = INT32_MIN | (i < 31 ? 1 << i : 0);
        for (int32_t j = 0; j < MUSTER_MODIFIER_COUNT; j++) masks.factors[j] |= config->factors[j] != 1 ? bits : 0;
        if (config->armor != 0) masks.armor |= bits;
        if (config->stun || config->flee) masks.disabling |= bits;
    }
    return masks;
}

double factor_of_statuses(const MusterWorld *world, int32_t row, MusterModifier modifier) {
    double product = 1;
    for (StatusWalk walk = walk_of(world, row, world->status_masks.factors[modifier]); walk_on(world, &walk);) {
        double factor = walk.config->factors[modifier];
        if (modifier == MUSTER_MODIFIER_SPEED && factor < 1)
            factor += (1 - factor) * archetype_of(world, row)->config->defence.immunity.slow;
        product *= walk.stacks == 1 || factor == 1 ? factor : power_of(factor, walk.stacks);
    }
    return product < largest_factor ? product : largest_factor;
}

double armor_of_statuses(const MusterWorld *world, int32_t row) {
    double sum = 0;
    for (StatusWalk walk = walk_of(world, row, world->status_masks.armor); walk_on(world, &walk);)
        sum += walk.stacks * walk.config->armor;
    return sum;
}

const HeldStatus *find_disabling_status(const MusterWorld *world, int32_t row) {
    const HeldStatus *held = statuses_of(world, row), *end = held + statuses_per_agent(world), *fright = NULL;
    for (; held < end; held++) {
        if (held->stacks == 0) continue;
        if (config_of_status(world, held)->stun) return held;
        if (config_of_status(world, held)->flee) fright = held;
    }
    return fright;
}
