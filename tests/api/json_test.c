/* These tests parse and print JSON text, and check the handling of UTF-8, UTF-16 and base64. */
#include <stdio.h>

#include "api/support/base64.h"
#include "api/support/names.h"
#include "helpers.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void assert_reads_as(const char *bytes, size_t size, const char *expected) {
    MusterError error;
    json_t *json = api_json_parse(bytes, size, (ApiJsonLimits){0}, &error);
    assert_ok(json, &error);
    assert_json(json, expected);
    json_decref(json);
}

static void assert_broken(const char *bytes, size_t size, const char *field, const char *message) {
    MusterError error;
    assert_null(api_json_parse(bytes, size, (ApiJsonLimits){0}, &error));
    assert_int_equal(error.status, MUSTER_INVALID_ARGUMENT);
    assert_error(&error, field, message);
}

static void every_common_encoding_reads_alike(void **state) {
    (void)state;
    const char *expected = "['\xc3\xa9\xf0\x9f\x98\x80']";
    assert_reads_as(BYTES("\xef\xbb\xbf[\"\xc3\xa9\xf0\x9f\x98\x80\"]\r\n"), expected);
    assert_reads_as(BYTES("\xff\xfe[\0\"\0\xe9\0\x3d\xd8\0\xde\"\0]\0"), expected);
    assert_reads_as(BYTES("\xfe\xff\0[\0\"\0\xe9\xd8\x3d\xde\0\0\"\0]"), expected);
}

static void nothing_is_an_empty_object(void **state) {
    (void)state;
    assert_reads_as(NULL, 0, "{}");
    assert_reads_as(BYTES(" \r\n"), "{}");
    assert_reads_as(BYTES("\xef\xbb\xbf"), "{}");
    assert_reads_as(BYTES("\xff\xfe"), "{}");
}

static void broken_text_names_its_place_and_cure(void **state) {
    (void)state;
    assert_broken(BYTES("{\n  \"a\": 1\n  \"b\": 2}"), "", "line 3, column 5");
    assert_broken(BYTES("{\"a\": [1, 2, ]}"), "", "remove the comma");
    assert_broken(BYTES("{\"a\": 1 // one\n}"), "", "no comments");
    assert_broken(BYTES("{\"a\": NaN}"), "", "finite number");
    assert_broken(BYTES("{'a': 1}"), "", "plain \" quotes");
    assert_broken(BYTES("{\"a\": \"C:\\Game\"}"), "", "backslash");
    assert_broken(BYTES("{\"a\": [1"), "", "cut short");
    assert_broken(BYTES("{\"a\": \"caf\xe9\"}"), "", "save the text as UTF-8");
    assert_broken(BYTES("{\0}\0"), "", "UTF-16 with a BOM");
    assert_broken(BYTES("\xff\xfe\"\0\x3d\xd8\"\0"), "", "starts as UTF-16");
    assert_broken(BYTES("\xfe\xff\0\"\xde\0\0\""), "", "starts as UTF-16");
    assert_broken(BYTES("\xff\xfe{\0}"), "", "starts as UTF-16");
}

static void values_that_cannot_be_held_name_their_field(void **state) {
    (void)state;
    assert_broken(BYTES("{\"spawns\": [{\"a\": \"}\"}, {\"count\": 1e999}]}"), "spawns[1].count", "too large");
    assert_broken(BYTES("{\"seed\": 99999999999999999999}"), "seed", "too large");
    assert_broken(BYTES("{\"a\": {\"b\": 1, \"c\": [], \"b\": 2}}"), "a.b", "duplicate key");
    assert_broken(BYTES("{\"id\": \"a\\u0000\"}"), "id", "\\u0000");
}

static void limits_are_exact(void **state) {
    (void)state;
    static const char text[] = "{\"a\": [1, [], \"[[[,,,\\\"\"], \"b\": {}}";
    MusterError error;
    json_t *json = api_json_parse(BYTES(text), (ApiJsonLimits){3, .max_values = 6}, &error);
    assert_ok(json, &error);
    json_decref(json);
    assert_null(api_json_parse(BYTES(text), (ApiJsonLimits){2, .max_values = 6}, &error));
    assert_error(&error, "", "depth limit of 2");
    assert_null(api_json_parse(BYTES(text), (ApiJsonLimits){3, .max_values = 5}, &error));
    assert_int_equal(error.status, MUSTER_LIMIT_EXCEEDED);
}

/* Every message must be fit to go into a JSON reply, whatever bytes caused it. */
static void damaged_text_gives_a_printable_error(void **state) {
    (void)state;
    static const char text[] = "{\"caf\xc3\xa9\": [1.5e3, {\"\xf0\x9f\x98\x80\": \"a\\n\\u00e9\"}, null], \"b\": true}";
    uint64_t seed = 3;
    for (int i = 0; i < 20000; i++) {
        size_t size = 1 + next_random(&seed) % (sizeof text - 1);
        char *damaged = memcpy(malloc(size), text, size);
        damaged[next_random(&seed) % size] = (char)next_random(&seed);
        MusterError error;
        json_t *json = api_json_parse(damaged, size, (ApiJsonLimits){0}, &error);
        if (!json) json = json_pack("[s,s]", error.field, error.message);
        assert_non_null(json);
        json_decref(json);
        free(damaged);
    }
}

static void texts_are_escaped_as_jansson_does(void **state) {
    (void)state;
    char ascii[128];
    for (int i = 0; i < 128; i++) ascii[i] = (char)i;
    json_t *json = json_pack("{s:[s%,s,n,b,{}]}", "a\"b", ascii, sizeof ascii, "\xc3\xa9", true);
    char *ours = api_json_dump(json, API_JSON_COMPACT), *theirs = json_dumps(json, JSON_COMPACT);
    assert_string_equal(ours, theirs);
    free(ours);
    free(theirs);
    json_decref(json);
}

static void indenting_keeps_a_point_on_one_line(void **state) {
    (void)state;
    json_t *json = parse("{'at': [0.35, 2.0], 'fx': [{}], 'none': []}");
    char *text = api_json_dump(json, API_JSON_INDENTED);
    assert_string_equal(text, "{\n  \"at\": [0.35, 2],\n  \"fx\": [\n    {}\n  ],\n  \"none\": []\n}");
    free(text);
    json_decref(json);
}

static void a_member_is_taken_in_any_spelling(void **state) {
    (void)state;
    json_t *json = parse("{'request_id': 'a', 'epoch': null, 'ticks': 1, 'Ticks': 2}"), *member;
    MusterError error;
    assert_true(api_json_take(json, "requestId", &member, &error));
    assert_json(member, "'a'");
    json_decref(member);
    assert_true(api_json_take(json, "epoch", &member, &error));
    assert_null(member);
    assert_false(api_json_take(json, "ticks", &member, &error));
    assert_json(json, "{'ticks': 1, 'Ticks': 2}");
    json_decref(json);
}

static void an_excerpt_is_short_and_one_line(void **state) {
    (void)state;
    assert_string_equal(api_excerpt("a\nb\xff").text, "a?b?");
    char long_text[301] = "";
    for (size_t i = 0; i < 300; i += 3) memcpy(long_text + i, "\xe2\x82\xac", 4);
    json_t *text = json_string(api_excerpt(long_text).text);
    assert_contains(json_string_value(text), "\xe2\x82\xac...");
    json_decref(text);
}

static void base64_goes_there_and_back(void **state) {
    (void)state;
    static const char *const texts[] = {"", "/w==", "/wA=", "/wD7", "/wD7YQ=="};
    static const uint8_t bytes[] = {0xff, 0, 0xfb, 'a'};
    for (size_t size = 0; size < MUSTER_COUNT_OF(texts); size++) {
        ApiBuffer encoded = {0}, decoded = {0};
        api_append_base64(&encoded, bytes, size);
        char *text = api_buffer_take_text(&encoded);
        assert_string_equal(text, texts[size]);
        assert_true(api_append_from_base64(&decoded, text, strlen(text)));
        assert_int_equal(decoded.size, size);
        assert_memory_equal(decoded.bytes, bytes, size);
        assert_false(api_append_from_base64(&decoded, "a=a=", 4) || api_append_from_base64(&decoded, "abc", 3));
        api_buffer_free(&decoded);
        free(text);
    }
}

static bool is_base64(const char *text) {
    ApiBuffer decoded = {0};
    bool is_decoded = api_append_from_base64(&decoded, text, strlen(text));
    api_buffer_free(&decoded);
    return is_decoded;
}

/* A webhook secret that is not base64 is its own key, so a change in what counts as base64 would change signatures. */
static void base64_is_the_standard_alphabet_with_any_unused_bits(void **state) {
    (void)state;
    ApiBuffer decoded = {0};
    assert_true(api_append_from_base64(&decoded, BYTES("YWJjYR==")) && api_append_from_base64(&decoded, BYTES("YWJ=")));
    assert_int_equal(decoded.size, 6);
    assert_memory_equal(decoded.bytes, "abcaab", 6);
    api_buffer_free(&decoded);
    static const char *const others[] = {"p\xc3\xa4s", "p\xc3\xa4sword", "ab c", "abc\n", "ab-_", "A===", "YQ==YQ=="};
    for (size_t i = 0; i < MUSTER_COUNT_OF(others); i++) assert_false(is_base64(others[i]));
}

static void malformed_utf8_is_refused_by_the_core_and_replaced_in_messages(void **state) {
    (void)state;
    static const MusterField field = {.name = "text", .kind = MUSTER_FIELD_TEXT, .max = 2000};
    static const MusterSchema schema = {.size = sizeof(char *), .fields = &field, .field_count = 1};
    static const char *const cases[][2] = {
        {"\xc3\xa9\xef\xbf\xbf\xf4\x8f\xbf\xbf", "\xc3\xa9\xef\xbf\xbf\xf4\x8f\xbf\xbf"},
        {"\x80", "?"},
        {"\xe2\x82", "??"},           /* This character is cut short. */
        {"\xe0\x80\xaf", "???"},      /* This is an overlong form. */
        {"\xed\xa0\x80", "???"},      /* This is a surrogate. */
        {"\xf4\x90\x80\x80", "????"}, /* This is U+110000. */
        {"\xf8\x88\x80\x80\x80", "?????"},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        assert_string_equal(api_excerpt(cases[i][0]).text, cases[i][1]);
        char padded[1100], *text = padded;
        snprintf(padded, sizeof padded, "%1000s%s", "", cases[i][0]);
        MusterError error;
        assert_int_equal(muster_value_check(&schema, &text, &error), i == 0);
        if (i > 0) assert_error(&error, "text", "encode it as UTF-8");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_common_encoding_reads_alike),
        cmocka_unit_test(nothing_is_an_empty_object),
        cmocka_unit_test(broken_text_names_its_place_and_cure),
        cmocka_unit_test(values_that_cannot_be_held_name_their_field),
        cmocka_unit_test(limits_are_exact),
        cmocka_unit_test(damaged_text_gives_a_printable_error),
        cmocka_unit_test(texts_are_escaped_as_jansson_does),
        cmocka_unit_test(indenting_keeps_a_point_on_one_line),
        cmocka_unit_test(a_member_is_taken_in_any_spelling),
        cmocka_unit_test(an_excerpt_is_short_and_one_line),
        cmocka_unit_test(base64_goes_there_and_back),
        cmocka_unit_test(base64_is_the_standard_alphabet_with_any_unused_bits),
        cmocka_unit_test(malformed_utf8_is_refused_by_the_core_and_replaced_in_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
