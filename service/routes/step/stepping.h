/* Carries out one step: it gives the orders, runs the ticks a slice at a time, and writes the reply. */
#pragma once

#include "service/event_buffer/event_id.h"
#include "service/http/exchange.h"
#include "service/routes/step/step_request.h"
#include "service/runner/live_world.h"

enum { STEP_MAX_EVENTS = 100000 };

/* The caller fills in the first three members, and leaves the rest zero. */
typedef struct {
    StepRequest request;
    const Exchange *exchange; /* The request's exchange. A long step stops when its client hangs up. */
    int32_t max_events;

    bool has_begun, has_saved_progress;
    int32_t last_tick; /* The tick after which the step ends. */
    ApiBuffer results;
    ApiBuffer events;
    int32_t event_count;
    EventPosition after_events; /* The position after the last event in `events`. */
    bool has_more_events;
    json_t *late_seats; /* The names of the seats that the round went on without, or NULL outside a seat's step. */
} Step;

/* Initialises the JobType of a job whose `run` calls step_run. */
#define STEP_JOB(function) JOB_ADVANCES, .may_run_inline = true, .receipt_kind = RECEIPT_STEP_REPLY, .run = (function)

/* Runs one slice of the step. It returns JOB_AGAIN until the step is over, and then writes the job's reply. */
JobProgress step_run(Step *step, Job *job, LiveWorld *world);
void step_free(Step *step);

/* The next five functions are the parts of step_run, which a round calls for each seat's step. A failure leaves its
 * reason in `reply`. */

/* Checks that the step can begin now. It sets `last_tick`, and changes nothing in the world. */
bool step_check(Step *step, Reply *reply, const LiveWorld *world);
bool step_give_orders(Step *step, Reply *reply, LiveWorld *world);
/* Adds the wanted events of the tick that has just run. */
void step_collect(Step *step, const LiveWorld *world, const MusterEvents *events);
bool step_is_over(const Step *step, const LiveWorld *world);
void step_answer(Step *step, Reply *reply, LiveWorld *world);

/* Appends `{"world": ...` and the observation, if the request wants one. The object is left open. */
void step_write_state(ApiBuffer *out, const StepRequest *request, LiveWorld *world);

extern const ApiShape step_reply_shape;
