/* The encoder turns any struct that a MusterSchema describes into JSON that decodes to exactly the same value. */
#pragma once

#include <jansson.h>

#include "api/support/buffer.h"
#include "muster/schema.h"

/* Encodes every field except the optional ones that are absent. Both return NULL when memory runs out. */
json_t *api_encode(const MusterSchema *schema, const void *value);
json_t *api_encode_field(const MusterField *field, const void *place);
/* Appends the same members as text, each after a comma, except those that have one of `left_out_flags`. It holds only
 * one item of a list as JSON values at a time, and so takes a tenth of the memory. */
void api_write_members(ApiBuffer *buffer, const MusterSchema *schema, const void *value, uint32_t left_out_flags);

/* Returns the schema of a MAP's item without its first field, which JSON shows as the item's key instead. */
MusterSchema api_map_entry_schema(const MusterField *map);
/* Returns the field as which each value of the map is written. `entry` is the schema above, and must outlive it. */
MusterField api_map_value_field(const MusterField *map, const MusterSchema *entry);
