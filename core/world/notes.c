/* Reading the notes that agents have left in their chunks. */
#include "world/state.h"

bool has_notes(const MusterWorld *world, NoteType type) {
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        if (world->chunks.items[chunk].notes[type].count > 0) return true;
    }
    return false;
}

static bool is_sorted(const Notes *notes) {
    for (int32_t i = 1; i < notes->count; i++) {
        if (notes->items[i - 1].id > notes->items[i].id) return false;
    }
    return true;
}

static void sort_by_byte(const Notes *from, Notes *to, int shift) {
    int32_t starts[257] = {0};
    for (int32_t i = 0; i < from->count; i++) starts[(from->items[i].id >> shift & 0xFF) + 1]++;
    for (int byte = 0; byte < 256; byte++) starts[byte + 1] += starts[byte];
    for (int32_t i = 0; i < from->count; i++) to->items[starts[from->items[i].id >> shift & 0xFF]++] = from->items[i];
    to->count = from->count;
}

static void sort_by_id(Memory *memory, Notes *notes, Notes *spare) {
    for (int shift = 0; shift < 32 && !is_sorted(notes); shift += 16) {
        if (!ARRAY_RESERVE(memory, spare, notes->count)) return;
        sort_by_byte(notes, spare, shift);
        sort_by_byte(spare, notes, shift + 8);
    }
}

const Notes *gather_notes(MusterWorld *world, NoteType type) {
    Notes *all = &world->notes;
    all->count = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        const Notes *notes = &world->chunks.items[chunk].notes[type];
        if (notes->count == 0 || !ARRAY_RESERVE(&world->memory, all, (int64_t)all->count + notes->count)) continue;
        memcpy(all->items + all->count, notes->items, (size_t)notes->count * sizeof(Note));
        all->count += notes->count;
    }
    sort_by_id(&world->memory, all, &world->spare_notes);
    return all;
}
