/* What a step asks for, alone or as one of a batch. */
#pragma once

#include "api/events/filter.h"
#include "api/json/json.h"
#include "api/views/observation.h"
#include "muster/command.h"

/* Each number may be MUSTER_UNSET. */
typedef struct {
    int32_t ticks, expected_tick, epoch;
    bool until_outcome;
} StepSpan;

/* All zero asks for nothing, and may be freed. */
typedef struct {
    StepSpan span;
    const char *seat; /* NULL or empty for a caller who sees all. */
    bool has_orders, has_columns, wants_observation, wants_events;
    MusterCommand orders;
    int32_t listed_order_count; /* Those after them are the rows of `orderColumns`. */
    ApiObservationRequest observation;
    ApiEventFilter filter;
} StepRequest;

extern const MusterSchema step_span_schema;
/* The keys beside those of the span. */
extern const ApiShape step_extras_shape;

/* Takes those keys out of `body`. Free the request even after a failure. */
bool step_request_read_extras(StepRequest *request, json_t *body, MusterError *error);
void step_request_free(StepRequest *request);

/* Appends a list of one result for each listed order, and one for all the columns. */
void step_request_write_results(ApiBuffer *out, const StepRequest *request, MusterResults results);
/* Has a world's refusal of the orders name the row of the columns that it is about, if it is about one. */
void step_request_locate_error(const StepRequest *request, MusterError *error);
