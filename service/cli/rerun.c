/* Loads a replay or a snapshot from a file, and steps its world through the recorded commands. */
#include "service/cli/rerun.h"

#include "service/platform/files.h"

/* A long match holds far more values than any one request. */
static const ApiJsonLimits replay_limits = {.max_values = 20 * (int64_t)API_DEFAULT_MAX_VALUES};

static bool read_replay(const ApiBuffer *contents, ApiReplay *replay, MusterError *error) {
    json_t *json = api_json_parse(contents->bytes, contents->size, replay_limits, error);
    bool ok = json && api_decode_replay(json, replay, error);
    json_decref(json);
    return ok;
}

bool rerun_can_open(const ApiBuffer *contents) {
    if (muster_is_snapshot((const uint8_t *)contents->bytes, contents->size)) return true;
    json_t *json = api_json_parse(contents->bytes, contents->size, replay_limits, &(MusterError){0});
    bool is_replay = api_json_get(json, "format");
    json_decref(json);
    return is_replay;
}

static bool read_contents(Rerun *rerun, ApiBuffer contents, MusterError *error) {
    rerun->is_lone_snapshot = muster_is_snapshot((const uint8_t *)contents.bytes, contents.size);
    if (rerun->is_lone_snapshot) {
        rerun->replay.snapshot = (MusterSnapshot){(uint8_t *)contents.bytes, contents.size};
        return true;
    }
    bool ok = read_replay(&contents, &rerun->replay, error);
    api_buffer_free(&contents);
    return ok;
}

static bool check_start(const ApiReplay *replay, int32_t first_tick, MusterError *error) {
    const char *field = replay->final_tick < first_tick                                  ? "finalTick"
                        : replay->command_count && replay->commands[0].tick < first_tick ? "commands[0].tick"
                        : replay->hash_count && replay->hashes[0].tick < first_tick      ? "hashes[0].tick"
                                                                                         : NULL;
    return !field || muster_fail(error, MUSTER_INVALID_ARGUMENT, field, "is before the snapshot, which is at tick %d",
                                 first_tick);
}

bool rerun_open(Rerun *rerun, const char *path, const MusterRuntime *runtime, MusterError *error) {
    ApiBuffer contents = {0};
    *rerun = (Rerun){0};
    return file_read(path, FILE_MAX_BYTES, &contents, error) && rerun_open_contents(rerun, &contents, runtime, error);
}

bool rerun_open_contents(Rerun *rerun, const ApiBuffer *contents, const MusterRuntime *runtime, MusterError *error) {
    *rerun = (Rerun){0};
    if (!read_contents(rerun, *contents, error)) return false;
    ApiReplay *replay = &rerun->replay;
    rerun->world = replay->scenario ? muster_world_create(replay->scenario, runtime, error)
                                    : muster_world_load(replay->snapshot.bytes, replay->snapshot.size, runtime, error);
    if (!rerun->world) {
        /* Whatever kept the world from loading, short of a lack of memory, is the file's fault. */
        if (error->status == MUSTER_FAILED_PRECONDITION) error->status = MUSTER_INVALID_ARGUMENT;
        return !rerun->is_lone_snapshot && muster_fail_within(error, replay->scenario ? "scenario" : "snapshot");
    }
    if (rerun->is_lone_snapshot) replay->final_tick = rerun_tick(rerun);
    return check_start(replay, rerun_tick(rerun), error);
}

void rerun_close(Rerun *rerun) {
    muster_world_destroy(rerun->world);
    api_replay_free(&rerun->replay);
}

int32_t rerun_tick(const Rerun *rerun) {
    return muster_world_tick(rerun->world);
}

bool rerun_recorded_hash(Rerun *rerun, uint64_t *hash) {
    const ApiReplay *replay = &rerun->replay;
    if (rerun->next_hash == replay->hash_count) return false;
    if (replay->hashes[rerun->next_hash].tick != rerun_tick(rerun)) return false;
    *hash = replay->hashes[rerun->next_hash++].hash;
    return true;
}

bool rerun_has_command(const Rerun *rerun) {
    const ApiReplay *replay = &rerun->replay;
    return rerun->next_command < replay->command_count &&
           replay->commands[rerun->next_command].tick == rerun_tick(rerun);
}

bool rerun_apply_command(Rerun *rerun, MusterError *error) {
    int32_t index = rerun->next_command++;
    return muster_world_apply(rerun->world, &rerun->replay.commands[index].command, NULL, error) ||
           muster_fail_within(error, "commands[%d]", index);
}

bool rerun_apply_commands(Rerun *rerun, MusterError *error) {
    while (rerun_has_command(rerun))
        if (!rerun_apply_command(rerun, error)) return false;
    return true;
}

const MusterEvents *rerun_step(Rerun *rerun, MusterError *error) {
    return rerun_apply_commands(rerun, error) ? muster_world_step(rerun->world, error) : NULL;
}
