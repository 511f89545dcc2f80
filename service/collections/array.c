/* Grows and shrinks the arrays of array.h. An array at least doubles its capacity when it grows. */
#include "service/collections/array.h"

#include <stdlib.h>
#include <string.h>

bool array_reserve(void *items_address, int32_t *capacity, int64_t wanted, size_t item_size) {
    if (wanted <= *capacity) return true;
    if (wanted > INT32_MAX / 2) return false;
    int32_t grown = wanted > *capacity * 2 ? (int32_t)wanted : *capacity * 2;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, (size_t)grown * item_size);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

void array_remove(void *items, int32_t *count, int32_t first, int32_t removed, size_t item_size) {
    if (removed == 0) return;
    char *hole = (char *)items + (size_t)first * item_size;
    memmove(hole, hole + (size_t)removed * item_size, (size_t)(*count - first - removed) * item_size);
    *count -= removed;
}
