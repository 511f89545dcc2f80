/* Legacy FX configs, rewritten in today's form. */
#pragma once

#include <jansson.h>

#include "muster/schema.h"

/* Describes a request: `{configs, lengthScale}`. */
extern const MusterSchema api_migration_schema;

/* Returns `{configs, warnings}`, or NULL on failure. A lone config, or a list of them, is a request too. */
json_t *api_migrate_fx_configs(const json_t *request, MusterError *error);
