/* Each route has an example of a request, for the OpenAPI document. */
#pragma once

#include "api/openapi/openapi.h"

/* Returns the example of the route that has this operation id. It asserts that there is one. */
const ApiExample *route_example(const char *operation_id);
