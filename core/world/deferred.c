/* Collecting deferred work from all chunks. A radix sort puts it in the order of agent ids, so that the order of rows
 * cannot change a result. */
#include "world/state.h"

static bool is_sorted(const DeferredList *deferred) {
    for (int32_t i = 1; i < deferred->count; i++) {
        if (deferred->items[i - 1].id > deferred->items[i].id) return false;
    }
    return true;
}

static void sort_by_byte(const DeferredList *from, DeferredList *to, int shift) {
    int32_t starts[257] = {0};
    for (int32_t i = 0; i < from->count; i++) starts[(from->items[i].id >> shift & 0xFF) + 1]++;
    for (int byte = 0; byte < 256; byte++) starts[byte + 1] += starts[byte];
    for (int32_t i = 0; i < from->count; i++) to->items[starts[from->items[i].id >> shift & 0xFF]++] = from->items[i];
    to->count = from->count;
}

static void sort_by_id(Memory *memory, DeferredList *deferred, DeferredList *spare) {
    for (int shift = 0; shift < 32 && !is_sorted(deferred); shift += 16) {
        if (!ARRAY_RESERVE_TOTAL(memory, spare, deferred->count)) return;
        sort_by_byte(deferred, spare, shift);
        sort_by_byte(spare, deferred, shift + 8);
    }
}

const DeferredList *gather_some_deferred(MusterWorld *world, DeferredType type) {
    DeferredList *all = &world->deferred;
    all->count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        const DeferredList *deferred = &world->chunks.items[chunk].deferred[type];
        if (deferred->count == 0 || !ARRAY_RESERVE_TOTAL(&world->memory, all, (int64_t)all->count + deferred->count))
            continue;
        memcpy(all->items + all->count, deferred->items, (size_t)deferred->count * sizeof(Deferred));
        all->count += deferred->count;
    }
    sort_by_id(&world->memory, all, &world->spare_deferred);
    return all;
}
