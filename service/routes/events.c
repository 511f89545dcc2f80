/* Implements the route that opens an event stream. The work is done in sse/. */
#include "api/events/shapes.h"
#include "service/routes/call.h"
#include "service/sse/subscribe.h"

static void open_stream(RouteCall *call) {
    Reply *reply = &call->job.reply;
    if (!live_world_check_health(call->world, reply) ||
        !subscribe(&call->service->history, call->world, call->query, &call->caller, call->exchange, reply)) {
        call_finish(call);
    }
}

static const Route events_route = {
    {"GET", WORLD_PATH "/events", "streamEvents", "Events", "Streams events, from now or from the past",
     "Server-Sent Events. Beside a world's events it sends `hello` {world, epoch, tick}, `tick` {tick, events} with "
     "batch=true, `frame` with frames=N, `gap` {epoch, fromTick, toTick}, `resync` {epoch, tick}, `interrupted` {tick, "
     "reason, message} and `end` {tick, "
     "reason}. The header "
     "Last-Event-ID resumes after that message; after the `end` of toTick it gives a 204. The token may be sent as the "
     "parameter access_token.",
     .query = &stream_query_schema, .reply = &api_event_shape, .reply_media_type = "text/event-stream"},
    ROLE_VIEWER_OR_SEAT,
    .handle = open_stream,
};

const RouteList events_routes = {&events_route, NULL};
