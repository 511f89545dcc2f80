/* An observation is what a bot reads after a step: the living agents in order of id, with one column for each
 * property. */
#pragma once

#include "api/json/shapes.h"
#include "api/support/buffer.h"
#include "muster/bodies.h"

typedef enum { API_OBSERVATION_JSON, API_OBSERVATION_NPY } ApiObservationFormat;

/* This is the query of the `observation` route, and the `observe` of a step. It owns no memory. */
typedef struct {
    /* The team may be MUSTER_UNSET. The writers do not read it: their caller makes a sight from it. */
    int32_t view_team;
    uint32_t fields; /* Bit i asks for column i, and 0 asks for the usual ones. `uniqueId` is always sent. */
    int32_t format;  /* This is an ApiObservationFormat. */
} ApiObservationRequest;

extern const MusterSchema api_observation_request_schema;
extern const ApiShape api_observation_shape;

/* Both writers append to the buffer, and report a lack of memory through it. If `sight` is not NULL, they leave out the
 * agents that it does not see, and write -1 for a `targetId` that names one of them. */

/* Writes `{tick, uniqueId: [], ...}`, or for the format NPY `{tick, npy}` with the file in base64. */
void api_write_observation(ApiBuffer *buffer, const MusterWorld *world, const ApiObservationRequest *request,
                           const MusterSight *sight);

/* Writes the bare .npy file. In it `attackState` is an index into muster_swing_state_names, whereas JSON has the
 * name. */
void api_write_observation_npy(ApiBuffer *buffer, const MusterWorld *world, uint32_t fields, const MusterSight *sight);

/* Estimates the size of an observation of the whole world, in either format. */
size_t api_observation_usual_bytes(const MusterWorld *world, const ApiObservationRequest *request);
