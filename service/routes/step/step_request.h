/* A step request is what a step asks for, whether it comes alone or in a batch. */
#pragma once

#include "api/events/filter.h"
#include "api/json/json.h"
#include "api/views/observation.h"
#include "service/routes/step/step_powers.h"

/* How far a step runs, and where it expects the world to be. Each number may be MUSTER_UNSET. */
typedef struct {
    int32_t ticks, expected_tick, epoch;
    bool until_outcome;
} StepSpan;

/* A zeroed request asks for nothing, and may be freed. */
typedef struct {
    StepSpan span;
    const char *seat; /* The caller's seat, or NULL or empty for a caller who sees everything. */
    bool has_orders, has_columns, wants_observation, wants_events;
    MusterCommand orders;
    /* How many of the orders came from `orders`. The rest are the rows of `orderColumns`. */
    int32_t listed_order_count;
    PowerUses powers;
    ApiObservationRequest observation;
    ApiEventFilter filter;
} StepRequest;

extern const MusterSchema step_span_schema;
/* Describes the keys of a step's body that are not part of the span. */
extern const ApiShape step_extras_shape;

/* Takes those keys out of `body` and decodes them. Free the request even after a failure. */
bool step_request_read_extras(StepRequest *request, json_t *body, MusterError *error);
void step_request_free(StepRequest *request);

/* Appends a list of one result for each listed order, and one for all the columns. */
void step_request_write_results(ApiBuffer *out, const StepRequest *request, MusterResults results);
/* Rewrites the field of an error about an order, so that it names the row of `orderColumns` if the order came from
 * there. */
void step_request_locate_error(const StepRequest *request, MusterError *error);
