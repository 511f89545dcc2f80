/* What the tests of api/ and of the command line share. In their JSON, ' stands for ". */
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

/* The value at a path such as "spawns.0.count", or NULL. */
json_t *at(const json_t *json, const char *path);

/* Compares by their text, so 3 and 3.0 are alike, and the order of keys counts. */
void assert_json(const json_t *actual, const char *expected);
void assert_same_json(const json_t *actual, const json_t *expected);

void assert_contains(const char *text, const char *part);
void assert_ok(bool ok, const MusterError *error);
void assert_error(const MusterError *error, const char *field, const char *part_of_message);

/* Decodes the text and encodes it again. `warnings` may be NULL. */
json_t *normalise(const MusterSchema *schema, const char *text, json_t *warnings);
void assert_refused(const MusterSchema *schema, const char *text, const char *field, const char *part_of_message);

/* The next of a seeded sequence. */
uint64_t next_random(uint64_t *state);
