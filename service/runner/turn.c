/* Runs one turn of a world: it acts on a finished commit, loads the state if need be, runs the ticks that are due and
 * the jobs that wait, and starts the next commit. A turn never waits for a commit, and leaves what it cannot finish to
 * a later turn. */
#include "service/runner/turn.h"

/* A job may advance for this long before reads and other worlds get a turn. A commit costs a durable world about a
 * millisecond, so its slices are longer. */
#define GUEST_SLICE_NANOSECONDS MILLISECOND
#define SLICE_NANOSECONDS (10 * MILLISECOND)
#define DURABLE_SLICE_NANOSECONDS (50 * MILLISECOND)

static bool is_leaving(const LiveWorld *world) {
    return atomic_load(&world->worlds->is_stopping) || atomic_load(&world->is_evicted);
}

static int64_t next_look_nanoseconds(const LiveWorld *world) {
    bool is_short = world->life == WORLD_BROKEN && world->shortage.look_nanoseconds && !is_leaving(world);
    return is_short ? world->shortage.look_nanoseconds : NEVER;
}

static bool should_load(const LiveWorld *world) {
    if (is_leaving(world)) return false;
    if (world->life == WORLD_BROKEN) return world->waiting.first && clock_now_nanoseconds() >= world->retry_nanoseconds;
    return world->life == WORLD_UNLOADED;
}

static void begin_slice(LiveWorld *world, bool is_guest) {
    int64_t length = world->is_durable ? DURABLE_SLICE_NANOSECONDS : SLICE_NANOSECONDS;
    world->slice_end_nanoseconds = clock_now_nanoseconds() + (is_guest ? GUEST_SLICE_NANOSECONDS : length);
}

bool live_world_should_yield(const LiveWorld *world) {
    if (clock_now_nanoseconds() >= world->slice_end_nanoseconds) return true;
    return world->life == WORLD_READY && (is_checkpoint_due(world) || feed_is_staging_much(world->feed));
}

static int64_t next_turn_nanoseconds(const LiveWorld *world) {
    if (!is_settled(world)) return world->life == WORLD_FOUNDING && world->advancing ? 0 : NEVER;
    if (world->advancing || should_load(world)) return 0;
    if (world->life != WORLD_READY) return sooner(next_job_nanoseconds(world), next_look_nanoseconds(world));
    return is_checkpoint_due(world) ? 0 : sooner(next_job_nanoseconds(world), next_pace_nanoseconds(world));
}

int64_t take_turn(LiveWorld *world, bool is_guest) {
    finish_commit(world);
    move_out(world);
    if (is_settled(world) && should_load(world)) recover(world);
    bool is_look_due = world->life == WORLD_BROKEN && clock_now_nanoseconds() >= next_look_nanoseconds(world);
    if (is_settled(world) && is_look_due) look_for_memory(world);
    if (is_settled(world) && world->life == WORLD_READY && !is_guest) {
        run_due_ticks(world);
        if (is_settled(world) && is_checkpoint_due(world)) start_checkpoint(world);
    }

    bool may_advance = is_settled(world) || world->life == WORLD_FOUNDING;
    if (is_settled(world) && world->life != WORLD_FOUNDING) run_waiting_jobs(world);
    if (may_advance && world->advancing) {
        begin_slice(world, is_guest);
        run_advancing_job(world);
    }

    start_commit(world);
    finish_commit(world); /* The in-memory store has finished the write already. */
    return next_turn_nanoseconds(world);
}

void live_world_stop(LiveWorld *world) {
    world->is_stopping = true;
    bool has_news = moment_compare(world->now, world->backlog.checkpoint_at) != 0;
    if (world->life != WORLD_READY || !world->is_durable || !(has_news || world->record.running)) {
        drop_state(world, WORLD_STOPPED);
        return;
    }
    /* The next start then need not run the journal again. Without this checkpoint, nothing is lost. */
    MusterError error;
    Blob *bytes = has_news ? save_checkpoint(world->state, &error) : NULL;
    if (bytes) gather_checkpoint(world, CHECKPOINT_SNAPSHOT, bytes);
    world->commits.is_dirty = true;
}
