/* Implements the route that returns a whole epoch as a replay, from its first checkpoint, its journal and its hashes.
 */
#include "api/replay/replay.h"
#include "service/platform/clock.h"
#include "service/routes/call.h"
#include "service/routes/requested_moment.h"
#include "service/runner/stored_history.h"

#include <stdlib.h>

typedef struct {
    int32_t epoch;
} ReplayQuery;

static const MusterField replay_fields[] = {{FIELD_EPOCH(ReplayQuery)}};
static const MusterSchema replay_schema = {SCHEMA_OF("ReplayQuery", ReplayQuery, replay_fields)};

typedef struct {
    RequestedMoment end;
    bool has_final_hash;
    uint64_t final_hash;
    Checkpoint start;
    ApiReplay replay;
} Recording;

static void free_recording(void *work) {
    api_replay_free(&((Recording *)work)->replay);
}

/* A replay shows everything, and that of an earlier epoch would tell how this one began. */
static bool check_caller(const RouteCall *call, const LiveWorld *world, Reply *reply) {
    return !call->caller.seat[0] || muster_world_summary(live_world_state(world)).outcome.tick > 0 ||
           reply_fail(reply, STATUS_PERMISSION_DENIED, "", "a seat may read the replay once the battle has an outcome");
}

static JobProgress find_end(Job *job, LiveWorld *world) {
    Recording *recording = call_of(job)->work;
    if (!check_caller(call_of(job), world, &job->reply) ||
        !requested_moment_resolve(world, ((const ReplayQuery *)call_of(job)->query)->epoch, MUSTER_UNSET,
                                  &recording->end, &job->reply))
        return JOB_DONE;
    recording->has_final_hash = recording->end.is_now && !live_world_has_late_commands(world);
    if (recording->has_final_hash) recording->final_hash = live_world_hash(world);
    live_world_flush(world);
    return JOB_DONE;
}

static bool read_start(const LiveWorld *world, const Checkpoint *checkpoint, ApiReplay *replay, MusterError *error) {
    size_t size = 0;
    uint8_t *bytes = checkpoint_read(world, checkpoint->at, &size, error);
    if (!bytes || checkpoint->kind == CHECKPOINT_SNAPSHOT) {
        replay->snapshot = (MusterSnapshot){bytes, size};
        return bytes;
    }
    MusterScenario *scenario = malloc(sizeof *scenario);
    bool ok = scenario ? checkpoint_decode_scenario(bytes, size, scenario, error) : muster_fail_memory(error);
    if (ok) replay->scenario = scenario;
    if (!ok) free(scenario);
    free(bytes);
    return ok;
}

/* Finds the earliest checkpoint of the epoch that is not damaged. */
static bool find_start(const LiveWorld *world, Recording *recording, MusterError *error) {
    Checkpoints all = {0};
    bool is_listed = checkpoints_read(world, &all, error), is_found = false;
    if (is_listed) muster_fail(error, MUSTER_FAILED_PRECONDITION, "epoch", "is no longer retained");
    while (all.count > 0 && moment_compare(all.items[all.count - 1].at, recording->end.at) > 0) all.count--;
    for (int32_t i = 0; is_listed && !is_found && i < all.count; i++) {
        recording->start = all.items[i];
        is_found = all.items[i].at.epoch == recording->end.at.epoch &&
                   read_start(world, &all.items[i], &recording->replay, error);
    }
    free(all.items);
    return is_found;
}

/* The journal is written a page at a time, so that only its text is ever held whole. */
static bool write_commands(ApiBuffer *out, const LiveWorld *world, const Recording *recording, MusterError *error) {
    Moment at = recording->start.at;
    Journal page = {0};
    bool ok = true;
    while (ok && !out->failed && at.sequence < recording->end.at.sequence) {
        journal_clear(&page);
        int32_t limit = (int32_t)min_int64(recording->end.at.sequence - at.sequence, JOURNAL_PAGE_ENTRIES);
        ok = journal_read_page(world, at, limit, &page, error);
        if (page.count == 0) break;
        for (int32_t i = 0; i < page.count; i++)
            api_write_replay_command(out, page.items[i].at.tick, &page.items[i].command);
        at = page.items[page.count - 1].at;
    }
    journal_free(&page);
    return ok;
}

static bool read_hashes(const LiveWorld *world, Recording *recording, MusterError *error) {
    Moment from = recording->start.at;
    from.tick += recording->start.has_late_commands;
    int32_t last_tick = recording->end.at.tick;
    HashRecords hashes = {0};
    bool ok = hashes_read_all(world, from, &hashes, error);
    ApiReplay *replay = &recording->replay;
    replay->hashes = ok ? calloc((size_t)hashes.count + 1, sizeof *replay->hashes) : NULL;
    for (int32_t i = 0;
         replay->hashes && i < hashes.count && hashes.items[i].tick <= last_tick - recording->has_final_hash; i++) {
        replay->hashes[replay->hash_count++] = (ApiReplayHash){hashes.items[i].tick, hashes.items[i].hash};
    }
    if (replay->hashes && recording->has_final_hash)
        replay->hashes[replay->hash_count++] = (ApiReplayHash){last_tick, recording->final_hash};
    free(hashes.items);
    return replay->hashes || (ok && muster_fail_memory(error));
}

static bool write_document(ApiBuffer *out, const LiveWorld *world, Recording *recording, MusterError *error) {
    if (!find_start(world, recording, error)) return false;
    recording->replay.rules_version = recording->start.rules_version;
    recording->replay.final_tick = recording->end.at.tick;
    api_write_replay_start(out, &recording->replay);
    api_replay_free(&recording->replay);
    if (!write_commands(out, world, recording, error) || !read_hashes(world, recording, error)) return false;
    api_write_replay_end(out, &recording->replay);
    return true;
}

static void write_replay(RouteCall *call) {
    Recording *recording = call->work;
    Reply *reply = &call->job.reply;
    MusterError error;
    bool is_retained = false;
    if (!write_document(&reply->body, call->world, recording, &error) ||
        !journal_is_retained(call->world, recording->start.at, &is_retained, &error)) {
        reply_refusal(reply, &error);
    } else if (!is_retained) {
        reply_fail(reply, STATUS_ABORTED, "", "the start of the replay was dropped while it was read; try again");
    }
    api_replay_free(&recording->replay);
    call_finish(call);
}

static void queue_replay(RouteCall *call) {
    call_later(call, call->service->worlds.history_scheduler, write_replay);
}

static void get_replay(RouteCall *call) {
    static const JobType type = {JOB_CHANGES, .run = find_end};
    call_run_then(call, &type, queue_replay);
}

static const Route replay_route = {
    {"GET", WORLD_PATH "/replay", "getReplay", "Lockstep", "All that is retained of an epoch, as one document",
     "A seat may read it once the battle has an outcome.", .query = &replay_schema, .reply = &api_replay_shape},
    ROLE_VIEWER_OR_SEAT,
    .work_size = sizeof(Recording),
    .free_work = free_recording,
    .handle = get_replay,
};

const RouteList replay_routes = {&replay_route, NULL};
