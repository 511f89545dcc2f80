/* An env's description tells a client, in any language, how to map the bytes of its actions and batches. */
#pragma once

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "muster/env.h"

/* Returns the env's settings and layout, or NULL when memory runs out. */
json_t *api_describe_env(const MusterEnv *env);

extern const ApiShape api_env_description_shape;
