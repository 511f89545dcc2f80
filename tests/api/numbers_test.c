/* These tests check that each number prints as the shortest text that reads back the same. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "api/support/numbers.h"
#include "helpers.h"

#define assert_prints(put, value, expected)                                                                            \
    do {                                                                                                               \
        char text[API_NUMBER_BYTES + 1];                                                                               \
        *put(text, value) = '\0';                                                                                      \
        assert_string_equal(text, expected);                                                                           \
    } while (0)

static void integers_print_as_the_c_library_does(void **state) {
    (void)state;
    assert_prints(api_put_integer, INT64_MIN, "-9223372036854775808");
    assert_prints(api_put_integer, INT64_MAX, "9223372036854775807");
    for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10) {
        for (int64_t value = power - 1; value <= power + 1; value++) {
            char expected[API_NUMBER_BYTES];
            snprintf(expected, sizeof expected, "%" PRId64, value);
            assert_prints(api_put_integer, value, expected);
        }
    }
}

static void points_are_exact_decimals(void **state) {
    (void)state;
    assert_prints(api_put_points, 0, "0");
    assert_prints(api_put_points, 1, "0.000001");
    assert_prints(api_put_points, -350000, "-0.35");
    assert_prints(api_put_points, 100000000, "100");
    assert_prints(api_put_points, INT64_MAX, "9223372036854.775807");
}

static void familiar_numbers_look_familiar(void **state) {
    (void)state;
    assert_prints(api_put_double, 0.35, "0.35");
    assert_prints(api_put_double, 0.1 + 0.2, "0.30000000000000004");
    assert_prints(api_put_double, -20, "-20");
    assert_prints(api_put_double, 1e300, "1e+300");
    assert_prints(api_put_float, 0.35F, "0.35");
    assert_prints(api_put_float, 73999.6328125F, "73999.63");
    assert_prints(api_put_float, -0.0F, "0");
    assert_prints(api_put_float, FLT_MAX, "3.4028235e+38");
    assert_prints(api_put_float, NAN, "null");
}

static int count_significant_digits(const char *text) {
    int count = 0, zeros = 0;
    for (text += strcspn(text, "123456789"); *text && *text != 'e'; text++) {
        if (*text == '.') continue;
        count++;
        zeros = *text == '0' ? zeros + 1 : 0;
    }
    return count - zeros;
}

static void assert_shortest(float value) {
    char text[API_NUMBER_BYTES + 1], shorter[64];
    *api_put_float(text, value) = '\0';
    if (strtof(text, NULL) != value) fail_msg("%a printed as %s", value, text);
    int digits = count_significant_digits(text);
    snprintf(shorter, sizeof shorter, "%.*g", (digits - 1) & 15, value);
    if (digits > 1 && strtof(shorter, NULL) == value) fail_msg("%s could be %s", text, shorter);
}

static void floats_read_back_and_could_not_be_shorter(void **state) {
    (void)state;
    for (int exponent = -126; exponent < 128; exponent++) {
        float power = ldexpf(1, exponent);
        assert_shortest(power);
        assert_shortest(nextafterf(power, 0));
        assert_shortest(nextafterf(power, INFINITY));
    }
    uint64_t seed = 1;
    for (int i = 0; i < 300000; i++) {
        float mantissa = (float)(next_random(&seed) % (1 << 24));
        assert_shortest(ldexpf(i % 2 ? mantissa : -mantissa, (int)(next_random(&seed) % 70) - 60));
    }
}

static void doubles_read_back(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 50000; i++) {
        uint64_t bits = next_random(&seed);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (i % 2 || !isfinite(value)) value = (double)(bits % 100000000) / 1000;
        char text[API_NUMBER_BYTES + 1];
        *api_put_double(text, value) = '\0';
        if (strtod(text, NULL) != value) fail_msg("%a printed as %s", value, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_print_as_the_c_library_does),
        cmocka_unit_test(points_are_exact_decimals),
        cmocka_unit_test(familiar_numbers_look_familiar),
        cmocka_unit_test(floats_read_back_and_could_not_be_shorter),
        cmocka_unit_test(doubles_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
