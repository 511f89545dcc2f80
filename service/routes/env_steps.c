/* Implements the routes that step and reset an env, and answer with its batch. The room for the reply is found first,
 * so that a request which is refused has changed nothing. A watched battle's world follows before the reply is sent. */
#include "service/routes/envs.h"
#include "service/telemetry/meters.h"

enum { MOST_ACTIONS = 50000000 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "actions and batches are sent as they lie in memory");

typedef bool EnvChange(RouteCall *call, MusterEnv *env, MusterError *error);

typedef struct {
    EnvChange *change; /* This is NULL for a call that only reads. */
    ServedEnv *served;
    Job mirror_job;
    RouteCall *call;
} EnvCall;

static void finish(EnvCall *work) {
    envs_release(&work->call->service->envs, work->served);
    call_finish(work->call);
}

static void copy_next_start(EnvCall *work) {
    mirror_copy_start(&work->served->mirror, work->served->env, &work->call->service->worlds.runtime,
                      &(MusterError){0});
    finish(work);
}

static EnvCall *call_of_mirror_job(Job *job) {
    return CONTAINER_OF(job, EnvCall, mirror_job);
}

static void post_mirror_job(EnvCall *work, const JobType *type, void (*then)(Job *job)) {
    work->mirror_job = (Job){.type = type, .finish = then};
    live_world_post(work->call->world, &work->mirror_job);
}

static JobProgress repeat_step(Job *job, LiveWorld *world) {
    ServedEnv *served = call_of_mirror_job(job)->served;
    return mirror_repeat_step(&served->mirror, served->env, world);
}

static void after_repeat(Job *job) {
    EnvCall *work = call_of_mirror_job(job);
    if (job->reply.status != STATUS_OK) work->served->mirror.at.epoch = 0;
    reply_free(&job->reply);
    copy_next_start(work);
}

static void post_repeat(EnvCall *work) {
    static const JobType type = {JOB_ADVANCES, .run = repeat_step};
    work->served->mirror.ticks_run = 0;
    post_mirror_job(work, &type, after_repeat);
}

static JobProgress begin_episode(Job *job, LiveWorld *world) {
    mirror_begin_episode(&call_of_mirror_job(job)->served->mirror, world);
    return JOB_DONE;
}

static void after_begin(Job *job) {
    reply_free(&job->reply);
    post_repeat(call_of_mirror_job(job));
}

static void update_mirror(EnvCall *work) {
    static const JobType begin_type = {JOB_REPLACES, .run = begin_episode};
    Mirror *mirror = &work->served->mirror;
    work->call->world = mirror_find_world(mirror, &work->call->service->worlds);
    if (!work->call->world) {
        finish(work);
    } else if (muster_env_battle(work->served->env, mirror->battle).ticks == 0) {
        copy_next_start(work);
    } else if (mirror->start) {
        post_mirror_job(work, &begin_type, after_begin);
    } else {
        post_repeat(work);
    }
}

/* Returns whether the env was changed. A retry of its last change only gets that batch again. */
static bool change_once(EnvCall *work) {
    ServedEnv *served = work->served;
    Reply *reply = &work->call->job.reply;
    RequestKey key = call_request_key(work->call);
    MusterError error;
    if (request_key_repeats(&served->last_change, &key)) {
        request_key_check(&served->last_change, &key, reply);
        return false;
    }
    if (!work->change(work->call, served->env, &error)) return reply_refusal(reply, &error);
    served->last_change = key;
    return true;
}

static void run(RouteCall *call) {
    EnvCall *work = call->work;
    Reply *reply = &call->job.reply;
    ServedEnv *served = call_claim_env(call);
    if (!served) return;
    work->served = served;
    size_t size = muster_env_layout(served->env)->batch_bytes;
    bool has_room = api_buffer_reserve(&reply->body, size) || reply_no_memory(reply);
    bool has_changed = has_room && work->change && change_once(work);
    if (reply->status == STATUS_OK) {
        reply->media_type = BINARY_MEDIA_TYPE;
        api_buffer_append(&reply->body, muster_env_batch(served->env), size);
    }
    (has_changed ? update_mirror : finish)(work);
}

static void start(RouteCall *call, EnvChange *change) {
    *(EnvCall *)call->work = (EnvCall){change, .call = call};
    call_later(call, call->service->worlds.scheduler, run);
}

typedef struct {
    MusterIntegers actions;
} Actions;

static const MusterField action_item = {.name = "", .kind = MUSTER_FIELD_INT, .min = INT32_MIN + 1, .max = INT32_MAX};
static const MusterField action_fields[] = {{FIELD_LIST(Actions, actions, "actions", action_item, MOST_ACTIONS),
                                             .help = "One for each agent of the first battle, then of the next."}};
static const MusterSchema actions_schema = {SCHEMA_OF("EnvStep", Actions, action_fields)};

static bool step_env(RouteCall *call, MusterEnv *env, MusterError *error) {
    const Actions *json = call->body;
    const ApiBuffer *bytes = exchange_body(call->exchange);
    int32_t battles = muster_env_config(env)->battles, agents = muster_env_layout(env)->agent_count;
    size_t unit = json ? 1 : sizeof(int32_t), size = json ? (size_t)json->actions.count : bytes->size;
    if (size != (size_t)battles * (size_t)agents * unit) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "actions",
                           "has %zu %s; give %zu, %s for each of %d agents in each of %d battles", size,
                           json ? "items" : "bytes", (size_t)battles * (size_t)agents * unit,
                           json ? "one" : "a little-endian int32", agents, battles);
    }
    if (!muster_env_step(env, json ? json->actions.items : (const int32_t *)(const void *)bytes->bytes, error))
        return false;
    meter_add(METER_ENV_STEPS, battles);
    return true;
}

static void step(RouteCall *call) {
    start(call, step_env);
}

static const Route step_env_route = {
    {"POST", ENV_PATH ":step", "stepEnv", "Envs", "Takes an action for every agent, and gives the next batch",
     "A binary body has the same actions as little-endian int32. The env's `arrays` say where the reply's are.",
     .body = &actions_schema, .body_media_type = BINARY_MEDIA_TYPE, .reply_media_type = BINARY_MEDIA_TYPE,
     .takes_request_id = true},
    .work_size = sizeof(EnvCall),
    .handle = step,
};

static bool reset_env(RouteCall *call, MusterEnv *env, MusterError *error) {
    return muster_env_reset(env, call->body, error);
}

static void reset(RouteCall *call) {
    start(call, reset_env);
}

static const Route reset_env_route = {
    {"POST", ENV_PATH ":reset", "resetEnv", "Envs", "Begins new episodes, and gives their first batch",
     .body = &muster_env_reset_schema, .reply_media_type = BINARY_MEDIA_TYPE, .takes_request_id = true},
    .work_size = sizeof(EnvCall),
    .handle = reset,
};

static void read_batch(RouteCall *call) {
    start(call, NULL);
}

static const Route batch_route = {
    {"GET", ENV_PATH "/batch", "getEnvBatch", "Envs", "Gives the latest batch again",
     .reply_media_type = BINARY_MEDIA_TYPE},
    .work_size = sizeof(EnvCall),
    .handle = read_batch,
};

const RouteList env_steps_routes = {&step_env_route, &reset_env_route, &batch_route, NULL};
