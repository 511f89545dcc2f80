/* The short cut for plain JSON, against jansson. */
#include "api/json/plain.h"
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns whether the short cut took it. The copy has no terminator, so a sanitizer sees any read past its end. */
static bool check(const char *text, size_t size) {
    char *copy = memcpy(malloc(size), text, size);
    json_t *plain = api_json_read_plain(copy, copy + size, API_DEFAULT_MAX_DEPTH);
    json_t *expected = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, NULL);
    char *got = json_dumps(plain, JSON_ENCODE_ANY), *wanted = json_dumps(expected, JSON_ENCODE_ANY);
    if (got && (!wanted || strcmp(got, wanted) != 0)) fail_msg("%.*s was read as %s", (int)size, text, got);
    bool is_taken = got;
    free(got);
    free(wanted);
    free(copy);
    json_decref(plain);
    json_decref(expected);
    return is_taken;
}

static void numbers_get_the_same_bits(void **state) {
    (void)state;
    unsigned seed = 1;
    for (int i = 0; i < 50000; i++) {
        char text[64];
        double number = (rand_r(&seed) - RAND_MAX / 2.0) / (1 + rand_r(&seed) % (1 << i % 30));
        int length = i % 8 ? snprintf(text, sizeof text, "%.*f", i % 19, number)
                           : snprintf(text, sizeof text, "%.*e", i % 19, number);
        assert_true(check(text, (size_t)length));
    }
}

static void nothing_is_taken_that_jansson_reads_otherwise(void **state) {
    (void)state;
    static const char sound[] = " {\"a\": [0, -0, -0.0, 10.25, 1e308, 2E-3, 922337203685477580, true, false, null],\n"
                                "\t\"b\" : {\"\": [[ ], { }], \"c\": \"x y\"}}\r";
    static const char letters[] = "{}[]:,\"\\ .-+eE019abtn\n\f\x7f\xc3";
    assert_true(check(sound, strlen(sound)));
    for (size_t size = 1; size < strlen(sound); size++) check(sound, size);
    unsigned seed = 1;
    int taken = 0;
    for (int i = 0; i < 50000; i++) {
        char text[sizeof sound + 3];
        size_t size = strlen(memcpy(text, sound, sizeof sound));
        for (int change = 0; change <= i % 3; change++) {
            size_t at = (size_t)rand_r(&seed) % size;
            if (rand_r(&seed) % 2) memmove(text + at + 1, text + at, size++ - at);
            text[at] = letters[(size_t)rand_r(&seed) % sizeof letters];
        }
        taken += check(text, size);
    }
    assert_in_range(taken, 1000, 40000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_get_the_same_bits),
        cmocka_unit_test(nothing_is_taken_that_jansson_reads_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
