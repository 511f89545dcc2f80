/* Commits what a world's turns have changed. start_commit hands the gathered write to the store, and finish_commit acts
 * on the outcome in a later turn. After a success it publishes the new state and finishes the jobs that waited. After a
 * failure it fails those jobs and drops the state, which is then loaded from the store again. */
#include "service/runner/turn.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#define WRITE_RETRY_NANOSECONDS SECOND

void mark_dirty(LiveWorld *world) {
    assert(world->commits.state != COMMIT_WRITING);
    world->commits.change_count++;
    world->commits.state = is_writing(world) ? COMMIT_RESERVING_DIRTY : COMMIT_DIRTY;
}

void drop_state(LiveWorld *world, WorldLifecycle lifecycle) {
    assert(!is_writing(world) && lifecycle != WORLD_READY && lifecycle != WORLD_CREATING);
    bool is_deletion = lifecycle == WORLD_DELETED && world->lifecycle != WORLD_DELETED;
    muster_world_destroy(world->state);
    world->state = NULL;
    world->lifecycle = lifecycle;
    world->commits.state = COMMIT_CLEAN;
    store_write_free(&world->commits.gathering);
    event_buffer_unstage(world->event_buffer);
    set_load(world, 0);
    if (lifecycle == WORLD_UNLOADED) return;
    memory_account_reserve(&world->memory, 0);
    stop_making_room(world);
    if (!is_deletion) return;
    worlds_forget(world->worlds, world);
    event_buffer_end(world->event_buffer);
}

void abort_commit(LiveWorld *world, const MusterError *reason) {
    mark_dirty(world);
    world->commits.gathering.failed = true;
    world->commits.gathering.error = *reason;
}

void live_world_abort(LiveWorld *world) {
    MusterError reason;
    muster_fail_memory(&reason);
    abort_commit(world, &reason);
}

void live_world_flush(LiveWorld *world) {
    if (world->commits.gathering.hashes.count > 0 || is_writing(world)) mark_dirty(world);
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
    world->commits.gathering.deletes = true;
    mark_dirty(world);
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
    bool reserves = world->record.running && !world->is_stopping && world->state;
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
    if (is_writing(world) || (world->lifecycle == WORLD_CREATING && world->advancing)) return;
    if (!is_dirty(world) && !(needs_more_ticks(world) && clock_now_nanoseconds() >= commits->retry_nanoseconds)) return;
    assert(!commits->writing_jobs.first && (is_dirty(world) || !commits->gathered_jobs.first));
    if (!commits->gathering.deletes) {
        gather_proof(world);
        add_record(world);
    }

    StoreWrite *write = &commits->writing;
    *write = commits->gathering;
    commits->gathering = (StoreWrite){0};
    commits->writing_jobs = job_list_take(&commits->gathered_jobs);
    commits->state = is_dirty(world) ? COMMIT_WRITING : COMMIT_RESERVING;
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
        world->shown = world->now;
        reload(world);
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
    world->commits.retry_nanoseconds = clock_now_nanoseconds() + WRITE_RETRY_NANOSECONDS;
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
        reload(world);
    } else if (world->state) { /* The commit was to end a recovery. */
        mark_broken(world, reason, WRITE_RETRY_NANOSECONDS);
    }
}

void finish_commit(LiveWorld *world) {
    if (!atomic_exchange(&world->has_write_returned, false)) return;
    Commits *commits = &world->commits;
    assert(is_writing(world));
    bool had_changes = commits->state == COMMIT_WRITING;
    commits->state = commits->state == COMMIT_RESERVING_DIRTY ? COMMIT_DIRTY : COMMIT_CLEAN;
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
