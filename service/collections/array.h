/* Growing arrays. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero is an empty array. Free `items` with free(). */
#define ARRAY(Item)                                                                                                    \
    struct {                                                                                                           \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        int32_t count, capacity;                                                                                       \
    }

/* Makes room for `more` items past the last. False when memory runs out. */
#define ARRAY_RESERVE(array, more)                                                                                     \
    array_reserve(&(array)->items, &(array)->capacity, (int64_t)(array)->count + (more), sizeof *(array)->items)

/* False when memory runs out. */
#define ARRAY_PUSH(array, ...) (ARRAY_RESERVE(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define ARRAY_REMOVE(array, first, removed)                                                                            \
    array_remove((array)->items, &(array)->count, first, removed, sizeof *(array)->items)

bool array_reserve(void *items_address, int32_t *capacity, int64_t wanted, size_t item_size);
void array_remove(void *items, int32_t *count, int32_t first, int32_t removed, size_t item_size);
