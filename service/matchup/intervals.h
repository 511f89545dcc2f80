/* Computes 95% confidence intervals for win rates. `runs` must be at least 1. */
#pragma once

#include <stdint.h>

typedef struct {
    double low, high;
} Interval;

/* Returns Wilson's score interval for a win rate. */
Interval interval_of_rate(int32_t wins, int32_t runs);

/* Returns the interval for one rate minus another that was measured on the same seeds, by Bonett and Price's method.
 * Only the seeds that exactly one of the two versions won tell them apart. */
Interval interval_of_paired_difference(int32_t first_only_wins, int32_t second_only_wins, int32_t runs);
