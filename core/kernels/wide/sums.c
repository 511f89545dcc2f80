/* Summing the pushes on each agent of a worker's range, and handing them to the walk kernel. */
#include "kernels/wide/contacts.h"

void KERNEL(add_pushes)(PushSums *restrict sums, const int32_t *entries, const Pushes *restrict pushes) {
    Ints own = load_ints(entries);
    Ints is_wanted = pushes->touches & (own >= sums->entries.begin) & (own < sums->entries.end);
    int32_t indices[LANES], count = sums->touched_count;
    store_ints(indices, select_ints(is_wanted, own - sums->entries.begin, splat_ints(DISCARDED_SUM)));
    sums->of_entry[DISCARDED_SUM] = (PushSum){.contacts = 1}; /* With a contact, it is not listed as newly touched. */
    EACH_LANE(lane) {
        PushSum *sum = &sums->of_entry[indices[lane]];
        sums->touched[count] = indices[lane];
        count += sum->contacts == 0;
        sum->push_x += pushes->x[lane];
        sum->push_y += pushes->y[lane];
        sum->resistance += pushes->resistance[lane];
        sum->crossing_resistance += pushes->crossing_resistance[lane];
        sum->swerve += pushes->swerve[lane];
        sum->contacts = (sum->contacts + 1) | (uint32_t)pushes->flags[lane];
        sum->lag = max_float(sum->lag, pushes->lag[lane]);
    }
    sums->touched_count = count;
}

/* Resistance holds a walker back to the speed of those ahead, and no further. */
static int32_t resistance_of(const PushSum *sum) {
    float full = min_float((float)(int32_t)(sum->resistance & INT32_MAX), FULL_RESISTANCE);
    int32_t swerve = (int32_t)sum->swerve;
    return ((int32_t)(full * sum->lag) + (sum->resistance != 0)) | (swerve > 0) * SWERVES_LEFT |
           (swerve < 0) * SWERVES_RIGHT;
}

void KERNEL(store_sums)(const MusterWorld *world, const PushSums *sums) {
    const Agents agents = world->agents;
    const int32_t *keys = world->grid.keys.items + sums->entries.begin;
    for (int32_t i = 0; i < sums->touched_count; i++) {
        const PushSum *sum = &sums->of_entry[sums->touched[i]];
        int32_t row = keys[sums->touched[i]] & KEY_ROW_MASK;
        /* A walker that is mostly held up by its own queue has no reason to squeeze. */
        bool meets_crossing = sum->crossing_resistance > sum->resistance - sum->crossing_resistance;
        agents.push_x[row] = (int32_t)sum->push_x;
        agents.push_y[row] = (int32_t)sum->push_y;
        agents.resistance[row] = resistance_of(sum);
        agents.contacts[row] = (int32_t)sum->contacts | meets_crossing * CONTACT_CROSSING_AHEAD;
    }
}
