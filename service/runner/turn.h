/* Declares what the files that make up a world's turn share with each other. take_turn, in turn.c, is the place to
 * start reading. */
#pragma once

#include "service/platform/clock.h"
#include "service/runner/internal.h"

/* Defined in live_world.c. */

/* Allocates a world, or returns NULL. With no `store` it opens one in memory. With no `creator` job, the world is
 * loaded from the store. */
LiveWorld *live_world_allocate(Worlds *worlds, const WorldRecord *record, Store *store, Job *creator);
/* Has the world take a turn soon. Any thread may call this. */
void live_world_wake(LiveWorld *world);
/* Updates the world's view and publishes its staged events, for the threads that read without a turn. */
void live_world_publish(LiveWorld *world);

/* Defined in turn.c. */

/* Takes one turn, and returns when the world next needs one if nothing wakes it. An inline turn runs on the thread that
 * posted a job, and does only what is quick. */
int64_t take_turn(LiveWorld *world, bool is_inline);
/* Stops the world for a shutdown. A durable world commits a final checkpoint first. */
void live_world_stop(LiveWorld *world);

/* Defined in jobs.c. */

/* Runs the waiting reads, and then the waiting changes, as far as they may run now. */
void run_waiting_jobs(LiveWorld *world);
/* Runs one slice of the advancing job. */
void run_advancing_job(LiveWorld *world);
/* Returns the time at which a waiting job can next run, or NEVER. */
int64_t next_job_nanoseconds(const LiveWorld *world);

/* Defined in receipts.c. */

/* Tells whether an earlier attempt at the job's request is still running or uncommitted. */
bool is_request_under_way(const LiveWorld *world, const Job *job);
/* Returns true when a stored receipt has given the job its reply, so that it must not run. */
bool answer_from_receipt(LiveWorld *world, Job *job);
/* Adds the job's reply to the next commit, if its request has a requestId. */
void write_receipt(LiveWorld *world, const Job *job);

/* Defined in commit.c. */

/* Tells whether the store has every change that was made to the state. */
static inline bool is_committed(const LiveWorld *world) {
    return !world->commits.is_dirty && !world->commits.is_writing_changes;
}

/* Starts a write, if there is something to write and none is under way. */
void start_commit(LiveWorld *world);
/* Acts on the outcome of a write, if the store has returned one. */
void finish_commit(LiveWorld *world);
/* Destroys the state with all its uncommitted changes, and moves the world to this stage of its lifecycle. */
void drop_state(LiveWorld *world, WorldLifecycle lifecycle);

/* Defined in metadata_changes.c. */

/* Applies the metadata of a write that has been committed. */
void publish_metadata(LiveWorld *world, const StoreWrite *write);
bool load_metadata(LiveWorld *world, MusterError *error);

/* Defined in pace.c. */

/* Runs a slice of the ticks that a running world's clock has made due, up to its high-water mark. */
void run_due_ticks(LiveWorld *world);
/* Starts a new measurement of the world's speed. */
void restart_pace_meter(LiveWorld *world);
/* Returns how many ticks ahead the high-water mark of a running world should be. */
int32_t ticks_to_reserve(const LiveWorld *world);
/* Tells whether a running world has used half of its reserved ticks, and should reserve more. */
bool needs_more_ticks(const LiveWorld *world);
/* Returns when a running world next needs a turn for its ticks, or NEVER. */
int64_t next_pace_nanoseconds(const LiveWorld *world);
/* Returns how many thousandths of a core the world's ticks take, up to 1,000. */
int64_t core_thousandths(const LiveWorld *world);

/* Defined in lease.c. */

/* Claims the lease of a world that is being created. Returns false, with the reason in the job's reply, when the world
 * cannot have its id. */
bool claim_lease(LiveWorld *world, Job *creator);
/* Stops a world that has been evicted, once it has no write under way. */
void stop_if_evicted(LiveWorld *world);
/* Fails a job that the world will never run, and returns false. */
bool refuse_as_stopped(const LiveWorld *world, Job *job);
void set_load(LiveWorld *world, int64_t load);

/* Defined in checkpoint.c. */

bool is_checkpoint_due(const LiveWorld *world);
/* Copies the state, and leaves compression, storing and retention to another thread. */
void start_checkpoint(LiveWorld *world);
/* Returns the state as a compressed checkpoint, or NULL on failure. */
Blob *save_checkpoint(const MusterWorld *state, MusterError *error);
/* Adds a checkpoint of this moment to the next commit, and takes over `bytes`. */
void gather_checkpoint(LiveWorld *world, CheckpointKind kind, Blob *bytes);

/* Defined in recover.c. */

/* Loads the state from the store. On failure the world is marked as broken, or evicted. */
void recover(LiveWorld *world);
/* Retries a world that lacked the memory to load: it loads the world once some is free, or leaves it to another
 * replica. */
void retry_after_memory_wait(LiveWorld *world);
/* Drops the state, and shows clients why the world cannot be loaded. */
void mark_broken(LiveWorld *world, const char *reason);
