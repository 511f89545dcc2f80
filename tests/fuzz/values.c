#include "tests/fuzz/fuzz.h"

#include "api/codec/decode.h"
#include "api/codec/encode.h"
#include "service/protocol/reply.h"

#include <stdlib.h>
#include <string.h>

char *fuzz_text(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    REQUIRE(text);
    return text;
}

json_t *fuzz_json(const uint8_t *bytes, size_t size) {
    MusterError error = {0};
    json_t *json = api_json_parse(bytes, size, (ApiJsonLimits){0}, &error);
    if (!json) fuzz_check_error(&error);
    return json;
}

void fuzz_check_error(const MusterError *error) {
    REQUIRE(error->status != MUSTER_OK && error->message[0]);
    Reply reply = {0};
    reply_bad_input(&reply, error);
    json_t *json = json_loadb(reply.body.bytes, reply.body.size, 0, NULL);
    REQUIRE(json);
    json_decref(json);
    reply_free(&reply);
}

static char *text_of(const MusterSchema *schema, const void *value) {
    json_t *json = api_encode(schema, value);
    char *text = api_json_dump(json, API_JSON_COMPACT);
    REQUIRE(text);
    json_decref(json);
    return text;
}

void fuzz_check_round_trip(const MusterSchema *schema, const void *value) {
    char *text = text_of(schema, value);
    json_t *json = fuzz_json((const uint8_t *)text, strlen(text));
    void *copy = calloc(1, schema->size);
    REQUIRE(json && copy && api_decode(schema, json, copy, NULL, &(MusterError){0}));
    char *again = text_of(schema, copy);
    REQUIRE(strcmp(text, again) == 0);
    muster_value_free(schema, copy);
    json_decref(json);
    free(copy);
    free(again);
    free(text);
}
