/* Carrying out one step: its orders, its ticks a slice at a time, and its reply. */
#pragma once

#include "service/http/exchange.h"
#include "service/routes/step_request.h"
#include "service/runner/live_world.h"
#include "service/stream/event_id.h"

enum { STEP_MOST_EVENTS = 100000 };

/* Fill in the first three members, and leave the rest zero. */
typedef struct {
    StepRequest request;
    const Exchange *exchange; /* A long step stops when its client hangs up. */
    int32_t most_events;

    bool has_begun, has_noted_progress;
    int32_t last_tick;
    json_t *results;
    ApiBuffer events;
    int32_t event_count;
    EventPlace after_events;
    bool has_more_events;
} Step;

/* The type of a job whose `run` calls step_run. */
#define STEP_JOB(function) JOB_ADVANCES, .is_light = true, .receipt_kind = RECEIPT_STEP_REPLY, .run = (function)

JobProgress step_run(Step *step, Job *job, LiveWorld *world);
void step_free(Step *step);

/* Appends `{"world": ...` and the observation, if the request wants one. The object is left open. */
void step_write_state(ApiBuffer *out, const StepRequest *request, LiveWorld *world);

extern const ApiShape step_reply_shape;
