/* Runs one turn of a world: it acts on a finished commit, loads the state if need be, runs the ticks that are due and
 * the jobs that wait, and starts the next commit. A turn never waits for a commit, and leaves what it cannot finish to
 * a later turn. */
#include "service/runner/turn.h"

/* A job may advance for this long before reads and other worlds get a turn. A commit costs a durable world about a
 * millisecond, so its slices are longer. */
#define INLINE_SLICE_NANOSECONDS MILLISECOND
#define SLICE_NANOSECONDS (10 * MILLISECOND)
#define DURABLE_SLICE_NANOSECONDS (50 * MILLISECOND)

static void begin_slice(LiveWorld *world, bool is_inline) {
    int64_t length = world->is_durable ? DURABLE_SLICE_NANOSECONDS : SLICE_NANOSECONDS;
    world->slice_end_nanoseconds = clock_now_nanoseconds() + (is_inline ? INLINE_SLICE_NANOSECONDS : length);
}

bool live_world_should_yield(const LiveWorld *world) {
    if (clock_now_nanoseconds() >= world->slice_end_nanoseconds) return true;
    return world->lifecycle == WORLD_READY &&
           (is_checkpoint_due(world) || event_buffer_is_staging_much(world->event_buffer));
}

static int64_t next_turn_nanoseconds(const LiveWorld *world) {
    if (!is_committed(world)) return world->lifecycle == WORLD_CREATING && world->advancing ? 0 : NEVER;
    if (world->advancing) return 0;
    if (world->lifecycle != WORLD_READY) return min_int64(next_job_nanoseconds(world), next_load_nanoseconds(world));
    return is_checkpoint_due(world) ? 0 : min_int64(next_job_nanoseconds(world), next_pace_nanoseconds(world));
}

static void check_invariants(const LiveWorld *world) {
    const Commits *commits = &world->commits;
    assert(is_dirty(world) || !commits->gathered_jobs.first);
    assert(commits->state == COMMIT_WRITING || !commits->writing_jobs.first);
    assert(!is_committed(world) || (commits->gathering.journal.count == 0 && commits->gathering.receipts.count == 0 &&
                                    commits->gathering.metadata.count == 0));
    assert(!world->advancing || world->lifecycle == WORLD_READY || world->lifecycle == WORLD_CREATING);
    if (!is_committed(world) || world->lifecycle == WORLD_CREATING) return;
    assert((world->state != NULL) == (world->lifecycle == WORLD_READY));
    if (!world->state) return;
    assert(!muster_world_is_spoiled(world->state) && muster_world_tick(world->state) == world->now.tick);
    assert(world->now.tick <= commits->stored_tick && moment_compare(world->shown, world->now) == 0);
}

/* The services that follow a stored world begin once its first load has ended, either way. */
static void announce_if_loaded(LiveWorld *world) {
    if (world->is_announced || !world->is_open || is_leaving(world)) return;
    if (world->lifecycle != WORLD_READY && world->lifecycle != WORLD_BROKEN) return;
    world->is_announced = true;
    world->worlds->on_loaded(world->worlds, world);
}

int64_t take_turn(LiveWorld *world, bool is_inline) {
    finish_commit(world);
    stop_if_evicted(world);
    if (!world->state && is_committed(world)) load_if_due(world);
    announce_if_loaded(world);
    if (is_committed(world) && world->lifecycle == WORLD_READY && !is_inline) {
        run_due_ticks(world);
        if (is_committed(world) && is_checkpoint_due(world)) start_checkpoint(world);
    }

    bool may_advance = is_committed(world) || world->lifecycle == WORLD_CREATING;
    if (is_committed(world) && world->lifecycle != WORLD_CREATING) run_waiting_jobs(world);
    if (may_advance && world->advancing) {
        begin_slice(world, is_inline);
        run_advancing_job(world);
    }

    start_commit(world);
    finish_commit(world); /* The in-memory store has finished the write already. */
    share_memory(world);
    check_invariants(world);
    return next_turn_nanoseconds(world);
}

void live_world_stop(LiveWorld *world) {
    world->is_stopping = true;
    bool has_news = moment_compare(world->now, world->recovery_cost.checkpoint_at) != 0;
    if (world->lifecycle != WORLD_READY || !world->is_durable || !(has_news || world->record.running)) {
        drop_state(world, WORLD_STOPPED);
        return;
    }
    /* The next start then need not run the journal again. Without this checkpoint, nothing is lost. */
    MusterError error;
    Blob *bytes = has_news ? save_checkpoint(world->state, &error) : NULL;
    if (bytes) gather_checkpoint(world, CHECKPOINT_SNAPSHOT, bytes);
    mark_dirty(world);
}
