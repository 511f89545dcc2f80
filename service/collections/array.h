/* Growable arrays of any item type, as macros over realloc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Declares an array type. A zeroed array is empty. The owner frees `items` with free(). */
#define ARRAY(Item)                                                                                                    \
    struct {                                                                                                           \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        int32_t count, capacity;                                                                                       \
    }

/* Makes room for `more` items after the last. Returns false when memory runs out. */
#define ARRAY_RESERVE_MORE(array, more)                                                                                \
    array_reserve(&(array)->items, &(array)->capacity, (int64_t)(array)->count + (more), sizeof *(array)->items)

/* Appends an item. Returns false when memory runs out. */
#define ARRAY_PUSH(array, ...)                                                                                         \
    (ARRAY_RESERVE_MORE(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* Removes `removed` items from the index `first` on, and keeps the rest in order. */
#define ARRAY_REMOVE(array, first, removed)                                                                            \
    array_remove((array)->items, &(array)->count, first, removed, sizeof *(array)->items)

bool array_reserve(void *items_address, int32_t *capacity, int64_t wanted, size_t item_size);
void array_remove(void *items, int32_t *count, int32_t first, int32_t removed, size_t item_size);
