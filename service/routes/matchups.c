/* Implements the routes that start, read and cancel matchups. */
#include "service/matchup_queue/status.h"
#include "service/routes/given_scenario.h"
#include "service/routes/ownership.h"
#include "service/routes/state_copy.h"

#define KIND "matchup"
#define MATCHUP_PATH "/v1/matchups/{matchup}"

/* This limits runs times maxTicks, and allows 100,000 runs of the default length. */
enum { MAX_TICKS = 1200000000 };

typedef struct {
    int32_t runs, max_ticks;
} MatchupBody;

static bool check_cost(const void *value, MusterError *error) {
    const MatchupBody *body = value;
    return (int64_t)body->runs * body->max_ticks <= MAX_TICKS ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "runs",
                       "is too many for a server at %d ticks each; give at most %d, or a lower maxTicks",
                       body->max_ticks, MAX_TICKS / body->max_ticks);
}

static const MusterField fields[] = {{MATCHUP_RUNS_FIELD(MatchupBody)}, {MATCHUP_MAX_TICKS_FIELD(MatchupBody)}};
static const MusterSchema schema = {SCHEMA_OF("Matchup", MatchupBody, fields), .check = check_cost};

static const ApiMember scenarios[] = {
    {"scenario", API_CONFIG, .schema = &muster_scenario_schema},
    {"against", API_CONFIG, API_OPTIONAL, .schema = &muster_scenario_schema,
     .help = "Another version, to run on the same seeds."},
};
static const ApiShape scenarios_shape = {"MatchupScenarios", API_MEMBERS(scenarios)};

typedef struct {
    GivenScenario scenario, against;
} Versions;

static void free_versions(void *work) {
    Versions *versions = work;
    given_scenario_free(&versions->scenario);
    given_scenario_free(&versions->against);
}

static bool read_versions(RouteCall *call, json_t *body) {
    Versions *versions = call->work;
    return given_scenario_require(call, body, &versions->scenario) &&
           given_scenario_read(call, body, "against", &versions->against);
}

/* If its owner cannot be recorded and there is no requestId to retry with, nobody could find the matchup, so it is
 * cancelled. */
static void start_plan(RouteCall *call, MatchupPlan plan) {
    MatchupQueue *queue = call->service->matchup_queue;
    MatchupRequest request = {plan, call->request_id, call->job.fingerprint, call->warnings};
    int64_t id = call_claim_request_id(call) ? matchup_queue_start(queue, &request, &call->job.reply) : 0;
    if (!id || call_claim_ownership(call, KIND, id) || call->request_id[0]) return;
    Reply unwanted = {0};
    matchup_queue_cancel(queue, id, &unwanted);
    reply_free(&unwanted);
}

static void start_now(RouteCall *call) {
    const MatchupBody *body = call->body;
    const Versions *versions = call->work;
    const MusterScenario *against = versions->against.is_given ? &versions->against.scenario : NULL;
    start_plan(call, (MatchupPlan){&versions->scenario.scenario, against, body->runs, .max_ticks = body->max_ticks});
    call_finish(call);
}

static void start(RouteCall *call) {
    call_later(call, call->service->worlds.history_scheduler, start_now);
}

static const Route create_matchup_route = {
    {"POST", "/v1/matchups", "createMatchup", "Matchups", "Begins to run a scenario over many seeds",
     "It answers at once; read the matchup until it is done. Eight may run at a time, each for an hour of work and "
     "with runs times maxTicks up to 1,200,000,000.",
     .body = &schema, .body_shape = &scenarios_shape, .reply = &matchup_status_shape, .takes_request_id = true},
    .takes_scenario = true,
    .work_size = sizeof(Versions),
    .free_work = free_versions,
    .prepare = read_versions,
    .handle = start,
};

typedef struct {
    MatchupBody matchup;
    MomentQuery moment;
} WorldMatchupBody;

static const MusterField world_fields[] = {{FIELDS_OF(WorldMatchupBody, matchup, schema)},
                                           {FIELDS_OF(WorldMatchupBody, moment, moment_query_schema)}};
static const MusterSchema world_schema = {SCHEMA_OF("WorldMatchup", WorldMatchupBody, world_fields)};

static JobProgress copy_if_now(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    MomentQuery moment = ((const WorldMatchupBody *)call->body)->moment;
    StateCopy *copy = call->work;
    if (!requested_moment_resolve(world, moment.epoch, moment.tick, &copy->requested, &job->reply) ||
        !copy->requested.is_now)
        return JOB_DONE;
    MusterError error;
    copy->state = muster_world_clone(live_world_state(world), &call->service->worlds.runtime, &error);
    return copy->state ? JOB_DONE : call_refuse(call, &error);
}

static void start_from_copy(RouteCall *call) {
    const MatchupBody *body = call->body;
    StateCopy *copy = call->work;
    if (copy->state || state_copy_rewind(call))
        start_plan(call, (MatchupPlan){.runs = body->runs, body->max_ticks, copy->state});
    muster_world_destroy(copy->state);
    copy->state = NULL;
    call_finish(call);
}

static void queue_start_from_copy(RouteCall *call) {
    call_later(call, call->service->worlds.history_scheduler, start_from_copy);
}

static void start_from_world(RouteCall *call) {
    static const JobType type = {JOB_READS, .run = copy_if_now};
    call_run_then(call, &type, queue_start_from_copy);
}

static const Route world_matchup_route = {
    {"POST", WORLD_PATH ":matchup", "createWorldMatchup", "Matchups",
     "Begins to run a world's present or past over many seeds",
     "Each run goes on from that state with no further commands, and the seeds count up from the world's own.",
     .body = &world_schema, .reply = &matchup_status_shape, .takes_request_id = true},
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = start_from_world,
};

static void get(RouteCall *call) {
    matchup_queue_describe(call->service->matchup_queue, call->item_id, &call->job.reply);
    call_finish_or_redirect(call, KIND);
}

static const Route get_matchup_route = {
    {"GET", MATCHUP_PATH, "getMatchup", "Matchups", "Reads a matchup's progress or result",
     .reply = &matchup_status_shape},
    .handle = get,
};

static void cancel(RouteCall *call) {
    matchup_queue_cancel(call->service->matchup_queue, call->item_id, &call->job.reply);
    call_finish_or_redirect(call, KIND);
}

static const Route cancel_matchup_route = {
    {"POST", MATCHUP_PATH ":cancel", "cancelMatchup", "Matchups", "Stops a matchup, unless it is done",
     .reply = &matchup_status_shape, .takes_request_id = true},
    .handle = cancel,
};

const RouteList matchups_routes = {&create_matchup_route, &world_matchup_route, &get_matchup_route,
                                   &cancel_matchup_route, NULL};
