/* A field mask names the fields that an update changes, as paths such as `archetypes.knight.move.speed`. It is held as
 * a tree of JSON objects with the schema's own spelling as keys, in which `true` stands for a whole field. */
#pragma once

#include <jansson.h>

#include "muster/schema.h"

/* Adds a path to `mask`, which starts as an empty object. A path goes through structs and the keys of maps, and not
 * into lists. A key that has a dot in it is written between backquotes. */
bool api_field_mask_add(json_t *mask, const MusterSchema *schema, const char *path, MusterError *error);

/* Returns what `mask`, which is the subtree of `field`, picks out of `given`, as a new value for api_decode_over. A
 * field that the mask names and `given` lacks becomes null, which restores its default. `current` is the field's value
 * today, as api_encode gives it. Both `given` and `current` may be NULL. Returns NULL on failure. */
json_t *api_field_mask_pick(const json_t *mask, const MusterField *field, const json_t *given, const json_t *current,
                            MusterError *error);
