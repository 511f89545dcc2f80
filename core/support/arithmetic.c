/* Trigonometry from series, because the C library's functions give different bits on different machines. */
#include "support/arithmetic.h"

static const double radians_per_degree = 3.14159265358979323846 / 180;

/* Sums the Taylor series of cos(x) if `first_power` is 0, or of sin(x) / x if it is 1. It is accurate to a float's
 * precision for angles up to 45 degrees. */
static double wave_series(double radians, int first_power) {
    double sum = 1;
    for (int power = first_power + 12; power > first_power; power -= 2) {
        sum = 1 - sum * radians * radians / (power * (power - 1));
    }
    return sum;
}

Vec direction_of_degrees(double degrees) {
    int64_t quarters = (int64_t)floor(degrees / 90 + 0.5);
    double radians = (degrees - (double)quarters * 90) * radians_per_degree;
    float cosine = (float)wave_series(radians, 0), sine = (float)(radians * wave_series(radians, 1));
    switch (quarters & 3) {
    case 0: return (Vec){cosine, sine};
    case 1: return (Vec){0 - sine, cosine};
    case 2: return (Vec){0 - cosine, 0 - sine};
    default: return (Vec){sine, 0 - cosine};
    }
}

/* Returns the arctangent, in degrees, of a slope from 0 to 1. Halving the angle first keeps the series short. */
static double degrees_of_slope(double slope) {
    double half = slope / (1 + sqrt(1 + slope * slope)), sum = 0;
#pragma GCC unroll 10 /* Unrolling makes each quotient a constant. */
    for (int power = 19; power > 0; power -= 2) sum = 1.0 / power - sum * half * half;
    return 2 * half * sum / radians_per_degree;
}

float degrees_of_direction(Vec direction) {
    double x = fabsf(direction.x), y = fabsf(direction.y);
    if (x + y == 0) return 0;
    double degrees = y <= x ? degrees_of_slope(y / x) : 90 - degrees_of_slope(x / y);
    if (direction.x < 0) degrees = 180 - degrees;
    if (direction.y < 0) degrees = 360 - degrees;
    /* Round to four decimals, which is all that a float direction holds, so that an agent spawned at 30 degrees does
     * not report 30.000002. */
    degrees = floor(degrees * 10000 + 0.5) / 10000;
    return degrees < 360 ? (float)degrees : 0;
}
