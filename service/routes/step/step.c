/* Implements `:step`, which gives orders, runs ticks, and returns an observation and events in one round trip. A seat's
 * step becomes a vote. */
#include "service/routes/call.h"
#include "service/routes/step/step_reply.h"
#include "service/routes/step/vote.h"

static void free_step(void *work) {
    step_free(&((Vote *)work)->step);
}

static bool prepare(RouteCall *call, json_t *body) {
    Step *step = &((Vote *)call->work)->step;
    step->request.seat = call->caller.seat;
    step->request.span = *(const StepSpan *)call->body;
    step->exchange = call->exchange;
    step->max_events = STEP_MAX_EVENTS;
    /* A round first gathers its seats' replies for one receipt, which is one more copy. */
    if (call->request_id[0]) step->reply_copies = RECEIPT_COPIES + (call->caller.seat[0] ? 1 : 0);
    MusterError error;
    return step_request_read_extras(&step->request, body, &error) || reply_bad_input(&call->job.reply, &error);
}

static JobProgress run(Job *job, LiveWorld *world) {
    return step_run(&((Vote *)call_of(job)->work)->step, job, world);
}

static void handle(RouteCall *call) {
    static const JobType type = {STEP_JOB(run)};
    if (call->caller.seat[0]) {
        vote_start(call);
    } else {
        call_run(call, &type);
    }
}

static const Route step_route = {
    {"POST", WORLD_PATH ":step", "stepWorld", "Worlds", "Runs ticks of a paused world",
     "Reads and commands go on during a long step. A pause, a reset, a resync, a deletion or hanging up stops it where "
     "it is; a retry with the same requestId then runs the rest. A seat's step is a vote: the world advances when all "
     "seats have asked, or "
     "stepDeadline after the first did.",
     .body = &step_span_schema, .body_shape = &step_extras_shape, .reply = &step_reply_shape, .takes_request_id = true},
    ROLE_SEAT,
    .work_size = sizeof(Vote),
    .free_work = free_step,
    .prepare = prepare,
    .handle = handle,
};

const RouteList step_routes = {&step_route, NULL};
