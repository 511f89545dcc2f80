/* These shapes describe the JSON that the functions of views.h return, for the OpenAPI document. */
#pragma once

#include "api/json/shapes.h"

/* A World may also have `warnings`, which the server adds. */
extern const ApiShape api_world_shape, api_team_shape, api_pools_shape, api_hash_shape;
extern const ApiShape api_agent_shape, api_projectile_shape, api_fx_host_shape;
extern const ApiShape api_spawn_reply_shape, api_order_reply_shape, api_order_result_shape, api_despawn_reply_shape;
extern const ApiShape api_fx_spawn_reply_shape, api_fx_despawn_reply_shape;
extern const ApiShape api_terrain_reply_shape, api_apply_reply_shape, api_query_reply_shape;
