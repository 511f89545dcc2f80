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

double factor_of_statuses(const MusterWorld *world, int32_t row, MusterModifier modifier) {
    const HeldStatus *held = statuses_of(world, row), *end = held + statuses_per_agent(world);
    double product = 1;
    for (; held < end; held++) {
        double factor = config_of_status(world, held)->factors[modifier];
        if (modifier == MUSTER_MODIFIER_SPEED && factor < 1)
            factor += (1 - factor) * archetype_of(world, row)->config->defence.immunity.slow;
        if (held->stacks > 0 && factor != 1) product *= held->stacks == 1 ? factor : power_of(factor, held->stacks);
    }
    return product < largest_factor ? product : largest_factor;
}

double armor_of_statuses(const MusterWorld *world, int32_t row) {
    const HeldStatus *held = statuses_of(world, row), *end = held + statuses_per_agent(world);
    double sum = 0;
    for (; held < end; held++) sum += held->stacks * config_of_status(world, held)->armor;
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
