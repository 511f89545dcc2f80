/* Routes read a world and give orders through their caller's viewpoint, which hides what a seat may not know. Only a
 * running job may call these functions. `seat` is empty for a caller who sees everything. */
#pragma once

#include "api/viewpoint/viewpoint.h"
#include "api/views/observation.h"
#include "service/routes/routes.h"
#include "service/runner/live_world.h"

/* This is the job of a route that has a `read`. It opens the caller's viewpoint, and calls `read` with it. */
JobProgress viewpoint_read(Job *job, LiveWorld *world);
/* Does that for a copy of a state, on any thread. */
void viewpoint_read_state(RouteCall *call, const MusterWorld *state);

/* The next four functions return false with the reason in `reply`. */

/* Checks that the seat still exists, since a resync may bring a state that lacks it. */
bool viewpoint_check_seat(const LiveWorld *world, const char *seat, Reply *reply);
bool viewpoint_check_observation(const ApiViewpoint *viewpoint, const ApiObservationRequest *request, Reply *reply);
/* Checks all of a use but whether it can be paid and placed, and fills in its team. `seat` may also be NULL here.
 * `path` may be NULL, or say where in the request the use is. */
bool viewpoint_check_power(const LiveWorld *world, const char *seat, MusterPowerUse *use, const char *path,
                           Reply *reply);
/* Replies to orders that api_seat_may_order has refused. */
bool viewpoint_forbid(Reply *reply, const MusterError *error);

/* Returns the API's World as the caller may see it, or NULL when memory runs out. */
json_t *viewpoint_describe(const ApiViewpoint *viewpoint, LiveWorld *world);

/* The next two functions append an observation, and report a lack of memory through the buffer. */

/* Appends JSON, which for the format NPY is `{tick, npy}`. */
void viewpoint_write_json(ApiBuffer *out, const ApiViewpoint *viewpoint, const ApiObservationRequest *request);
/* Appends the bytes of a .npy file. */
void viewpoint_write_npy(ApiBuffer *out, const ApiViewpoint *viewpoint, const ApiObservationRequest *request);
