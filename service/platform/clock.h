/* Reads the clocks that measure how long something takes, and names the units of time. Times are in nanoseconds unless
 * a name says otherwise, and only the difference between two readings means anything. */
#pragma once

#include <stdint.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

static inline int64_t min_int64(int64_t left, int64_t right) {
    return left < right ? left : right;
}

/* Reads CLOCK_MONOTONIC. */
int64_t clock_now_nanoseconds(void);
/* Reads the same clock to within a few milliseconds, at a fraction of the cost. */
int64_t clock_coarse_nanoseconds(void);
double clock_now_seconds(void);

/* Returns the CPU time that all threads of this process have used together. */
double clock_cpu_seconds(void);
