/* Any value that a MusterSchema describes, as JSON that decodes to the very same value. */
#pragma once

#include <jansson.h>

#include "muster/schema.h"

/* Every field but the optional ones that are absent. NULL without memory. */
json_t *api_encode(const MusterSchema *schema, const void *value);
json_t *api_encode_field(const MusterField *field, const void *place);

/* The fields of a MAP's item that stand under its key: all but the first. */
MusterSchema api_map_entry_schema(const MusterField *map);
