/* Collecting deferred work from all chunks. A radix sort puts it in the order of agent ids, so that the order of rows
 * cannot change a result. */
#include "world/state.h"

enum { MOST_DIGIT_BITS = 11, FEW = 32 };

static void sort_by_insertion(DeferredKey *keys, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        DeferredKey key = keys[i];
        int32_t place = i;
        for (; place > 0 && keys[place - 1].id > key.id; place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void sort_by_digit(const DeferredKey *from, DeferredKey *to, int32_t count, int shift, int bits) {
    int32_t starts[1 << MOST_DIGIT_BITS], mask = (1 << bits) - 1;
    memset(starts, 0, (size_t)(mask + 1) * sizeof *starts);
    for (int32_t i = 0; i < count; i++) starts[from[i].id >> shift & mask]++;
    for (int32_t digit = 0, total = 0; digit <= mask; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (int32_t i = 0; i < count; i++) to[starts[from[i].id >> shift & mask]++] = from[i];
}

/* `keys` has room for twice the count. Returns the half that they end up in. Both ways of sorting are stable. */
static const DeferredKey *sort_keys(DeferredKey *keys, int32_t count, int32_t highest_id) {
    DeferredKey *spare = keys + count;
    if (count <= FEW) sort_by_insertion(keys, count);
    int id_bits = 32 - __builtin_clz((uint32_t)highest_id | 1), passes = (id_bits - 1) / MOST_DIGIT_BITS + 1;
    for (int shift = 0, bits = (id_bits - 1) / passes + 1; count > FEW && shift < id_bits; shift += bits) {
        sort_by_digit(keys, spare, count, shift, bits);
        DeferredKey *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

const DeferredRefs *gather_some_deferred(MusterWorld *world, DeferredType type) {
    DeferredRefs *all = &world->deferred;
    int64_t total = all->count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++)
        total += world->chunks.items[chunk].deferred[type].count;
    if (!ARRAY_RESERVE_TOTAL(&world->memory, all, total) ||
        !ARRAY_RESERVE_TOTAL(&world->memory, &world->deferred_keys, 2 * total))
        return all;
    DeferredKey *keys = world->deferred_keys.items;
    int32_t count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        const DeferredList *own = &world->chunks.items[chunk].deferred[type];
        for (int32_t i = 0; i < own->count; i++) keys[count++] = (DeferredKey){own->items[i].id, &own->items[i]};
    }
    const DeferredKey *sorted = sort_keys(keys, count, world->scalars.next_agent_id);
    for (int32_t i = 0; i < count; i++) all->items[i] = sorted[i].work;
    all->count = count;
    return all;
}
