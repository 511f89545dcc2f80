/* Implements the routes that control a world: changing its settings, running and pausing it, and resetting it. */
#include "api/codec/command.h"
#include "service/routes/call.h"

#include <math.h>

typedef struct {
    double speed;
    char *description;
} Update;

static const MusterField update_fields[] = {
    {FIELD(Update, speed, "speed", MUSTER_FIELD_NUMBER), .flags = MUSTER_FIELD_OPTIONAL, .min = 0.001, .max = 1000000,
     .help = "Simulated seconds in a real one, while running."},
    {FIELD_TEXT(Update, description, "description", 65536), .help = "Free text."},
};
static const MusterSchema update_schema = {SCHEMA_OF("WorldUpdate", Update, update_fields)};
static const ApiMember patch[] = {
    {"archetypes", API_FIELD, API_OPTIONAL, .help = "Merged over those of the same names; live agents follow."}};
static const ApiShape patch_shape = {"ArchetypePatch", API_MEMBERS(patch)};

static bool keep_archetypes(RouteCall *call, json_t *body) {
    MusterError error;
    return api_json_take(body, "archetypes", call->work, &error) || reply_bad_input(&call->job.reply, &error);
}

static void free_archetypes(void *work) {
    json_decref(*(json_t **)work);
}

static bool patch_archetypes(RouteCall *call, LiveWorld *world, const json_t *archetypes) {
    if (!call_check_writable(call, world)) return false;
    MusterCommand command;
    MusterError error;
    if (!api_decode_archetype_patch(live_world_scenario(world), archetypes, &command, call->warnings, &error)) {
        return reply_bad_input(&call->job.reply, &error);
    }
    bool ok = live_world_apply(world, &command, NULL, &error) || reply_refusal(&call->job.reply, &error);
    muster_command_free(&command);
    return ok;
}

static JobProgress update(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    Update *wanted = call->body;
    const json_t *archetypes = *(json_t **)call->work;
    if (archetypes && !patch_archetypes(call, world, archetypes)) return JOB_DONE;
    if (!isnan(wanted->speed)) live_world_set_speed(world, wanted->speed);
    if (wanted->description) live_world_swap_description(world, &wanted->description);
    return call_answer_world(call, world);
}

static const Route update_world_route = {
    {"PATCH", WORLD_PATH, "updateWorld", "Worlds", "Changes a world's speed, description or archetypes",
     .body = &update_schema, .body_shape = &patch_shape, .reply = &served_world_shape, .takes_request_id = true},
    .work_size = sizeof(json_t *),
    .free_work = free_archetypes,
    .prepare = keep_archetypes,
    .job = {JOB_CHANGES, .run = update},
};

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
    return live_world_begin(world, &scenario, &error) ? call_answer_world(call, world) : call_refuse(call, &error);
}

static const Route reset_route = {
    {"POST", WORLD_PATH ":reset", "resetWorld", "Worlds", "Starts the scenario again at tick 0, in a new epoch",
     .body = &reset_schema, .reply = &served_world_shape, .takes_request_id = true},
    .job = {JOB_REPLACES, .run = reset},
};

const RouteList control_routes = {&update_world_route, &run_route, &pause_route, &reset_route, NULL};
