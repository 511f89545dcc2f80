/* Spans and moments of the monotonic clock, in nanoseconds. */
#pragma once

#include "service/platform/clock.h"

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

static inline int64_t sooner(int64_t left, int64_t right) {
    return left < right ? left : right;
}
