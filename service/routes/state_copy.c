/* Reads a world's state now, or makes a past one again. */
#include "service/routes/state_copy.h"

#include "service/platform/clock.h"
#include "service/routes/viewpoint.h"
#include "service/runner/rewind.h"

static const MusterField moment_fields[] = {
    {FIELD_TICK(MomentQuery, tick, "tick"), .help = "Just after this tick ran, before its commands. By default, now."},
    {FIELD_EPOCH(MomentQuery)},
};
const MusterSchema moment_query_schema = {SCHEMA_OF("MomentQuery", MomentQuery, moment_fields)};

void state_copy_free(void *work) {
    StateCopy *copy = work;
    muster_world_destroy(copy->state);
    world_record_free(&copy->parent);
}

bool state_copy_rewind(RouteCall *call) {
    StateCopy *copy = call->work;
    Rewind rewind;
    Moment *at = &copy->requested.at;
    int64_t start = clock_now_nanoseconds();
    bool ok =
        (rewind_open(&rewind, call->world, at->epoch, at->tick, REWIND_TO_STATE) && rewind_run(&rewind, at->tick)) ||
        rewind_explain(&rewind, "tick", &call->job.reply);
    *at = rewind.at;
    RecoveryCost recovery_cost = {.checkpoint_at = rewind.start.at,
                                  .work_nanoseconds = clock_now_nanoseconds() - start};
    copy->point = (ForkPoint){rewind.at, copy->requested.epoch.first_tick, false, recovery_cost};
    copy->state = rewind.state;
    rewind.state = NULL;
    rewind_close(&rewind);
    return ok;
}

static JobProgress read_if_now(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    const MomentQuery *query = call->query;
    StateCopy *copy = call->work;
    if (viewpoint_check_seat(world, call->caller.seat, &job->reply) &&
        requested_moment_resolve(world, query->epoch, query->tick, &copy->requested, &job->reply) &&
        copy->requested.is_now)
        copy->read(call, live_world_state(world), live_world_now(world));
    return JOB_DONE;
}

static void read_past(RouteCall *call) {
    StateCopy *copy = call->work;
    if (state_copy_rewind(call)) copy->read(call, copy->state, copy->requested.at);
    /* The call lasts until the client has read the reply, and the copy must not hold the worlds' memory that long. */
    muster_world_destroy(copy->state);
    copy->state = NULL;
    call_finish(call);
}

static void queue_read_past(RouteCall *call) {
    call_later(call, call->service->worlds.history_scheduler, read_past);
}

void state_copy_read(RouteCall *call, StateReader *read) {
    static const JobType type = {JOB_READS, .run = read_if_now};
    ((StateCopy *)call->work)->read = read;
    call_run_then(call, &type, queue_read_past);
}

static void read_through_viewpoint(RouteCall *call, const MusterWorld *state, Moment at) {
    (void)at;
    viewpoint_read_state(call, state);
}

void state_copy_read_viewpoint(RouteCall *call) {
    const MomentQuery *query = call->query;
    if (query->tick == MUSTER_UNSET && query->epoch == MUSTER_UNSET) {
        call_run(call, &call->route->job);
    } else {
        state_copy_read(call, read_through_viewpoint);
    }
}
