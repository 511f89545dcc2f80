/* 95% confidence intervals for win rates. `runs` is at least 1. */
#pragma once

#include <stdint.h>

typedef struct {
    double low, high;
} Interval;

/* Wilson's score interval. */
Interval interval_of_rate(int32_t wins, int32_t runs);

/* For one rate minus another that was measured on the same seeds, by Bonett and Price's method. Only the seeds that
 * just one of the two won tell them apart. */
Interval interval_of_paired_difference(int32_t first_only_wins, int32_t second_only_wins, int32_t runs);
