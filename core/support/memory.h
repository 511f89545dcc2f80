/* A world's memory: counted, drawn from its runtime's allocator, and allowed to run out. */
#pragma once

#include "muster/base.h"

#include <stdatomic.h>

typedef struct {
    MusterAllocator allocator;
    atomic_size_t bytes;
    atomic_uint large_count; /* Of the large blocks that it has taken. */
    atomic_bool has_run_out; /* Set by any refusal, so that a tick need check only once, at its end. */
} Memory;

void *memory_resize(Memory *memory, void *array, size_t old_size, size_t new_size);
void *memory_take(Memory *memory, size_t size);
void memory_give_back(Memory *memory, void *block, size_t size);

typedef struct {
    int32_t count, capacity;
} Extent;

/* A growable array. All zero is empty. */
#define ARRAY(Item)                                                                                                    \
    struct {                                                                                                           \
        union {                                                                                                        \
            Extent extent;                                                                                             \
            struct {                                                                                                   \
                int32_t count, capacity;                                                                               \
            };                                                                                                         \
        };                                                                                                             \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): some arrays hold pointers. */
#define ARRAY_RESERVE(memory, array, wanted)                                                                           \
    ((wanted) <= (array)->capacity ||                                                                                  \
     array_grow(memory, &(array)->extent, &(array)->items, sizeof *(array)->items, wanted))
#define ARRAY_FREE(memory, array) array_free(memory, &(array)->extent, &(array)->items, sizeof *(array)->items)
/* NOLINTEND(bugprone-sizeof-expression) */
/* The address of one more item, or NULL without memory. */
#define ARRAY_ADD(memory, array)                                                                                       \
    (ARRAY_RESERVE(memory, array, (int64_t)(array)->count + 1) ? &(array)->items[(array)->count++] : NULL)

/* How much room to make for `wanted` items, so that growing one by one stays cheap. Negative if no array holds it. */
int32_t capacity_for(int32_t capacity, int64_t wanted);
bool array_grow(Memory *memory, Extent *extent, void *items_pointer, size_t item_size, int64_t wanted);
void array_free(Memory *memory, Extent *extent, void *items_pointer, size_t item_size);
