#include "service/routes/viewpoint.h"

/* NULL when all is seen. If memory runs out, `out` fails and takes no more, so nothing hidden is shown. */
static MusterSight *open_sight(ApiBuffer *out, const LiveWorld *world, const ApiObservationRequest *request) {
    if (request->view_team == MUSTER_UNSET) return NULL;
    MusterSight *sight = muster_sight_create(world->state, UINT32_C(1) << request->view_team);
    if (!sight) out->failed = true;
    return sight;
}

void viewpoint_write_json(ApiBuffer *out, const LiveWorld *world, const ApiObservationRequest *request) {
    MusterSight *sight = open_sight(out, world, request);
    api_write_observation(out, world->state, request, sight);
    muster_sight_destroy(sight);
}

void viewpoint_write_npy(ApiBuffer *out, const LiveWorld *world, const ApiObservationRequest *request) {
    MusterSight *sight = open_sight(out, world, request);
    api_write_observation_npy(out, world->state, request->fields, sight);
    muster_sight_destroy(sight);
}
