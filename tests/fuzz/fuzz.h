/* What the fuzz targets share. A target fails by a crash, a sanitizer's report, or a REQUIRE that does not hold. */
#pragma once

#include <assert.h>

#include "api/json/json.h"
#include "muster/lockstep.h"

/* Assertions are on in every build. The other name says that the condition may have effects. */
#define REQUIRE assert

/* libFuzzer's entry points. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

/* values.c */

/* Up to the first zero byte, to be freed with free(). */
char *fuzz_text(const uint8_t *bytes, size_t size);
/* NULL when it is refused. */
json_t *fuzz_json(const uint8_t *bytes, size_t size);
/* A failure must say something, and be fit to send as a reply. */
void fuzz_check_error(const MusterError *error);
/* Whatever was accepted must be written in a form that reads back the same. */
void fuzz_check_round_trip(const MusterSchema *schema, const void *value);

/* worlds.c */

/* It has so little memory and time that no input can ask for much work, and that running out of them is tried too. */
MusterRuntime fuzz_runtime(void);
/* Lowers the scenario's limits to the same end. NULL when it is refused. */
MusterWorld *fuzz_create_world(MusterScenario *scenario);
/* A copy of a small battle that has something in every table. */
MusterWorld *fuzz_sample_world(void);
/* Steps the world, writes all that a client can ask of it, requires that a checkpoint of it goes on just as it does,
 * and destroys it. Accepts NULL. */
void fuzz_exercise_world(MusterWorld *world);
