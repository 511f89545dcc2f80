/* What routes do through their caller's viewpoint. All is for a job that is running, and `seat` is NULL or empty for a
 * caller who sees all. */
#pragma once

#include "api/viewpoint/viewpoint.h"
#include "api/views/observation.h"
#include "service/runner/live_world.h"

/* The job of a route that has a `read`. */
JobProgress viewpoint_read(Job *job, LiveWorld *world);

/* These are false with the reason in `reply`. */

/* A resync may bring a state that lacks a token's seat. */
bool viewpoint_check_seat(const LiveWorld *world, const char *seat, Reply *reply);
bool viewpoint_check_observation(const ApiViewpoint *viewpoint, const ApiObservationRequest *request, Reply *reply);
/* For orders that api_seat_may_order has refused. */
bool viewpoint_forbid(Reply *reply, const MusterError *error);

/* Gives orders that the caller may give. The results last as long as `screening`, which is the caller's to free. */
bool viewpoint_give_orders(LiveWorld *world, const char *seat, MusterCommand *orders, ApiScreening *screening,
                           MusterResults *results, MusterError *error);

/* The World. NULL without memory. */
json_t *viewpoint_describe(const ApiViewpoint *viewpoint, LiveWorld *world);

/* Both append an observation, and report a lack of memory through the buffer. */

/* Always JSON: for the format NPY, `{tick, npy}`. */
void viewpoint_write_json(ApiBuffer *out, const ApiViewpoint *viewpoint, const ApiObservationRequest *request);
/* The bytes of a .npy file. */
void viewpoint_write_npy(ApiBuffer *out, const ApiViewpoint *viewpoint, const ApiObservationRequest *request);
