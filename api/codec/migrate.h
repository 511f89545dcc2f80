/* Legacy FX configs, rewritten in today's form. */
#pragma once

#include <jansson.h>

#include "muster/schema.h"

/* Describes a request: `{configs, lengthScale}`. */
extern const MusterSchema api_migration_schema;

/* Returns `{configs, warnings}`, or NULL on failure. A lone config, a list of them and a reply are requests too. */
json_t *api_migrate_fx_configs(const json_t *request, MusterError *error);

/* Any of those as a new object of the usual form, for a caller that has a key to add. NULL without memory. */
json_t *api_migration_request(const json_t *request);
