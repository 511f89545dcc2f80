/* Summing the pushes on each agent of a worker's range, and handing them to the walk kernel. */
#include "kernels/wide/contacts.h"

void KERNEL(clear_sums)(PushSums *sums) {
    size_t count = (size_t)(sums->entries.end - sums->entries.begin);
    memset(sums->of_entry, 0, count * sizeof *sums->of_entry);
    memset(sums->touches, 0, (count + LANES) * sizeof *sums->touches);
    sums->of_entry[DISCARDED_SUM] = (PushSum){0};
}

static void add_vector(PushSums *restrict sums, const int32_t *indices, const Pushes *restrict pushes) {
    EACH_LANE(lane) {
        PushSum *sum = &sums->of_entry[indices[lane]];
        sums->touches[indices[lane]] = -1;
        sum->push_x += pushes->x[lane];
        sum->push_y += pushes->y[lane];
        sum->resistance += pushes->resistance[lane];
        sum->crossing_resistance += pushes->crossing_resistance[lane];
        sum->swerve += pushes->swerve[lane];
        sum->contacts = (sum->contacts + (uint32_t)pushes->count[lane]) | (uint32_t)pushes->flags[lane];
        sum->lag = max_float(sum->lag, pushes->lag[lane]);
    }
}

void KERNEL(add_pushes)(PushSums *sums, const int32_t *entries, const Pushes *pushes, int32_t vector_count) {
    int32_t indices[MOST_PAIRS];
    for (size_t i = 0; i < (size_t)vector_count; i++) {
        Ints own = load_ints(&entries[i * LANES]);
        Ints is_wanted = (pushes[i].count != 0) & (own >= sums->entries.begin) & (own < sums->entries.end);
        store_ints(&indices[i * LANES], select_ints(is_wanted, own - sums->entries.begin, splat_ints(DISCARDED_SUM)));
    }
    for (size_t i = 0; i < (size_t)vector_count; i++) add_vector(sums, &indices[i * LANES], &pushes[i]);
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
    int32_t touched[CHUNK_ROWS];
    int32_t count =
        KERNEL(list_due)(sums->touches, (IndexRange){0, sums->entries.end - sums->entries.begin}, -1, touched);
    for (int32_t i = 0; i < count; i++) {
        const PushSum *sum = &sums->of_entry[touched[i]];
        int32_t row = keys[touched[i]] & KEY_ROW_MASK;
        /* A walker that is mostly held up by its own queue has no reason to squeeze. */
        bool meets_crossing = sum->crossing_resistance > sum->resistance - sum->crossing_resistance;
        agents.push_x[row] = (int32_t)sum->push_x;
        agents.push_y[row] = (int32_t)sum->push_y;
        agents.resistance[row] = resistance_of(sum);
        agents.contacts[row] = (int32_t)sum->contacts | meets_crossing * CONTACT_CROSSING_AHEAD;
    }
}
