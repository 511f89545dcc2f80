/* This file implements the assertions and the JSON shortcuts of helpers.h. */
#include "helpers.h"

#include "api/codec/encode.h"

json_t *parse(const char *text) {
    char *copy = strdup(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) *quote = '"';
    MusterError error;
    json_t *json = api_json_parse(copy, strlen(copy), (ApiJsonLimits){0}, &error);
    free(copy);
    assert_ok(json, &error);
    return json;
}

json_t *at(const json_t *json, const char *path) {
    if (!*path) return (json_t *)json;
    size_t length = strcspn(path, ".");
    json = json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10)) : json_object_getn(json, path, length);
    return at(json, path + length + (path[length] == '.'));
}

void assert_same_json(const json_t *actual, const json_t *expected) {
    char *actual_text = api_json_dump(actual, API_JSON_COMPACT);
    char *expected_text = api_json_dump(expected, API_JSON_COMPACT);
    assert_non_null(expected_text);
    assert_string_equal(actual_text ? actual_text : "(nothing)", expected_text);
    free(actual_text);
    free(expected_text);
}

void assert_json(const json_t *actual, const char *expected) {
    json_t *json = parse(expected);
    assert_same_json(actual, json);
    json_decref(json);
}

void assert_contains(const char *text, const char *part) {
    if (!text || !strstr(text, part)) fail_msg("\"%s\" is not in \"%s\"", part, text ? text : "(nothing)");
}

void assert_ok(bool ok, const MusterError *error) {
    if (!ok) fail_msg("%s: %s", error->field, error->message);
}

void assert_error(const MusterError *error, const char *field, const char *part_of_message) {
    assert_contains(error->message, part_of_message);
    assert_string_equal(error->field, field);
}

json_t *normalise(const MusterSchema *schema, const char *text, json_t *warnings) {
    json_t *json = parse(text);
    void *value = calloc(1, schema->size);
    MusterError error;
    assert_ok(api_decode(schema, json, value, &(ApiDecodeOptions){.warnings = warnings}, &error), &error);
    json_t *encoded = api_encode(schema, value);
    muster_value_free(schema, value);
    free(value);
    json_decref(json);
    return encoded;
}

void assert_refused(const MusterSchema *schema, const char *text, const char *field, const char *part_of_message) {
    json_t *json = parse(text);
    void *value = calloc(1, schema->size);
    MusterError error;
    if (api_decode(schema, json, value, NULL, &error)) fail_msg("%s was accepted", text);
    assert_error(&error, field, part_of_message);
    free(value);
    json_decref(json);
}

uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

json_t *parse_written(ApiBuffer *buffer) {
    json_t *json = json_loadb(buffer->bytes, buffer->size, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(json);
    api_buffer_free(buffer);
    return json;
}
