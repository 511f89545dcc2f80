/* A world's memory. It comes from the runtime's allocator, is counted, and may run out at any allocation. This header
 * also has the growable array that the core uses everywhere. */
#pragma once

#include "muster/base.h"

#include <stdatomic.h>

typedef struct {
    MusterAllocator allocator;
    bool grows_slowly;       /* The runtime asks the world to save memory. */
    atomic_size_t bytes;     /* The world holds this many bytes now. */
    atomic_uint large_count; /* The number of large blocks allocated so far, which picks the offset of the next one. */
    atomic_bool has_run_out; /* Any failed allocation sets this, so that a tick need not check each one. */
} Memory;

/* These work like realloc, malloc and free, but the caller keeps track of the size. Any worker may call them. */
void *memory_resize(Memory *memory, void *array, size_t old_size, size_t new_size);
void *memory_alloc(Memory *memory, size_t size);
void memory_free(Memory *memory, void *block, size_t size);

/* Every array and table starts with these two numbers, which count items. */
typedef struct {
    int32_t count, capacity;
} ArrayHeader;

/* Declares a growable array of `Item`. An array that is all zero is empty. */
#define ARRAY(Item)                                                                                                    \
    struct {                                                                                                           \
        union {                                                                                                        \
            ArrayHeader header;                                                                                        \
            struct {                                                                                                   \
                int32_t count, capacity;                                                                               \
            };                                                                                                         \
        };                                                                                                             \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): some arrays hold pointers. */
/* Makes room for `wanted` items in all, counting those that the array has. It is false if memory runs out. */
#define ARRAY_RESERVE_TOTAL(memory, array, wanted)                                                                     \
    ((wanted) <= (array)->capacity ||                                                                                  \
     array_grow(memory, &(array)->header, &(array)->items, sizeof *(array)->items, wanted))
#define ARRAY_FREE(memory, array) array_free(memory, &(array)->header, &(array)->items, sizeof *(array)->items)
/* NOLINTEND(bugprone-sizeof-expression) */
/* Appends an uninitialised item and gives its address, or NULL if memory runs out. */
#define ARRAY_ADD(memory, array)                                                                                       \
    (ARRAY_RESERVE_TOTAL(memory, array, (int64_t)(array)->count + 1) ? &(array)->items[(array)->count++] : NULL)

/* Returns the capacity to allocate for `wanted` items, with enough to spare that growing one by one stays cheap. The
 * result is negative if no array can be that large. */
int32_t capacity_for(const Memory *memory, int32_t capacity, int64_t wanted);
/* The macros above call these two. `items_pointer` is the address of the array's `items`. */
bool array_grow(Memory *memory, ArrayHeader *header, void *items_pointer, size_t item_size, int64_t wanted);
void array_free(Memory *memory, ArrayHeader *header, void *items_pointer, size_t item_size);
