/* A migration rewrites legacy FX configs in the current form, and warns of what it had to interpret. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"

/* This schema describes a request of the form `{configs, lengthScale, flipY}`. */
extern const MusterSchema api_migration_schema;
extern const ApiShape api_migration_reply_shape;

/* Returns `{configs, warnings}`, or NULL on failure. The request may also be a single config, a list of configs, or an
 * earlier reply. */
json_t *api_migrate_fx_configs(const json_t *request, MusterError *error);

/* Returns a request of any of those forms as a new `{configs}` object, for a caller that has a key to add. Returns NULL
 * when memory runs out. */
json_t *api_migration_request(const json_t *request);
