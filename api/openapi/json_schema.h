/* JSON Schemas (2020-12) of config tables and shapes. Each returns a new reference, or NULL without memory. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"

/* The named schemas that have been referred to so far. Start it with an empty object in each member. */
typedef struct {
    json_t *schemas;
    json_t *sources; /* By name, the address of the table, so that two of one name are caught. */
} ApiComponents;

json_t *api_field_schema(ApiComponents *components, const MusterField *field);

/* A `$ref` to the component, which is added if it is new. */
json_t *api_config_reference(ApiComponents *components, const MusterSchema *schema);
json_t *api_shape_reference(ApiComponents *components, const ApiShape *shape);
