/* Implements the routes that create, read and delete a world, and that read its scenario, hash and pools. */
#include "api/views/match.h"
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "service/routes/call.h"
#include "service/routes/scenario_export.h"
#include "service/routes/step/turn_clock.h"
#include "service/routes/viewpoint.h"

#include <stdlib.h>
#include <string.h>

static const ApiMember served_world[] = {
    {"durable", API_BOOLEAN, .help = "Whether it outlives the server's process."},
    {"actualSpeed", API_NUMBER, API_OPTIONAL,
     .help = "Only while it runs and cannot keep up with its speed: the one that it has reached over the last second."},
    {"pauseReason", API_TEXT, API_OPTIONAL,
     .help = "Only while it stands where the server paused it: why its next tick could not run."},
    {"match", API_SHAPE, API_OPTIONAL, .shape = &api_match_shape, .help = "If it has seats, except in a list."},
    {"follow", API_SHAPE, API_OPTIONAL, .shape = &follow_status_shape},
    {"error", API_TEXT, API_OPTIONAL,
     .help = "In a list: why the world cannot be loaded or reached. It then has only an id besides."},
};
const ApiShape served_world_shape = {"ServedWorld", "One battle on this server.", API_MEMBERS(served_world),
                                     .base = &api_world_shape};

typedef struct {
    char *world_id;
} CreateQuery;

static bool check_query(const void *value, MusterError *error) {
    const char *id = ((const CreateQuery *)value)->world_id;
    if (!id || !id[0] || check_optional_id(&id, error)) return true;
    memcpy(error->field, "worldId", sizeof "worldId");
    return false;
}

static const MusterField query_fields[] = {{FIELD_TEXT(CreateQuery, world_id, "worldId", WORLD_ID_SIZE - 1),
                                            .help = "Of the new world. It wins over the scenario's id."}};
static const MusterSchema query_schema = {SCHEMA_OF("CreateQuery", CreateQuery, query_fields), .check = check_query};

static void take_world_id(RouteCall *call, MusterScenario *scenario) {
    CreateQuery *query = call->query;
    if (!query->world_id || !query->world_id[0]) return;
    if (scenario->id && strcmp(scenario->id, query->world_id) != 0)
        json_array_append_new(call->warnings, json_string("id: is ignored, since worldId is given too"));
    free(scenario->id);
    scenario->id = query->world_id;
    query->world_id = NULL;
}

static bool check_scenario(RouteCall *call, json_t *body) {
    (void)body;
    MusterError error;
    ApiScenario *scenario = call->body;
    take_world_id(call, &scenario->simulation);
    if (!world_limits_apply(&call->service->worlds.limits, &scenario->simulation, &error))
        return reply_bad_input(&call->job.reply, &error);
    return webhooks_check_scenario(&call->service->webhooks, scenario, &call->job.reply);
}

static JobProgress run_creation(Job *job, LiveWorld *world) {
    MusterError error;
    RouteCall *call = call_of(job);
    if (!live_world_begin_new(world, call->body, &error)) {
        reply_bad_input(&job->reply, &error);
        return JOB_DONE;
    }
    call->world = live_world_hold(world);
    api_warn_of_results(muster_world_results(live_world_state(world)), call->warnings);
    return call_answer_world(call, world);
}

static void start_webhooks(RouteCall *call) {
    if (call->world) webhooks_sync(&call->service->webhooks, call->world);
    call_finish(call);
}

static void create(RouteCall *call) {
    static const JobType type = {JOB_CREATES, .run = run_creation};
    const MusterScenario *scenario = &((const ApiScenario *)call->body)->simulation;
    call_create_world_then(call, scenario->id, scenario->durable, &type, start_webhooks);
}

static const Route create_world_route = {
    {"POST", "/v1/worlds", "createWorld", "Worlds", "Makes a world from a scenario", .query = &query_schema,
     .body = &api_scenario_schema, .reply = &served_world_shape, .takes_request_id = true},
    .takes_scenario = true,
    .prepare = check_scenario,
    .handle = create,
};

static void describe(RouteCall *call, const ApiViewpoint *viewpoint) {
    call_answer(call,
                turn_clock_show(viewpoint_describe(viewpoint, call->world), &call->service->barriers, call->world));
}

/* Unless the caller is a seat, this reads the world's view and waits for no turn, so it is quick even during a large
 * world's tick. */
static void get(RouteCall *call) {
    /* Posting any job makes a broken world try again to load. */
    static const JobType read = {JOB_READS, .run = viewpoint_read};
    if (call->caller.seat[0] || !live_world_check_health(call->world, &call->job.reply) ||
        !live_world_view_is_whole(call->world)) {
        reply_free(&call->job.reply);
        call_run(call, &read);
        return;
    }
    call_answer(call, live_world_view(call->world));
    call_finish(call);
}

static const Route get_world_route = {
    {"GET", WORLD_PATH, "getWorld", "Worlds", "Reads a world", .reply = &served_world_shape},
    ROLE_VIEWER_OR_SEAT,
    .read = describe,
    .handle = get,
};

static JobProgress delete_world(Job *job, LiveWorld *world) {
    live_world_delete(world);
    barriers_forget(&call_of(job)->service->barriers, world);
    return call_answer(call_of(job), json_object());
}

static const Route delete_world_route = {
    {"DELETE", WORLD_PATH, "deleteWorld", "Worlds", "Deletes a world and its history, and ends its streams",
     .reply = &api_empty_shape},
    .job = {JOB_REPLACES, .needs_no_state = true, .run = delete_world},
};

static JobProgress read_scenario(Job *job, LiveWorld *world) {
    scenario_export(call_of(job), world);
    return JOB_DONE;
}

static const Route scenario_route = {
    {"GET", WORLD_PATH "/scenario", "getScenario", "Worlds",
     "The scenario, with defaults filled in and today's archetypes",
     "POST /v1/worlds accepts it. If anything had to be cut for that, `warnings` says what. A seat gets only "
     "the terrain and the rules of the game: no spawns, triggers, seats or seed.",
     .reply_config = &api_scenario_schema},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .run = read_scenario},
};

static JobProgress read_hash(Job *job, LiveWorld *world) {
    return call_answer(call_of(job), api_view_hash(live_world_now(world).tick, live_world_hash(world)));
}

static const Route hash_route = {
    {"GET", WORLD_PATH "/hash", "getHash", "Lockstep",
     "The hash of the state now, commands since the last tick included", .reply = &api_hash_shape},
    ROLE_VIEWER,
    .job = {JOB_READS, .may_run_inline = true, .run = read_hash},
};

static void read_pools(RouteCall *call, const ApiViewpoint *viewpoint) {
    call_answer(call, api_viewpoint_view_pools(viewpoint));
}

static const Route pools_route = {
    {"GET", WORLD_PATH "/pools", "getPools", "FX", "How many slots are active and idle", .reply = &api_pools_shape},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .may_run_inline = true, .run = viewpoint_read},
    .read = read_pools,
};

const RouteList worlds_routes = {
    &create_world_route, &get_world_route, &delete_world_route, &scenario_route, &hash_route, &pools_route, NULL};
