/* Implements the observation route, which returns the living agents as columns of JSON or as a .npy file. */
#include "service/routes/state_copy.h"
#include "service/routes/viewpoint.h"

typedef struct {
    MomentQuery moment;
    ApiObservationRequest request;
} ObservationQuery;

static const MusterField fields[] = {{FIELDS_OF(ObservationQuery, request, api_observation_request_schema)},
                                     {FIELDS_OF(ObservationQuery, moment, moment_query_schema)}};
static const MusterSchema schema = {SCHEMA_OF("ObservationQuery", ObservationQuery, fields)};

static void observe(RouteCall *call, const ApiViewpoint *viewpoint) {
    const ApiObservationRequest *request = &((const ObservationQuery *)call->query)->request;
    Reply *reply = &call->job.reply;
    if (!viewpoint_check_observation(viewpoint, request, reply)) return;
    if (request->format == API_OBSERVATION_NPY) {
        reply->media_type = BINARY_MEDIA_TYPE;
        viewpoint_write_npy(&reply->body, viewpoint, request);
    } else {
        viewpoint_write_json(&reply->body, viewpoint, request);
    }
    if (reply->body.failed) reply_no_memory(reply);
}

static const Route observation_route = {
    {"GET", WORLD_PATH "/observation", "getObservation", "Agents", "The living agents, by id, as columns",
     "With format=NPY the reply is a .npy file instead.", .query = &schema, .reply = &api_observation_shape,
     .other_reply_media_type = BINARY_MEDIA_TYPE},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .may_run_inline = true, .run = viewpoint_read},
    .read = observe,
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = state_copy_read_viewpoint,
};

const RouteList observation_routes = {&observation_route, NULL};
