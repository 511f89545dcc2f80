/* These functions put a route's example into its finished operation. Each takes ownership of its first argument and
 * returns it, or NULL when memory runs out. */
#pragma once

#include "api/openapi/openapi.h"

/* Adds the examples of the operation's parameters and bodies. */
json_t *api_add_examples(json_t *operation, const ApiExample *example);
/* Adds to the operation's success a link to each route whose example takes a value from it. */
json_t *api_add_links(json_t *operation, const ApiRoute *routes, int32_t route_count);
