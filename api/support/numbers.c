/* Events and observations consist mostly of numbers, and printf is both slow and unable to find the shortest digits. So
 * common values are formatted with integer arithmetic, and only very large or small ones are left to printf. */
#include "api/support/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "muster/base.h"

enum { POINT_DECIMALS = 6 };

static const char digit_pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                  "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                  "8081828384858687888990919293949596979899";

static const uint64_t powers_of_ten[] = {1,
                                         10,
                                         100,
                                         1000,
                                         10000,
                                         100000,
                                         1000000,
                                         10000000,
                                         100000000,
                                         1000000000,
                                         10000000000,
                                         100000000000,
                                         1000000000000,
                                         10000000000000,
                                         100000000000000,
                                         1000000000000000,
                                         10000000000000000,
                                         100000000000000000,
                                         1000000000000000000,
                                         10000000000000000000U};

static int count_digits(uint64_t value) {
    int estimate = (64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* 1233 / 4096 is log10(2). */
    return estimate + ((value | 1) >= powers_of_ten[estimate]);
}

/* Writes exactly `count` digits, with leading zeros where they are needed. */
static char *put_digits(char *out, uint64_t value, int count) {
    char *cursor = out + count;
    for (; cursor - out >= 2; value /= 100) {
        cursor -= 2;
        memcpy(cursor, digit_pairs + value % 100 * 2, 2);
    }
    if (cursor > out) *out = (char)('0' + value);
    return out + count;
}

/* Writes `whole`, and then `fraction` as that many decimals without their trailing zeros. */
static char *put_decimal(char *out, uint64_t whole, uint64_t fraction, int decimals) {
    out = put_digits(out, whole, count_digits(whole));
    if (fraction == 0) return out;
    *out++ = '.';
    out = put_digits(out, fraction, decimals);
    while (out[-1] == '0') out--;
    return out;
}

static char *put_sign(char *out, bool is_negative) {
    *out = '-';
    return out + is_negative;
}

static uint64_t magnitude_of(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

char *api_put_integer(char *out, int64_t value) {
    uint64_t magnitude = magnitude_of(value);
    return put_digits(put_sign(out, value < 0), magnitude, count_digits(magnitude));
}

char *api_put_points(char *out, int64_t points) {
    uint64_t magnitude = magnitude_of(points);
    return put_decimal(put_sign(out, points < 0), magnitude / MUSTER_POINT, magnitude % MUSTER_POINT, POINT_DECIMALS);
}

/* Asks printf for more and more digits until they read back as the value. This is slow, and serves rare values. */
static char *put_with_printf(char *out, double value, bool is_float) {
    if (!isfinite(value)) return mempcpy(out, "null", 4);
    for (int digits = is_float ? 6 : 15;; digits++) {
        int length = snprintf(out, API_NUMBER_BYTES, "%.*g", digits, value);
        if ((is_float ? strtof(out, NULL) : strtod(out, NULL)) == value) return out + length;
    }
}

/* Finds the shortest decimal that reads back as a float that is not whole, as `*units` of 10^-`*decimals`.
 *
 * The float is mantissa / 2^shift, and every number in an interval 2^-shift wide around it reads back as it. With just
 * enough decimals for that interval to be more than one unit wide, it is less than ten wide, and so holds at most one
 * multiple of ten. If there is such a multiple, it is the shortest decimal; otherwise the nearest unit is. Returns
 * false when the arithmetic would not fit 64 bits, which is beyond 16 decimals, or when the result misses the
 * interval. */
static bool find_shortest(float magnitude, uint64_t *units, int *decimals) {
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    int shift = 150 - (int)(bits >> 23);
    if (shift < 1 || shift > 53) return false;
    uint64_t mantissa = (bits & 0x7fffff) | 0x800000;
    *decimals = (shift * 1233 >> 12) + 1;

    uint64_t quarter_step = powers_of_ten[*decimals] >> *decimals;
    int unit_shift = shift + 2 - *decimals;
    uint64_t middle = 4 * mantissa * quarter_step;
    uint64_t high = middle + 2 * quarter_step;
    uint64_t low = middle - (mantissa == 0x800000 ? 1 : 2) * quarter_step; /* Below a power of two, steps halve. */

    uint64_t tens = (high >> unit_shift) / 10 * 10;
    uint64_t nearest = (middle + ((uint64_t)1 << (unit_shift - 1))) >> unit_shift;
    *units = tens << unit_shift > low ? tens : nearest;
    return *units << unit_shift > low;
}

char *api_put_float(char *out, float value) {
    float magnitude = fabsf(value);
    if (!(magnitude <= 0x1p24F)) return put_with_printf(out, value, true);
    uint32_t whole = (uint32_t)magnitude;
    if ((float)whole == magnitude) return put_digits(put_sign(out, value < 0), whole, count_digits(whole));
    uint64_t units;
    int decimals;
    if (!find_shortest(magnitude, &units, &decimals)) return put_with_printf(out, value, true);
    return put_decimal(put_sign(out, value < 0), whole, units - whole * powers_of_ten[decimals], decimals);
}

char *api_put_double(char *out, double value) {
    /* Two decimal numbers of up to 15 digits never read as the same double, so one that reads back is the shortest. */
    if (fabs(value) < 1e9) {
        int64_t points = llrint(value * MUSTER_POINT);
        if ((double)points / MUSTER_POINT == value) return api_put_points(out, points);
    }
    return put_with_printf(out, value, false);
}
