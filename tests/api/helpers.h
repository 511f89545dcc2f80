/* The tests of api/ and of the command line share these helpers. In the JSON texts that they take, ' stands for ". */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "api/codec/decode.h"
#include "api/json/json.h"

json_t *parse(const char *text);
/* Parses what was written to the buffer, and frees it. */
json_t *parse_written(ApiBuffer *buffer);

/* Returns the value at a path such as "spawns.0.count", or NULL if there is none. */
json_t *at(const json_t *json, const char *path);

/* Compares two values by their text, so 3 and 3.0 are equal, and the order of keys matters. */
void assert_json(const json_t *actual, const char *expected);
void assert_same_json(const json_t *actual, const json_t *expected);

void assert_contains(const char *text, const char *part);
void assert_ok(bool ok, const MusterError *error);
void assert_error(const MusterError *error, const char *field, const char *part_of_message);

/* Decodes the text and encodes it again. `warnings` may be NULL. */
json_t *normalise(const MusterSchema *schema, const char *text, json_t *warnings);
void assert_refused(const MusterSchema *schema, const char *text, const char *field, const char *part_of_message);

/* Returns the next number of a seeded random sequence. */
uint64_t next_random(uint64_t *state);
