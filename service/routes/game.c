/* Implements the routes by which a player uses a power, and a referee ends a game. */
#include "service/routes/call.h"
#include "service/routes/viewpoint.h"

#include <string.h>

/* The name is in the path, so the body has the other fields of a use. */
static const MusterField use_fields[] = {
    {FIELD_OPTIONAL_INT(MusterPowerUse, team, "team", 0, MUSTER_TEAM_COUNT - 1),
     .help = "Who uses it and pays. By default team 0, or a seat's lowest."},
    {FIELD(MusterPowerUse, at, "at", MUSTER_FIELD_VECTOR), .flags = MUSTER_FIELD_OPTIONAL, .length = 2, .min = -32768,
     .max = 32768, .unit = "m", .help = "The point of aim, if the power needs one."},
};
static const MusterSchema use_schema = {SCHEMA_OF("UsePower", MusterPowerUse, use_fields)};

static JobProgress answer_world(RouteCall *call, LiveWorld *world) {
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, live_world_state(world), call->caller.seat)) return call_answer(call, NULL);
    call_answer(call, viewpoint_describe(&viewpoint, world));
    api_viewpoint_close(&viewpoint);
    return JOB_DONE;
}

static bool find_power(RouteCall *call, const LiveWorld *world, MusterPowerUse *use) {
    MusterError error;
    use->name = strdup(call->item_name);
    if (!use->name) return reply_no_memory(&call->job.reply);
    return muster_value_check_names(&muster_power_use_schema, use,
                                    (MusterNameScope){.scenario = live_world_scenario(world)}, &error) ||
           reply_fail(&call->job.reply, STATUS_NOT_FOUND, "", "%s", error.message);
}

static JobProgress use_power(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    MusterCommand command = {MUSTER_COMMAND_USE_POWER, .power = *(const MusterPowerUse *)call->body};
    MusterError error;
    bool is_used = call_check_writable(call, world) && viewpoint_check_seat(world, call->caller.seat, &job->reply) &&
                   find_power(call, world, &command.power) &&
                   viewpoint_check_power(world, call->caller.seat, &command.power, NULL, &job->reply) &&
                   (live_world_apply(world, &command, NULL, &error) || reply_refusal(&job->reply, &error));
    muster_command_free(&command);
    return is_used ? answer_world(call, world) : JOB_DONE;
}

static const Route use_power_route = {
    {"POST", WORLD_PATH "/powers/{name}:use", "usePower", "Games", "Uses one of the scenario's powers",
     "A refusal costs nothing. Its `field` is `cost`, `cooldown` or `at` when it is for one of those.",
     .body = &use_schema, .reply = &served_world_shape, .takes_request_id = true},
    ROLE_SEAT,
    .job = {JOB_CHANGES, .may_run_inline = true, .run = use_power},
};

static JobProgress declare_outcome(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    MusterError error;
    if (!call_check_writable(call, world)) return JOB_DONE;
    return live_world_apply(world, call->body, NULL, &error) ? call_answer_world(call, world)
                                                             : call_refuse(call, &error);
}

static const Route declare_outcome_route = {
    {"POST", WORLD_PATH ":declareOutcome", "declareOutcome", "Games", "Ends the game, as an outside referee",
     "The World has the outcome at once, and its event comes in the next tick.", .reply = &served_world_shape,
     .takes_request_id = true},
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_DECLARE_OUTCOME,
    .job = {JOB_CHANGES, .run = declare_outcome},
};

const RouteList game_routes = {&use_power_route, &declare_outcome_route, NULL};
