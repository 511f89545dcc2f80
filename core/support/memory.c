#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static void *resize_with_malloc(void *block, size_t new_size) {
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

void *memory_resize(Memory *memory, void *block, size_t old_size, size_t new_size) {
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

void *memory_take(Memory *memory, size_t size) {
    return memory_resize(memory, NULL, 0, size > 0 ? size : 1);
}

void memory_give_back(Memory *memory, void *block, size_t size) {
    if (block) memory_resize(memory, block, size > 0 ? size : 1, 0);
}

int32_t capacity_for(int32_t capacity, int64_t wanted) {
    enum { MULTIPLE = 16 }; /* The widest vector, so that a kernel may read its last one whole. */
    int64_t grown = (int64_t)capacity + capacity / 2;
    int64_t chosen = ((wanted > grown ? wanted : grown) + MULTIPLE - 1) / MULTIPLE * MULTIPLE;
    return chosen <= INT32_MAX ? (int32_t)chosen : -1;
}

bool array_grow(Memory *memory, Extent *extent, void *items_pointer, size_t item_size, int64_t wanted) {
    int32_t capacity = capacity_for(extent->capacity, wanted);
    if (capacity < 0) {
        memory->has_run_out = true;
        return false;
    }
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = memory_resize(memory, items, (size_t)extent->capacity * item_size, (size_t)capacity * item_size);
    if (!items) return false;
    memcpy(items_pointer, &items, sizeof items);
    extent->capacity = capacity;
    return true;
}

void array_free(Memory *memory, Extent *extent, void *items_pointer, size_t item_size) {
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    memory_give_back(memory, items, (size_t)extent->capacity * item_size);
    memset(items_pointer, 0, sizeof items);
    *extent = (Extent){0};
}
