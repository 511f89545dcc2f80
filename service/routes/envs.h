/* What the routes of envs share. */
#pragma once

#include "service/routes/call.h"

#define ENV_PATH "/v1/envs/{env}"
#define ENV_KIND "env"

extern const ApiShape served_env_shape;

RequestKey call_request_key(const RouteCall *call);
/* Claims the env in the call's path. If that fails, it finishes the call and returns NULL. */
ServedEnv *call_claim_env(RouteCall *call);
