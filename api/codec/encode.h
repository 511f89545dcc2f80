/* The encoder turns any struct that a MusterSchema describes into JSON that decodes to exactly the same value. */
#pragma once

#include <jansson.h>

#include "muster/schema.h"

/* Encodes every field except the optional ones that are absent. Both return NULL when memory runs out. */
json_t *api_encode(const MusterSchema *schema, const void *value);
json_t *api_encode_field(const MusterField *field, const void *place);

/* Returns the schema of a MAP's item without its first field, which JSON shows as the item's key instead. */
MusterSchema api_map_entry_schema(const MusterField *map);
