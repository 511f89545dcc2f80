/* These functions give a field's default as JSON, and shorten encoded values by leaving defaults out. */
#pragma once

#include <jansson.h>

#include "muster/schema.h"

/* Returns the default of a field that is no STRUCT, LIST or MAP, or NULL when memory runs out. */
json_t *api_encode_default(const MusterField *field);

/* Removes each member that is at its default from what api_encode gave, and returns `json`, which may be NULL. */
json_t *api_without_defaults(const MusterSchema *schema, json_t *json);
