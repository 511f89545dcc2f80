/* Counted allocation through a world's allocator, and the growth of arrays. */
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static void *resize_with_malloc(void *block, size_t new_size) {
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void *resize_block(Memory *memory, void *block, size_t old_size, size_t new_size) {
    const MusterAllocator *allocator = &memory->allocator;
    void *resized = allocator->resize ? allocator->resize(allocator->context, block, old_size, new_size)
                                      : resize_with_malloc(block, new_size);
    if (resized || new_size == 0) {
        atomic_fetch_add_explicit(&memory->bytes, new_size - old_size, memory_order_relaxed);
    } else {
        memory->has_run_out = true;
    }
    return resized;
}

/* malloc starts all large blocks at the same offset in a page. A kernel reads a dozen columns in step, and they would
 * then compete for one set of the cache. So each large array starts some way into its block, at an offset of its
 * own. */
enum { LARGE_BYTES = 32 << 10, PAGE = 4096, LINE = 64, LINES_APART = 5, ROOM_TO_SHIFT = PAGE + sizeof(uint16_t) };

static size_t block_size(size_t array_size) {
    return array_size < LARGE_BYTES ? array_size : array_size + ROOM_TO_SHIFT;
}

/* Returns how many bytes into its block an array starts. A large array has that number stored just before it. */
static uint16_t lead_of(const char *array, size_t size) {
    uint16_t lead = 0;
    if (size >= LARGE_BYTES) memcpy(&lead, array - sizeof lead, sizeof lead);
    return lead;
}

static char *resize_to_large(Memory *memory, char *array, size_t old_size, size_t new_size) {
    uint16_t old_lead = lead_of(array, old_size);
    uintptr_t place_in_page = old_lead ? (uintptr_t)array : (uintptr_t)memory->large_count++ * LINES_APART * LINE;
    char *block = resize_block(memory, array ? array - old_lead : NULL, block_size(old_size), block_size(new_size));
    if (!block) return NULL;
    uint16_t lead = (uint16_t)((place_in_page - (uintptr_t)block - sizeof lead) % PAGE + sizeof lead);
    if (lead != old_lead) memmove(block + lead, block + old_lead, old_size < new_size ? old_size : new_size);
    memcpy(block + lead - sizeof lead, &lead, sizeof lead);
    return block + lead;
}

static char *shrink_to_small(Memory *memory, char *array, size_t old_size, size_t new_size) {
    char *block = memmove(array - lead_of(array, old_size), array, new_size);
    char *shrunk = resize_block(memory, block, block_size(old_size), new_size);
    return shrunk || new_size == 0 ? shrunk : block;
}

void *memory_resize(Memory *memory, void *array, size_t old_size, size_t new_size) {
    if (new_size >= LARGE_BYTES) return resize_to_large(memory, array, old_size, new_size);
    if (old_size >= LARGE_BYTES) return shrink_to_small(memory, array, old_size, new_size);
    return resize_block(memory, array, old_size, new_size);
}

void *memory_alloc(Memory *memory, size_t size) {
    return memory_resize(memory, NULL, 0, size > 0 ? size : 1);
}

void memory_free(Memory *memory, void *block, size_t size) {
    if (block) memory_resize(memory, block, size > 0 ? size : 1, 0);
}

int32_t capacity_for(const Memory *memory, int32_t capacity, int64_t wanted) {
    enum { MULTIPLE = 16 }; /* This is the widest SIMD vector, so that a kernel may read its last vector whole. */
    enum { LARGE = 32768 }; /* Clearing half as many rows again as this would make one tick late. */
    int64_t grown = (int64_t)capacity + capacity / (memory->grows_slowly ? 64 : capacity > LARGE ? 8 : 2);
    int64_t chosen = ((wanted > grown ? wanted : grown) + MULTIPLE - 1) / MULTIPLE * MULTIPLE;
    return chosen <= INT32_MAX ? (int32_t)chosen : -1;
}

bool array_grow(Memory *memory, ArrayHeader *header, void *items_pointer, size_t item_size, int64_t wanted) {
    int32_t capacity = capacity_for(memory, header->capacity, wanted);
    if (capacity < 0) {
        memory->has_run_out = true;
        return false;
    }
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = memory_resize(memory, items, (size_t)header->capacity * item_size, (size_t)capacity * item_size);
    if (!items) return false;
    memcpy(items_pointer, &items, sizeof items);
    header->capacity = capacity;
    return true;
}

void array_free(Memory *memory, ArrayHeader *header, void *items_pointer, size_t item_size) {
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    memory_free(memory, items, (size_t)header->capacity * item_size);
    memset(items_pointer, 0, sizeof items);
    *header = (ArrayHeader){0};
}
