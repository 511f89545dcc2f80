/* Holds the formulas for the confidence intervals of a matchup. */
#include "service/matchup/intervals.h"

#include <math.h>

/* 95% of a normal distribution lies within this many standard deviations of its mean. */
static const double deviations = 1.959963984540054;

Interval interval_of_rate(int32_t wins, int32_t runs) {
    double added = deviations * deviations, total = runs + added;
    double centre = (wins + added / 2) / total;
    double reach = deviations * sqrt((double)wins * (runs - wins) / runs + added / 4) / total;
    /* Rounding must not leave a rate of 0 or 1 outside its own interval. */
    return (Interval){wins == 0 ? 0 : centre - reach, wins == runs ? 1 : centre + reach};
}

Interval interval_of_paired_difference(int32_t first_only_wins, int32_t second_only_wins, int32_t runs) {
    double total = runs + 2.0, first = (first_only_wins + 1) / total, second = (second_only_wins + 1) / total;
    double centre = first - second, reach = deviations * sqrt((first + second - centre * centre) / total);
    return (Interval){fmax(centre - reach, -1), fmin(centre + reach, 1)};
}
