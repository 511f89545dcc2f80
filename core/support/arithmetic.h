/* Scalar and 2D vector arithmetic that gives the same bits on every machine. It uses only IEEE's four operations and
 * the square root. */
#pragma once

#include "muster/base.h"

#include <math.h>

/* This distance stands for infinity. It is farther than anything on a field, yet still finite when squared. */
#define FAR 1e9f

/* These two compare and select, because fminf and the instruction sets disagree about signed zeros. */
static inline float min_float(float a, float b) {
    return a < b ? a : b;
}
static inline float max_float(float a, float b) {
    return a > b ? a : b;
}
static inline float clamp_float(float value, float low, float high) {
    return min_float(max_float(value, low), high);
}
static inline int32_t min_int(int32_t a, int32_t b) {
    return a < b ? a : b;
}
static inline int32_t max_int(int32_t a, int32_t b) {
    return a > b ? a : b;
}
static inline float square(float value) {
    return value * value;
}

/* Converts a float to an index from 0 to `last`. Always convert this way, because machines differ on a conversion that
 * is out of range. */
static inline int32_t clamp_to_index(float value, int32_t last) {
    return min_int((int32_t)clamp_float(value, 0, FAR), last);
}

/* Returns a cell's place on the Z-order curve, on which cells that are near each other mostly stay near. */
static inline uint32_t z_order(uint16_t column, uint16_t row) {
    uint64_t bits = column | (uint64_t)row << 32;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    bits = (bits | bits << 1) & 0x5555555555555555;
    return (uint32_t)(bits | bits >> 31);
}

/* Converts health, damage or score to whole MUSTER_POINTs, rounding to the nearest and saturating. */
static inline int64_t to_points(double value) {
    const double most = 4e18;
    double scaled = value * MUSTER_POINT + (value < 0 ? -0.5 : 0.5);
    return (int64_t)(scaled > most ? most : scaled > -most ? scaled : -most);
}

static inline int64_t add_saturating(int64_t a, int64_t b) {
    int64_t sum;
    if (!__builtin_add_overflow(a, b, &sum)) return sum;
    return b < 0 ? INT64_MIN : INT64_MAX;
}

typedef struct {
    float x, y;
} Vec;

static inline Vec vec_from(const double *parts) {
    return (Vec){(float)parts[0], (float)parts[1]};
}
static inline Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y};
}
static inline Vec vec_subtract(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y};
}
static inline Vec vec_scale(Vec a, float factor) {
    return (Vec){a.x * factor, a.y * factor};
}
static inline Vec vec_along(Vec from, Vec direction, float distance) {
    return vec_add(from, vec_scale(direction, distance));
}
static inline float vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y;
}
/* The cross product is positive when `b` points to the left of `a`. */
static inline float vec_cross(Vec a, Vec b) {
    return a.x * b.y - a.y * b.x;
}
/* Rotates `a` by the angle whose cosine and sine are `turn.x` and `turn.y`. */
static inline Vec vec_rotate(Vec a, Vec turn) {
    return (Vec){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}
static inline float vec_length(Vec a) {
    return sqrtf(vec_dot(a, a));
}
static inline bool vec_equal(Vec a, Vec b) {
    return a.x == b.x && a.y == b.y;
}
static inline float distance_squared(Vec a, Vec b) {
    return square(a.x - b.x) + square(a.y - b.y);
}
static inline float distance(Vec a, Vec b) {
    return sqrtf(distance_squared(a, b));
}
static inline Vec vec_clamp(Vec a, Vec low, Vec high) {
    return (Vec){clamp_float(a.x, low.x, high.x), clamp_float(a.y, low.y, high.y)};
}
/* Returns `a` normalised, or `fallback` if it is too short to have a direction. */
static inline Vec vec_unit(Vec a, Vec fallback) {
    float length = vec_length(a);
    return length > 1e-6f ? (Vec){a.x / length, a.y / length} : fallback;
}

/* Returns the point of a filled circle that is nearest to `point`. */
static inline Vec nearest_in_circle(Vec centre, float radius, Vec point) {
    float away = distance(centre, point);
    return away <= radius ? point : vec_along(centre, vec_subtract(point, centre), radius / away);
}

/* This sums vectors as integers, so that their order cannot matter. */
typedef struct {
    int64_t x, y;
} VecSum;
enum { VEC_SUM_STEPS = 65536 };

static inline void vec_sum_add(VecSum *sum, Vec a) {
    sum->x += (int64_t)(a.x * VEC_SUM_STEPS);
    sum->y += (int64_t)(a.y * VEC_SUM_STEPS);
}
static inline Vec vec_sum_mean(VecSum sum, int32_t count) {
    return (Vec){(float)((double)sum.x / count / VEC_SUM_STEPS), (float)((double)sum.y / count / VEC_SUM_STEPS)};
}

/* Returns the unit vector at that angle, counterclockwise from +x. It is exact at every multiple of 90 degrees. */
Vec direction_of_degrees(double degrees);
/* Returns the angle of a direction, from 0 up to but not including 360 degrees. */
float degrees_of_direction(Vec direction);

/* Rounds a time to the nearest number of ticks. Any time above zero is at least one tick. */
static inline int32_t ticks_of_seconds(double seconds, int32_t tick_rate) {
    return seconds > 0 ? max_int(1, (int32_t)(seconds * tick_rate + 0.5)) : 0;
}
