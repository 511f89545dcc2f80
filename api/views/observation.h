/* An observation: the living agents by rising id, as columns, for bots. */
#pragma once

#include "api/json/shapes.h"
#include "api/support/buffer.h"
#include "muster/bodies.h"

typedef enum { API_OBSERVATION_JSON, API_OBSERVATION_NPY } ApiObservationFormat;

/* The query of `observation`, and a step's `observe`. It owns nothing. */
typedef struct {
    int32_t view_team; /* Or MUSTER_UNSET. The writers do not read it: their caller makes the sight. */
    uint32_t fields;   /* None stands for all. `uniqueId` is always there. */
    int32_t format;    /* ApiObservationFormat */
} ApiObservationRequest;

extern const MusterSchema api_observation_request_schema;
extern const ApiShape api_observation_shape;

/* Both append, and report a lack of memory through the buffer. With a `sight`, which may be NULL, they leave out the
 * agents that it does not have, and a `targetId` that names one is -1. */

/* Always JSON: `{tick, uniqueId: [], ...}`, or for the format NPY `{tick, npy}` in base64. */
void api_write_observation(ApiBuffer *buffer, const MusterWorld *world, const ApiObservationRequest *request,
                           const MusterSight *sight);

/* The bytes of a .npy file: one structured array, whose fields are little-endian int32 and float32. `attackState` is an
 * index into muster_swing_state_names there, and a name in JSON. */
void api_write_observation_npy(ApiBuffer *buffer, const MusterWorld *world, uint32_t fields, const MusterSight *sight);
