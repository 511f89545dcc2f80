/* Implements `agents:query`, which lists those whom a selector picks. It is a POST only because it has a body. */
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "service/routes/call.h"
#include "service/routes/viewpoint.h"

#include <stdlib.h>

static void query(RouteCall *call, const ApiViewpoint *viewpoint) {
    Reply *reply = &call->job.reply;
    MusterError error;
    int32_t count, *ids = api_viewpoint_query(viewpoint, call->body, &count, &error);
    if (!ids) {
        reply_refusal(reply, &error);
        return;
    }
    api_write_query_reply(&reply->body, muster_world_tick(viewpoint->world), ids, count);
    free(ids);
    if (reply->body.failed) reply_no_memory(reply);
}

static const Route query_route = {
    {"POST", WORLD_PATH "/agents:query", "queryAgents", "Agents", "Lists the agents that a selector picks",
     "It changes nothing, so a retry is answered anew. A seat gets only those that it sees.",
     .body = &muster_query_schema, .reply = &api_query_reply_shape, .takes_request_id = true},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .may_run_inline = true, .run = viewpoint_read},
    .read = query,
};

const RouteList query_routes = {&query_route, NULL};
