/* The `match` of a World: the terms on which its seats take turns, and how each has kept to them. */
#pragma once

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "muster/world.h"

/* Returns NULL when memory runs out. */
json_t *api_view_match(const MusterWorld *world);

extern const ApiShape api_match_shape;
