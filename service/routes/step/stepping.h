/* Carrying out one step: its orders, its ticks a slice at a time, and its reply. */
#pragma once

#include "service/event_buffer/event_id.h"
#include "service/http/exchange.h"
#include "service/routes/step/step_request.h"
#include "service/runner/live_world.h"

enum { STEP_MOST_EVENTS = 100000 };

/* Fill in the first three members, and leave the rest zero. */
typedef struct {
    StepRequest request;
    const Exchange *exchange; /* A long step stops when its client hangs up. */
    int32_t most_events;

    bool has_begun, has_noted_progress;
    int32_t last_tick;
    ApiBuffer results;
    ApiBuffer events;
    int32_t event_count;
    EventPlace after_events;
    bool has_more_events;
    json_t *late_seats; /* Of a seat's step. */
} Step;

/* The type of a job whose `run` calls step_run. */
#define STEP_JOB(function) JOB_ADVANCES, .is_light = true, .receipt_kind = RECEIPT_STEP_REPLY, .run = (function)

JobProgress step_run(Step *step, Job *job, LiveWorld *world);
void step_free(Step *step);

/* The parts of step_run, for a round of seats' steps. A failure leaves its reason in `reply`. */

/* Whether the step can begin now. It sets `last_tick`, and changes nothing else that lasts. */
bool step_check(Step *step, Reply *reply, const LiveWorld *world);
bool step_give_orders(Step *step, Reply *reply, LiveWorld *world);
/* Takes what it wants of the tick that has just run. */
void step_collect(Step *step, const LiveWorld *world, const MusterEvents *events);
bool step_is_over(const Step *step, const LiveWorld *world);
void step_answer(Step *step, Reply *reply, LiveWorld *world);

/* Appends `{"world": ...` and the observation, if the request wants one. The object is left open. */
void step_write_state(ApiBuffer *out, const StepRequest *request, LiveWorld *world);

extern const ApiShape step_reply_shape;
