/* Implements the route that returns a world's terrain, as edits have left it. */
#include "api/codec/encode.h"
#include "service/routes/state_copy.h"

/* Fog hides no terrain, so a seat gets all of it. */
static void write_terrain(RouteCall *call, const MusterWorld *state, Moment at) {
    (void)at;
    ApiBuffer *body = &call->job.reply.body;
    MusterTerrain terrain;
    bool is_copied = muster_world_terrain(state, &terrain);
    if (is_copied) {
        api_write_members(body, &muster_terrain_schema, &terrain, 0);
        api_buffer_append_text(body, "}");
        muster_value_free(&muster_terrain_schema, &terrain);
    }
    if (is_copied && !body->failed) {
        body->bytes[0] = '{'; /* This was the comma before the first member. */
    } else {
        reply_no_memory(&call->job.reply);
    }
}

static void get_terrain(RouteCall *call) {
    state_copy_read(call, write_terrain);
}

static const Route terrain_route = {
    {"GET", WORLD_PATH "/terrain", "getTerrain", "Worlds", "The shapes and the map, with all edits",
     .query = &moment_query_schema, .reply_config = &muster_terrain_schema},
    ROLE_VIEWER_OR_SEAT,
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = get_terrain,
};

const RouteList terrain_routes = {&terrain_route, NULL};
