/* Implements the routes that take in a snapshot or a replay, either as a new world or in place of a world's state. */
#include "api/replay/replay.h"
#include "service/routes/body_limits.h"
#include "service/routes/call.h"
#include "service/runner/playback.h"

typedef struct {
    MusterWorld *state; /* The loaded snapshot, whether it came alone or as the start of a replay. */
    bool is_replay;
    ApiReplay replay;
    ApiReplayCursor cursor;
    Playback playback;
} Import;

static void free_import(void *work) {
    Import *import = work;
    muster_world_destroy(import->state);
    api_replay_free(&import->replay);
}

static MusterWorld *take_state(Import *import) {
    MusterWorld *state = import->state;
    import->state = NULL;
    return state;
}

static bool load(RouteCall *call, const void *bytes, size_t size) {
    Import *import = call->work;
    MusterError error;
    import->state = worlds_load_snapshot(&call->service->worlds, bytes, size, &error);
    return import->state || reply_bad_input(&call->job.reply, &error);
}

static bool read_snapshot(RouteCall *call, const char *wanted) {
    const ApiBuffer *body = exchange_body(call->exchange);
    if (muster_is_snapshot((const uint8_t *)body->bytes, body->size)) return load(call, body->bytes, body->size);
    return reply_fail(&call->job.reply, STATUS_INVALID_ARGUMENT, "",
                      "the body is not %s; send the whole file as it is, as curl --data-binary @FILE does", wanted);
}

static bool read_import(RouteCall *call, json_t *body) {
    if (!body) return read_snapshot(call, "a snapshot or a replay");
    Import *import = call->work;
    ApiReplay *replay = &import->replay;
    MusterError error;
    import->is_replay = true;
    import->cursor =
        (ApiReplayCursor){call->long_list, .limits = body_limits(call->service->options, BODY_IMPORT).json};
    if (!api_decode_replay(body, replay, &error) ||
        (call->long_list.start && !api_replay_read_next(&import->cursor, replay, &error)))
        return reply_bad_input(&call->job.reply, &error);
    if (!replay->scenario) return load(call, replay->snapshot.bytes, replay->snapshot.size);
    if (world_limits_apply(&call->service->worlds.limits, replay->scenario, &error)) return true;
    muster_fail_within(&error, "scenario");
    return reply_bad_input(&call->job.reply, &error);
}

static bool begin_import(RouteCall *call, Import *import, LiveWorld *world, MusterError *error) {
    ApiReplay *replay = &import->replay;
    bool has_begun = !import->is_replay ? live_world_restore(world, take_state(import), error)
                     : replay->scenario ? live_world_begin(world, replay->scenario, error)
                                        : live_world_begin_from(world, take_state(import), error);
    if (!has_begun) return false;
    if (!live_world_take_settings(world)) return muster_fail_memory(error);
    if (!import->is_replay) return true;
    int32_t first_tick = replay->command_count > 0 ? replay->commands[0].tick : replay->final_tick;
    if (first_tick < live_world_now(world).tick) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "snapshot", "is of tick %d, after the replay's tick %d",
                           live_world_now(world).tick, first_tick);
    }
    import->playback = (Playback){replay, call->long_list.start ? &import->cursor : NULL,
                                  .checks_hashes = muster_rules_are_known(replay->rules_version)};
    if (!import->playback.checks_hashes) {
        json_array_append_new(call->warnings,
                              json_string("rulesVersion: is not this release's, so the replay is unverified"));
    }
    return true;
}

static JobProgress run_creation(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    Import *import = call->work;
    MusterError error;
    if (live_world_state(world) && exchange_is_abandoned(call->exchange)) {
        reply_fail(&job->reply, STATUS_ABORTED, "", "the client hung up");
        return JOB_DONE;
    }
    if (!live_world_state(world) && !begin_import(call, import, world, &error)) return call_refuse(call, &error);
    PlaybackProgress progress = import->is_replay ? playback_run(&import->playback, world) : PLAYBACK_DONE;
    if (progress == PLAYBACK_AGAIN) return JOB_AGAIN;
    return progress == PLAYBACK_DONE ? call_answer_world(call, world) : call_refuse(call, &import->playback.error);
}

typedef struct {
    char *id;
} ImportQuery;

static const MusterField query_fields[] = {{FIELD_ID(ImportQuery), .alias = "worldId"}};
static const MusterSchema query_schema = {SCHEMA_OF("ImportQuery", ImportQuery, query_fields),
                                          .check = check_optional_id};

static void import_world(RouteCall *call) {
    static const JobType type = {JOB_CREATES, .run = run_creation};
    const Import *import = call->work;
    const MusterScenario *scenario = import->state ? muster_world_scenario(import->state) : import->replay.scenario;
    call_create_world(call, ((const ImportQuery *)call->query)->id, scenario->durable, &type);
}

static const Route import_route = {
    {"POST", "/v1/worlds:import", "importWorld", "Lockstep", "Makes a paused world from a snapshot or a replay",
     "A replay is run to its end, and refused if a hash differs.", .query = &query_schema,
     .body_shape = &api_replay_shape, .body_media_type = BINARY_MEDIA_TYPE, .reply = &served_world_shape,
     .takes_request_id = true},
    .reads_body_itself = true,
    .long_list_key = "commands",
    .work_size = sizeof(Import),
    .free_work = free_import,
    .prepare = read_import,
    .handle = import_world,
};

static bool read_resync(RouteCall *call, json_t *body) {
    (void)body;
    return read_snapshot(call, "a snapshot");
}

static JobProgress resync(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    if (!call_check_writable(call, world)) return JOB_DONE;
    MusterError error;
    return live_world_restore(world, take_state(call->work), &error) ? call_answer_world(call, world)
                                                                     : call_refuse(call, &error);
}

static const Route resync_route = {
    {"POST", WORLD_PATH ":resync", "resyncWorld", "Lockstep", "Replaces the state with a snapshot's, in a new epoch",
     .body_media_type = BINARY_MEDIA_TYPE, .reply = &served_world_shape, .takes_request_id = true},
    .work_size = sizeof(Import),
    .free_work = free_import,
    .prepare = read_resync,
    .job = {JOB_REPLACES, .run = resync},
};

const RouteList imports_routes = {&import_route, &resync_route, NULL};
