/* Implements the routes that copy a world's state at any retained tick, as a snapshot or as a fork. */
#include "service/follow/journal_cursor.h"
#include "service/routes/state_copy.h"

static void write_snapshot(RouteCall *call, const MusterWorld *state, Moment at) {
    Reply *reply = &call->job.reply;
    MusterSnapshot snapshot;
    MusterError error;
    if (!muster_world_save(state, MUSTER_SNAPSHOT_LOCKSTEP, &snapshot, &error)) {
        reply_refusal(reply, &error);
        return;
    }
    *reply = (Reply){.body = {.bytes = (char *)snapshot.bytes, .size = snapshot.size, .capacity = snapshot.size},
                     .media_type = BINARY_MEDIA_TYPE,
                     .header_name = JOURNAL_CURSOR_HEADER};
    journal_cursor_write((JournalCursor){live_world_key(call->world), at}, reply->header_value);
}

static void snapshot(RouteCall *call) {
    state_copy_read(call, write_snapshot);
}

static const Route snapshot_route = {
    {"GET", WORLD_PATH "/snapshot", "getSnapshot", "Lockstep", "The state, without local FX hosts",
     "The header " JOURNAL_CURSOR_HEADER " says where the journal goes on from it.", .query = &moment_query_schema,
     .reply_media_type = BINARY_MEDIA_TYPE},
    ROLE_VIEWER,
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = snapshot,
};

typedef struct {
    char *id;
    int32_t tick, epoch;
    int64_t seed;
    int32_t rules;
} Fork;

static const MusterField fork_fields[] = {
    {FIELD_ID(Fork)},
    {FIELD_TICK(Fork, tick, "tick"), .help = "Just after this tick ran, before its commands. By default, now."},
    {FIELD_EPOCH(Fork)},
    {FIELD_SEED(Fork)},
    {FIELD_RULES(Fork), .help = "Newer rules to go on under. The past keeps its own. By default unchanged."},
};
static const MusterSchema fork_schema = {SCHEMA_OF("Fork", Fork, fork_fields), .check = check_optional_id};

static JobProgress inspect_parent(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    const Fork *fork = call->body;
    StateCopy *copy = call->work;
    if (!requested_moment_resolve(world, fork->epoch, fork->tick, &copy->requested, &job->reply)) return JOB_DONE;
    if (!world_record_copy(&copy->parent, live_world_record(world))) return call_answer(call, NULL);
    live_world_flush(world);
    if (!copy->requested.is_now) return JOB_DONE;
    MusterError error;
    copy->state = live_world_clone(world, &copy->point, &error);
    return copy->state ? JOB_DONE : call_refuse(call, &error);
}

/* The changes are commands in the fork's journal, so the past that it shares is still run as it was. */
static bool apply_changes(LiveWorld *world, const Fork *fork, MusterError *error) {
    MusterCommand set_rules = {MUSTER_COMMAND_SET_RULES, .rules = fork->rules};
    MusterCommand reseed = {MUSTER_COMMAND_RESEED, .seed = fork->seed};
    bool keeps_rules = fork->rules == MUSTER_UNSET || fork->rules == live_world_scenario(world)->rules;
    return (keeps_rules || live_world_apply(world, &set_rules, NULL, error)) &&
           (fork->seed == MUSTER_UNSET || live_world_apply(world, &reseed, NULL, error));
}

static JobProgress create_fork(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    StateCopy *copy = call->work;
    live_world_begin_as_fork(world, copy->state, call->world, &copy->point);
    copy->state = NULL;
    live_world_set_speed(world, copy->parent.speed);
    live_world_swap_description(world, &copy->parent.description);
    MusterError error;
    return apply_changes(world, call->body, &error) ? call_answer_world(call, world) : call_refuse(call, &error);
}

static void fork_copy(RouteCall *call) {
    static const JobType type = {JOB_CREATES, .run = create_fork};
    StateCopy *copy = call->work;
    if (copy->state || state_copy_rewind(call)) {
        call->must_create_here = true;
        call_create_world(call, ((const Fork *)call->body)->id, live_world_is_durable(call->world), &type);
    } else {
        call_finish(call);
    }
}

static void queue_fork(RouteCall *call) {
    const Worlds *worlds = &call->service->worlds;
    call_later(call, ((StateCopy *)call->work)->state ? worlds->scheduler : worlds->history_scheduler, fork_copy);
}

static void fork_world(RouteCall *call) {
    static const JobType type = {JOB_CHANGES, .run = inspect_parent};
    call_run_then(call, &type, queue_fork);
}

static const Route fork_route = {
    {"POST", WORLD_PATH ":fork", "forkWorld", "Lockstep", "Makes a paused copy, which shares the past up to that tick",
     .body = &fork_schema, .reply = &served_world_shape, .takes_request_id = true},
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = fork_world,
};

const RouteList copies_routes = {&snapshot_route, &fork_route, NULL};
