/* Binary search over records of any type. */
#pragma once

#include <stdint.h>

typedef int64_t KeyAt(const void *items, int32_t index);

/* The first index from `low` up to `high` whose key is at least `key`; `high` if there is none. The keys must rise. */
static inline int32_t bisect(const void *items, KeyAt *key_at, int32_t low, int32_t high, int64_t key) {
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (key_at(items, middle) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
