/* `:step`: orders, ticks, an observation and events in one round trip. */
#include "service/routes/stepping.h"
#include "service/routes/table.h"

static void free_step(void *work) {
    step_free(work);
}

static bool prepare(Call *call, json_t *body) {
    Step *step = call->work;
    step->request.span = *(const StepSpan *)call->body;
    step->exchange = call->exchange;
    step->most_events = STEP_MOST_EVENTS;
    MusterError error;
    return step_request_read_extras(&step->request, body, &error) || reply_bad_input(&call->job.reply, &error);
}

static JobProgress run(Job *job, LiveWorld *world) {
    return step_run(call_of(job)->work, job, world);
}

const Route step_route = {
    {"POST", WORLD_PATH ":step", "stepWorld", "Worlds", "Runs ticks of a paused world",
     "Reads and commands go on during a long step. A pause, a reset, a resync, a deletion or hanging up stops it where "
     "it is; a retry with the same requestId then runs the rest.",
     .body = &step_span_schema, .body_shape = &step_extras_shape, .reply = &step_reply_shape, .takes_request_id = true},
    .work_size = sizeof(Step),
    .free_work = free_step,
    .prepare = prepare,
    .job = {STEP_JOB(run)},
};
