/* Implements the routes that create, read, watch and delete an env. */
#include "service/routes/envs.h"

#include "api/env/description.h"
#include "service/routes/given_scenario.h"
#include "service/routes/ownership.h"

static const ApiMember served_env[] = {
    {"id", API_TEXT, .help = "Generated."},
    {"name", API_TEXT, .help = "Its path under /v1/."},
    {"idleSeconds", API_INTEGER, .help = "It may be deleted once it has been unused for this long."},
    {"warnings", API_TEXT, API_LIST | API_OPTIONAL, .help = "On creation: what was adjusted in its scenario."},
};
const ApiShape served_env_shape = {"Env", "Many battles of one scenario, for a learner.", API_MEMBERS(served_env),
                                   .base = &api_env_description_shape};

RequestKey call_request_key(const RouteCall *call) {
    RequestKey key = {.fingerprint = call->job.fingerprint};
    memcpy(key.id, call->request_id, sizeof key.id);
    return key;
}

ServedEnv *call_claim_env(RouteCall *call) {
    RequestKey key = call_request_key(call);
    ServedEnv *served = envs_claim(&call->service->envs, call->item_id, &key, &call->job.reply);
    if (!served) call_finish_or_redirect(call, ENV_KIND);
    return served;
}

typedef struct {
    MusterEnvConfig config;
    int32_t idle_seconds;
} EnvBody;

static const MusterField fields[] = {
    {FIELDS_OF(EnvBody, config, muster_env_config_schema)},
    {FIELD_INT(EnvBody, idle_seconds, "idleSeconds", 3600, 1, 30 * 86400), .unit = "s",
     .help = "The env may be deleted once it has been unused for this long, as when its client has crashed."},
};
static const MusterSchema schema = {SCHEMA_OF("NewEnv", EnvBody, fields)};
static const ApiMember scenario_member[] = {{"scenario", API_CONFIG, .schema = &muster_scenario_schema}};
static const ApiShape scenario_shape = {"EnvScenario", API_MEMBERS(scenario_member)};

static void free_scenario(void *work) {
    given_scenario_free(work);
}

static bool read_scenario(RouteCall *call, json_t *body) {
    return given_scenario_require(call, body, call->work);
}

static int64_t make_env(RouteCall *call, const RequestKey *key) {
    const EnvBody *body = call->body;
    Reply *reply = &call->job.reply;
    MusterError error;
    MusterEnv *env = muster_env_create(&((const GivenScenario *)call->work)->scenario, &body->config,
                                       &call->service->worlds.runtime, &error);
    if (!env) return reply_bad_input(reply, &error);
    return envs_add(&call->service->envs, env, body->idle_seconds, key, call->warnings, reply);
}

/* If its owner cannot be recorded and there is no requestId to retry with, nobody could find the env. */
static void create_now(RouteCall *call) {
    Envs *envs = &call->service->envs;
    RequestKey key = call_request_key(call);
    int64_t id = 0;
    envs_expire(envs);
    if (call_claim_request_id(call) && !envs_answer_early(envs, &key, &id, &call->job.reply)) id = make_env(call, &key);
    if (id && !call_claim_ownership(call, ENV_KIND, id) && !key.id[0]) envs_delete(envs, id, &call->job.reply);
    call_finish(call);
}

static void create(RouteCall *call) {
    call_later(call, call->service->worlds.history_scheduler, create_now);
}

static const Route create_env_route = {
    {"POST", "/v1/envs", "createEnv", "Envs", "Makes many battles of one scenario, to be stepped together",
     "Its battles have begun, from the scenario's seed. The reply says how its bytes are laid out.", .body = &schema,
     .body_shape = &scenario_shape, .reply = &served_env_shape, .takes_request_id = true},
    .takes_scenario = true,
    .work_size = sizeof(GivenScenario),
    .free_work = free_scenario,
    .prepare = read_scenario,
    .handle = create,
};

static void get(RouteCall *call) {
    envs_describe(&call->service->envs, call->item_id, &call->job.reply);
    call_finish_or_redirect(call, ENV_KIND);
}

static const Route get_env_route = {
    {"GET", ENV_PATH, "getEnv", "Envs", "Reads an env's settings and layout", .reply = &served_env_shape},
    .handle = get,
};

static void delete_now(RouteCall *call) {
    if (envs_delete(&call->service->envs, call->item_id, &call->job.reply)) call_answer(call, json_object());
    call_finish_or_redirect(call, ENV_KIND);
}

static void delete_env(RouteCall *call) {
    call_later(call, call->service->worlds.scheduler, delete_now);
}

static const Route delete_env_route = {
    {"DELETE", ENV_PATH, "deleteEnv", "Envs", "Deletes an env, but not the world that watches it",
     .reply = &api_empty_shape},
    .handle = delete_env,
};

typedef struct {
    char *id;
    int32_t battle;
} Watch;

static const MusterField watch_fields[] = {
    {FIELD_ID(Watch)}, {FIELD_INT(Watch, battle, "battle", 0, 0, MUSTER_MAX_BATTLES - 1), .help = "Counted from 0."}};
static const MusterSchema watch_schema = {SCHEMA_OF("Watch", Watch, watch_fields), .check = check_optional_id};

/* The env stays claimed until the call ends, whichever way the world's creation does. */
typedef struct {
    Envs *envs;
    ServedEnv *served;
    Mirror mirror;
} Watching;

static void release_env(void *work) {
    Watching *watching = work;
    mirror_close(&watching->mirror);
    if (watching->served) envs_release(watching->envs, watching->served);
    watching->served = NULL;
}

static JobProgress open_mirror(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    MusterError error;
    return mirror_open(&((Watching *)call->work)->mirror, world, &error) ? call_answer_world(call, world)
                                                                         : call_refuse(call, &error);
}

/* A retry is answered from its receipt, and has opened no mirror. */
static void keep_mirror(RouteCall *call) {
    Watching *watching = call->work;
    if (watching->mirror.world_id[0]) {
        Mirror old = watching->served->mirror;
        watching->served->mirror = watching->mirror;
        watching->mirror = old;
    }
    release_env(watching);
    call_finish(call);
}

static bool copy_battle(Watching *watching, const RouteCall *call, MusterError *error) {
    const MusterEnv *env = watching->served->env;
    int32_t count = muster_env_config(env)->battles, battle = ((const Watch *)call->body)->battle;
    if (battle >= count) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "battle", "is %d, but the env has %d battles; give 0 to %d",
                           battle, count, count - 1);
    }
    watching->mirror.battle = battle;
    return mirror_copy_start(&watching->mirror, env, &call->service->worlds.runtime, error);
}

static void watch_now(RouteCall *call) {
    static const JobType type = {JOB_CREATES, .run = open_mirror};
    Watching *watching = call->work;
    ServedEnv *served = call_claim_env(call);
    if (!served) return;
    *watching = (Watching){&call->service->envs, .served = served};
    MusterError error;
    if (copy_battle(watching, call, &error)) {
        call->must_create_here = true;
        call_create_world_then(call, ((const Watch *)call->body)->id, false, &type, keep_mirror);
    } else {
        call_refuse(call, &error);
        release_env(watching);
        call_finish(call);
    }
}

static void watch(RouteCall *call) {
    call_later(call, call->service->worlds.scheduler, watch_now);
}

static const Route watch_env_route = {
    {"POST", ENV_PATH ":watch", "watchEnv", "Envs", "Makes a world that repeats one battle from now on",
     "Each episode is an epoch of that world, to watch in the dashboard or to read as a replay. It replaces any "
     "earlier "
     "watch of the env, and ends when the world is deleted.",
     .body = &watch_schema, .reply = &served_world_shape, .takes_request_id = true},
    .work_size = sizeof(Watching),
    .free_work = release_env,
    .handle = watch,
};

const RouteList envs_routes = {&create_env_route, &get_env_route, &delete_env_route, &watch_env_route, NULL};
