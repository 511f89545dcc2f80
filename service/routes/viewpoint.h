/* The one place that decides which of a world's agents an observation shows. From a job that is running. */
#pragma once

#include "api/observation.h"
#include "service/runner/live_world.h"

/* Both append, and report a lack of memory through the buffer. */

/* Always JSON: for the format NPY, `{tick, npy}`. */
void viewpoint_write_json(ApiBuffer *out, const LiveWorld *world, const ApiObservationRequest *request);
/* The bytes of a .npy file. */
void viewpoint_write_npy(ApiBuffer *out, const LiveWorld *world, const ApiObservationRequest *request);
