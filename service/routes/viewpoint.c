/* Connects routes to api/viewpoint/, and turns its refusals into replies. */
#include "service/routes/viewpoint.h"

#include "service/routes/call.h"

bool viewpoint_check_seat(const LiveWorld *world, const char *seat, Reply *reply) {
    return !seat[0] || muster_find_seat(live_world_scenario(world), seat) != MUSTER_NOBODY ||
           reply_fail(reply, STATUS_PERMISSION_DENIED, "", "world %s no longer has seat %s; ask for another token",
                      live_world_id(world), seat);
}

void viewpoint_read_state(RouteCall *call, const MusterWorld *state) {
    ApiViewpoint viewpoint;
    if (api_viewpoint_open(&viewpoint, state, call->caller.seat)) {
        call->route->read(call, &viewpoint);
        api_viewpoint_close(&viewpoint);
    } else {
        reply_no_memory(&call->job.reply);
    }
}

JobProgress viewpoint_read(Job *job, LiveWorld *world) {
    if (viewpoint_check_seat(world, call_of(job)->caller.seat, &job->reply))
        viewpoint_read_state(call_of(job), live_world_state(world));
    return JOB_DONE;
}

json_t *viewpoint_describe(const ApiViewpoint *viewpoint, LiveWorld *world) {
    return api_viewpoint_trim_world(viewpoint, live_world_describe(world));
}

bool viewpoint_check_observation(const ApiViewpoint *viewpoint, const ApiObservationRequest *request, Reply *reply) {
    return request->view_team == MUSTER_UNSET || api_viewpoint_owns(viewpoint, request->view_team) ||
           reply_fail(reply, STATUS_PERMISSION_DENIED, "viewTeam", "is not played by this seat; leave it out");
}

bool viewpoint_forbid(Reply *reply, const MusterError *error) {
    if (error->status != MUSTER_FAILED_PRECONDITION) return reply_refusal(reply, error);
    return reply_fail(reply, STATUS_PERMISSION_DENIED, error->field, "%s", error->message);
}

bool viewpoint_check_power(const LiveWorld *world, const char *seat, MusterPowerUse *use, const char *path,
                           Reply *reply) {
    MusterError error;
    bool may_use = api_seat_may_use_power(live_world_state(world), seat, use, &error);
    if (may_use && muster_world_check_power(live_world_state(world), use, &error)) return true;
    if (path) muster_fail_within(&error, "%s", path);
    return may_use ? reply_refusal(reply, &error) : viewpoint_forbid(reply, &error);
}

/* Returns what one team sees, or NULL when the request names no team. If memory runs out, it marks `out` as failed. */
static MusterSight *open_team_sight(ApiBuffer *out, const ApiViewpoint *viewpoint, int32_t team) {
    if (team == MUSTER_UNSET) return NULL;
    MusterSight *sight = muster_sight_create(viewpoint->world, (uint32_t)api_viewpoint_owns(viewpoint, team) << team);
    if (!sight) out->failed = true;
    return sight;
}

void viewpoint_write_json(ApiBuffer *out, const ApiViewpoint *viewpoint, const ApiObservationRequest *request) {
    MusterSight *sight = open_team_sight(out, viewpoint, request->view_team);
    api_write_observation(out, viewpoint->world, request, sight ? sight : viewpoint->sight);
    muster_sight_destroy(sight);
}

void viewpoint_write_npy(ApiBuffer *out, const ApiViewpoint *viewpoint, const ApiObservationRequest *request) {
    MusterSight *sight = open_team_sight(out, viewpoint, request->view_team);
    api_write_observation_npy(out, viewpoint->world, request->fields, sight ? sight : viewpoint->sight);
    muster_sight_destroy(sight);
}
