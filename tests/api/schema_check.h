/* These helpers check a value against the subset of JSON Schema that api/openapi/json_schema.c writes. They are
 * stricter in one way: a key that the schema does not describe is a mismatch. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "api/json/shapes.h"

/* `schemas` holds what a `$ref` may name. */
bool matches_schema(const json_t *schemas, const json_t *schema, const json_t *value);

void assert_has_shape(const json_t *value, const ApiShape *shape);
