/* Asking for memory before it is needed. */
#pragma once

#include <stddef.h>

/* A listed row's records are rarely in the cache, so a loop asks for those of the row that is this far ahead. */
enum { LOOK_AHEAD = 6, HALF_WAY = LOOK_AHEAD / 2 };

/* gcc takes a function that only prefetches for one that does nothing, and drops the call unless it is inlined. */
#define PREFETCHER static inline __attribute__((always_inline)) void

PREFETCHER prefetch(const void *record, size_t size) {
    __builtin_prefetch(record);
    __builtin_prefetch((const char *)record + size - 1);
}
