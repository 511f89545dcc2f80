/* Carries out one step: it gives the orders, runs the ticks a slice at a time, and writes the reply. */
#pragma once

#include "service/event_buffer/event_id.h"
#include "service/http/exchange.h"
#include "service/routes/step/step_request.h"
#include "service/runner/live_world.h"

enum { STEP_MAX_EVENTS = 100000 };

/* A reply that has a receipt is copied for the commit, and again by the store. */
enum { RECEIPT_COPIES = 2 };

/* The caller fills in the first four members, and leaves the rest zero. */
typedef struct {
    StepRequest request;
    const Exchange *exchange; /* The request's exchange. A long step stops when its client hangs up. */
    int32_t max_events;
    size_t reply_copies; /* How many copies of the reply will be made, which need memory too. */

    bool has_begun, has_saved_progress;
    int32_t first_tick, last_tick; /* The first tick that the step runs, and the one after which it ends. */
    ApiBuffer results;
    json_t *power_results; /* This is NULL unless the step has powers. */
    ApiBuffer events;
    int32_t event_count;
    EventPosition after_events; /* The position after the last event in `events`. */
    bool has_more_events;
    json_t *late_seats;    /* The names of the seats that the round went on without, or NULL outside a seat's step. */
    bool has_stale_orders; /* Its seat missed a turn, so the orders were meant for a tick that is past. */
    size_t observation_bytes; /* What the observation is expected to take. */
    ApiCharge reply_charge;   /* The memory that is set aside for the observation, and for the copies of the reply. */
} Step;

/* Initialises the JobType of a job whose `run` calls step_run. */
#define STEP_JOB(function) JOB_ADVANCES, .may_run_inline = true, .receipt_kind = RECEIPT_STEP_REPLY, .run = (function)

/* Runs one slice of the step. It returns JOB_AGAIN until the step is over, and then writes the job's reply. */
JobProgress step_run(Step *step, Job *job, LiveWorld *world);
void step_free(Step *step);

/* The remaining functions are the parts of step_run, which a round calls for each seat's step. A failure leaves its
 * reason in `reply`. */

/* Checks that the step can begin now, and be answered. It sets its ticks, and changes nothing in the world. */
bool step_check(Step *step, Reply *reply, const LiveWorld *world);
/* Gives its orders, and uses its powers. */
bool step_give_commands(Step *step, Reply *reply, LiveWorld *world);
bool step_is_over(const Step *step, const LiveWorld *world);
/* Returns what a retry needs to go on with the step, for live_world_save_progress. */
json_t *step_describe_progress(const Step *step);
