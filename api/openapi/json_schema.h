/* These functions translate config schemas and shapes into JSON Schema 2020-12. Each returns a new reference, or NULL
 * when memory runs out. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"

/* This collects the named schemas that have been referred to so far. Start it with an empty object in each member. */
typedef struct {
    json_t *schemas;
    json_t *sources; /* This maps each name to the address of its table, so that two tables of one name are caught. */
} ApiComponents;

json_t *api_field_schema(ApiComponents *components, const MusterField *field);

/* These return a `$ref` to the component, and add the component if it is new. */
json_t *api_config_reference(ApiComponents *components, const MusterSchema *schema);
json_t *api_shape_reference(ApiComponents *components, const ApiShape *shape);
