/* Implements the routes that control a world: running and pausing it, and resetting it. */
#include "service/routes/call.h"

static JobProgress set_running(RouteCall *call, LiveWorld *world, bool running) {
    if (!call_check_writable(call, world)) return JOB_DONE;
    live_world_set_running(world, running);
    return call_answer_world(call, world);
}

static JobProgress run_world(Job *job, LiveWorld *world) {
    return set_running(call_of(job), world, true);
}

static JobProgress pause_world(Job *job, LiveWorld *world) {
    return set_running(call_of(job), world, false);
}

static const Route run_route = {
    {"POST", WORLD_PATH ":run", "runWorld", "Worlds", "Has ticks follow the clock", .reply = &served_world_shape,
     .takes_request_id = true},
    .job = {JOB_RESUMES, .run = run_world},
};

static const Route pause_route = {
    {"POST", WORLD_PATH ":pause", "pauseWorld", "Worlds", "Stops the clock, or a step that is under way",
     .reply = &served_world_shape, .takes_request_id = true},
    .job = {JOB_PAUSES, .run = pause_world},
};

typedef struct {
    int64_t seed;
    int32_t rules;
} Reset;

static const MusterField reset_fields[] = {
    {FIELD_SEED(Reset)},
    {FIELD_RULES(Reset), .help = "The rules to start again under. By default unchanged."},
};
static const MusterSchema reset_schema = {SCHEMA_OF("Reset", Reset, reset_fields)};

static JobProgress reset(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    if (!call_check_writable(call, world)) return JOB_DONE;
    MusterScenario scenario = *live_world_scenario(world);
    const Reset *wanted = call->body;
    if (wanted->seed != MUSTER_UNSET) scenario.seed = wanted->seed;
    if (wanted->rules != MUSTER_UNSET) scenario.rules = wanted->rules;
    MusterError error;
    return live_world_reset(world, &scenario, &error) ? call_answer_world(call, world) : call_refuse(call, &error);
}

static const Route reset_route = {
    {"POST", WORLD_PATH ":reset", "resetWorld", "Worlds", "Starts the scenario again at tick 0, in a new epoch",
     .body = &reset_schema, .reply = &served_world_shape, .takes_request_id = true},
    .job = {JOB_REPLACES, .run = reset},
};

const RouteList control_routes = {&run_route, &pause_route, &reset_route, NULL};
