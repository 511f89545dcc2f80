/* Helpers that prefetch memory into the cache before a loop needs it. */
#pragma once

#include <stddef.h>

/* A loop over a list of rows rarely finds their records in the cache, so it prefetches for the row that is LOOK_AHEAD
 * places further on. A prefetch that depends on that one follows HALF_WAY places ahead. */
enum { LOOK_AHEAD = 10, HALF_WAY = LOOK_AHEAD / 2 };

/* gcc thinks that a function which only prefetches does nothing, and drops the call unless it is inlined. */
#define PREFETCHER static inline __attribute__((always_inline)) void

/* Prefetches a record of up to three cache lines. */
PREFETCHER prefetch(const void *record, size_t size) {
    __builtin_prefetch(record);
    if (size > 64) __builtin_prefetch((const char *)record + size / 2);
    __builtin_prefetch((const char *)record + size - 1);
}
