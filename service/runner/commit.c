/* Commits what a world's turns have changed. start_commit hands the gathered write to the store, and finish_commit acts
 * on the outcome in a later turn. After a success it publishes the new state and finishes the jobs that waited. After a
 * failure it fails those jobs and drops the state, which is then loaded from the store again. */
#include "service/runner/turn.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#define RESERVE_RETRY_NANOSECONDS SECOND

void drop_state(LiveWorld *world, WorldLifecycle lifecycle) {
    bool is_deletion = lifecycle == WORLD_DELETED && world->lifecycle != WORLD_DELETED;
    if (world->state) muster_world_destroy(world->state);
    world->state = NULL;
    world->lifecycle = lifecycle;
    world->commits.is_dirty = false;
    store_write_free(&world->commits.gathering);
    event_buffer_unstage(world->event_buffer);
    set_load(world, 0);
    if (!is_deletion) return;
    worlds_forget(world->worlds, world);
    event_buffer_end(world->event_buffer);
}

void live_world_abort(LiveWorld *world) {
    world->commits.is_dirty = world->commits.gathering.failed = true;
    muster_fail_memory(&world->commits.gathering.error);
}

void live_world_flush(LiveWorld *world) {
    if (world->commits.gathering.hashes.count > 0 || world->commits.is_writing) world->commits.is_dirty = true;
}

bool live_world_read_hashes(const LiveWorld *world, Moment from, int32_t limit, HashRecords *hashes,
                            MusterError *error) {
    if (!world->store->methods->read_hashes(world->store, world->key, from, limit, hashes, error)) return false;
    const HashRecords *unstored[] = {&world->commits.writing.hashes, &world->commits.gathering.hashes};
    for (size_t list = 0; list < MUSTER_COUNT_OF(unstored); list++) {
        for (int32_t i = 0; i < unstored[list]->count && hashes->count < limit; i++) {
            HashRecord hash = unstored[list]->items[i];
            int32_t first_wanted = hashes->count > 0 ? hashes->items[hashes->count - 1].tick + 1 : from.tick;
            if (hash.epoch != from.epoch || hash.tick < first_wanted) continue;
            if (!ARRAY_PUSH(hashes, hash)) return muster_fail_memory(error);
        }
    }
    return true;
}

void live_world_delete(LiveWorld *world) {
    store_write_free(&world->commits.gathering);
    world->commits.is_dirty = world->commits.gathering.deletes = true;
}

static void on_written(StoreWrite *write) {
    LiveWorld *world = write->context;
    if (world->is_durable)
        timing_record(TIMING_STORE_WRITE, clock_now_nanoseconds() - world->commits.began_nanoseconds);
    if (write->failed) meter_add(METER_STORE_FAILURES, 1);
    atomic_store(&world->has_write_returned, true);
    /* The in-memory store calls this from within the turn, which needs no waking. */
    if (world->is_durable) live_world_wake(world);
    live_world_release(world);
}

static void add_record(LiveWorld *world) {
    Commits *commits = &world->commits;
    bool reserves = world->record.running && !world->is_stopping;
    world->record.tick = commits->writing_tick = world->now.tick + (reserves ? ticks_to_reserve(world) : 0);
    /* From now on the store may hold either high-water mark, so the lower one counts. */
    if (commits->writing_tick < commits->stored_tick) commits->stored_tick = commits->writing_tick;
    commits->gathering.has_record = true;
    if (world_record_copy(&commits->gathering.record, &world->record)) return;
    commits->gathering.failed = true;
    muster_fail_memory(&commits->gathering.error);
}

void start_commit(LiveWorld *world) {
    Commits *commits = &world->commits;
    if (commits->is_writing || (world->lifecycle == WORLD_CREATING && world->advancing)) return;
    if (!commits->is_dirty && !(needs_more_ticks(world) && clock_now_nanoseconds() >= world->retry_nanoseconds)) return;
    if (!commits->gathering.deletes) add_record(world);

    StoreWrite *write = &commits->writing;
    *write = commits->gathering;
    commits->gathering = (StoreWrite){0};
    commits->writing_jobs = job_list_take(&commits->gathered_jobs);
    commits->is_writing_changes = commits->is_dirty;
    commits->is_dirty = false;
    commits->is_writing = true;
    commits->began_nanoseconds = clock_now_nanoseconds();
    write->key = world->key;
    write->fence = atomic_load(&world->fence);
    atomic_store(&world->is_deleting, write->deletes);
    write->done = on_written;
    write->context = live_world_hold(world);
    if (write->failed) {
        on_written(write);
    } else {
        world->store->methods->write(world->store, write);
    }
}

static void on_success(LiveWorld *world, bool had_changes) {
    world->commits.stored_tick = world->commits.writing_tick;
    if (!had_changes) return;
    publish_metadata(world, &world->commits.writing);
    if (world->commits.writing.deletes) {
        drop_state(world, WORLD_DELETED);
    } else if (muster_world_is_spoiled(world->state)) {
        drop_state(world, WORLD_UNLOADED);
    } else {
        world->lifecycle = WORLD_READY;
        live_world_publish(world);
    }
}

/* The write only reserved ticks, so the state is still valid. The world stops at its high-water mark, and tries again
 * later. */
static void on_failed_reservation(LiveWorld *world) {
    HashRecords *unstored = &world->commits.writing.hashes, *newer = &world->commits.gathering.hashes;
    for (int32_t i = 0; i < newer->count; i++) (void)ARRAY_PUSH(unstored, newer->items[i]);
    HashRecords all = *unstored;
    *unstored = *newer;
    *newer = all;
    world->retry_nanoseconds = clock_now_nanoseconds() + RESERVE_RETRY_NANOSECONDS;
}

static void on_failed_change(LiveWorld *world, const char *reason) {
    Commits *commits = &world->commits;
    if (world->advancing) job_list_push(&commits->writing_jobs, world->advancing);
    world->advancing = NULL;
    for (Job *job = commits->writing_jobs.first; job; job = job->next) {
        reply_fail(&job->reply, STATUS_UNAVAILABLE, "", "%s; %s", reason,
                   commits->writing.is_uncertain
                       ? "the change may or may not be stored, so send it again with the same requestId"
                       : "the change was not stored, so try it again later");
    }
    /* Whoever takes the lease next waits for that transaction to end, and so loads what was really stored. */
    if (commits->writing.is_uncertain) live_world_evict(world, "a commit went unanswered");
    if (world->lifecycle == WORLD_CREATING) {
        drop_state(world, WORLD_DELETED);
    } else if (world->lifecycle == WORLD_READY) {
        drop_state(world, WORLD_UNLOADED);
    } else {
        mark_broken(world, reason);
    }
}

void finish_commit(LiveWorld *world) {
    if (!atomic_exchange(&world->has_write_returned, false)) return;
    Commits *commits = &world->commits;
    bool had_changes = commits->is_writing_changes;
    commits->is_writing = commits->is_writing_changes = false;
    if (!commits->writing.failed) {
        on_success(world, had_changes);
    } else {
        if (had_changes || !commits->is_failing)
            log_line(LOG_ERROR, "world %s: %s", world->id, commits->writing.error.message);
        atomic_store(&world->is_deleting, false);
        if (commits->writing.is_fenced_off) live_world_evict(world, "its lease is over");
        if (had_changes) on_failed_change(world, commits->writing.error.message);
        if (!had_changes) on_failed_reservation(world);
    }
    commits->is_failing = commits->writing.failed;
    store_write_free(&commits->writing);
    if (world->is_stopping && world->lifecycle != WORLD_DELETED) drop_state(world, WORLD_STOPPED);
    for (Job *job = job_list_pop(&commits->writing_jobs); job; job = job_list_pop(&commits->writing_jobs)) {
        job->finish(job);
    }
}
