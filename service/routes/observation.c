/* Reading the living agents as columns. */
#include "service/routes/table.h"
#include "service/routes/viewpoint.h"

static JobProgress observe(Job *job, LiveWorld *world) {
    const ApiObservationRequest *request = call_of(job)->query;
    Reply *reply = &job->reply;
    if (request->format == API_OBSERVATION_NPY) {
        reply->media_type = "application/octet-stream";
        viewpoint_write_npy(&reply->body, world, request);
    } else {
        viewpoint_write_json(&reply->body, world, request);
    }
    if (reply->body.failed) reply_no_memory(reply);
    return JOB_DONE;
}

const Route observation_route = {
    {"GET", WORLD_PATH "/observation", "getObservation", "Agents", "The living agents, by id, as columns",
     "With format=NPY the reply is a .npy file instead, of the type application/octet-stream.",
     .query = &api_observation_request_schema, .reply = &api_observation_shape},
    ROLE_VIEWER,
    .job = {JOB_READS, .is_light = true, .run = observe},
};
