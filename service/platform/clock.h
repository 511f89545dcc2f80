/* Clocks for measuring how long something takes. Their starts mean nothing. */
#pragma once

#include <stdint.h>

/* CLOCK_MONOTONIC */
int64_t clock_now_nanoseconds(void);
/* The same to within a few milliseconds, at a fraction of the cost. */
int64_t clock_coarse_nanoseconds(void);
double clock_now_seconds(void);

/* Used by all threads of this process together. */
double clock_cpu_seconds(void);
