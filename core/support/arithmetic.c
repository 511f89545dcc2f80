#include "support/arithmetic.h"

static const double radians_a_degree = 3.14159265358979323846 / 180;

/* The Taylor series of the cosine (`first_power` 0), or of the sine over x (1). Ample within an eighth of a turn. */
static double wave_series(double radians, int first_power) {
    double sum = 1;
    for (int power = first_power + 12; power > first_power; power -= 2) {
        sum = 1 - sum * radians * radians / (power * (power - 1));
    }
    return sum;
}

Vec direction_of_degrees(double degrees) {
    int64_t quarters = (int64_t)floor(degrees / 90 + 0.5);
    double radians = (degrees - (double)quarters * 90) * radians_a_degree;
    float cosine = (float)wave_series(radians, 0), sine = (float)(radians * wave_series(radians, 1));
    switch (quarters & 3) {
    case 0: return (Vec){cosine, sine};
    case 1: return (Vec){0 - sine, cosine};
    case 2: return (Vec){0 - cosine, 0 - sine};
    default: return (Vec){sine, 0 - cosine};
    }
}

/* For a slope from 0 to 1. Halving the angle first makes the series short. */
static double degrees_of_slope(double slope) {
    double half = slope / (1 + sqrt(1 + slope * slope)), sum = 0;
#pragma GCC unroll 10 /* Which makes each quotient a constant. */
    for (int power = 19; power > 0; power -= 2) sum = 1.0 / power - sum * half * half;
    return 2 * half * sum / radians_a_degree;
}

float degrees_of_direction(Vec direction) {
    double x = fabsf(direction.x), y = fabsf(direction.y);
    if (x + y == 0) return 0;
    double degrees = y <= x ? degrees_of_slope(y / x) : 90 - degrees_of_slope(x / y);
    if (direction.x < 0) degrees = 180 - degrees;
    if (direction.y < 0) degrees = 360 - degrees;
    /* A float direction holds no more than this, and an agent spawned at 30 should not report 30.000002. */
    degrees = floor(degrees * 10000 + 0.5) / 10000;
    return degrees < 360 ? (float)degrees : 0;
}

int32_t ticks_of_seconds(double seconds, int32_t tick_rate) {
    return seconds > 0 ? max_int(1, (int32_t)(seconds * tick_rate + 0.5)) : 0;
}
