/* Declares what the files that make up a world's turn share with each other. take_turn, in turn.c, is the place to
 * start reading. */
#pragma once

#include "service/platform/clock.h"
#include "service/runner/internal.h"

#include <assert.h>

static inline bool is_leaving(const LiveWorld *world) {
    return atomic_load(&world->worlds->is_stopping) || atomic_load(&world->is_evicted);
}

/* Defined in live_world.c. */

/* Allocates a world, or returns NULL. With no `store` it opens one in memory. With no `creator` job, the world is
 * loaded from the store. */
LiveWorld *live_world_allocate(Worlds *worlds, const WorldRecord *record, Store *store, Job *creator);
/* Has the world take a turn soon. Any thread may call this. */
void live_world_wake(LiveWorld *world);

/* Defined in view.c. */

/* Updates the world's view and publishes its staged events, for the threads that read without a turn. */
void live_world_publish(LiveWorld *world);
/* Shows that the world is loading, or with a `load_error` why it cannot be loaded. */
void live_world_publish_absence(LiveWorld *world, const char *load_error);

/* Defined in turn.c. */

/* Takes one turn, and returns when the world next needs one if nothing wakes it. An inline turn runs on the thread that
 * posted a job, and does only what is quick. */
int64_t take_turn(LiveWorld *world, bool is_inline);
/* Stops the world for a shutdown. A durable world commits a final checkpoint first. */
void live_world_stop(LiveWorld *world);

/* Defined in jobs.c. */

bool needs_state(const Job *job);
/* Tells whether the job deletes or stops the world. */
bool ends_world(const Job *job);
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
    return world->commits.state == COMMIT_CLEAN || world->commits.state == COMMIT_RESERVING;
}

/* Tells whether there are changes that no write has taken yet. */
static inline bool is_dirty(const LiveWorld *world) {
    return world->commits.state == COMMIT_DIRTY || world->commits.state == COMMIT_RESERVING_DIRTY;
}

static inline bool is_writing(const LiveWorld *world) {
    return world->commits.state != COMMIT_CLEAN && world->commits.state != COMMIT_DIRTY;
}

/* Notes that the world has a change which must be committed before anyone sees it. */
void mark_dirty(LiveWorld *world);
/* Is like live_world_abort, for any reason. */
void abort_commit(LiveWorld *world, const MusterError *reason);
/* Starts a write, if there is something to write and none is under way. */
void start_commit(LiveWorld *world);
/* Acts on the outcome of a write, if the store has returned one. */
void finish_commit(LiveWorld *world);
/* Destroys the state with all its uncommitted changes, and moves the world to this stage of its lifecycle. */
void drop_state(LiveWorld *world, WorldLifecycle lifecycle);

/* Defined in mutations.c. */

/* Returns the runtime of a state that is being served. */
MusterRuntime live_runtime(LiveWorld *world);
/* Begins a new epoch from the present state, or fails and changes nothing. */
bool begin_epoch_from_present(LiveWorld *world, MusterError *error);

/* Defined in proof.c. */

/* Tells whether a tick took so long that it might not finish within the time limit when it is run again. */
bool is_slow_tick(const LiveWorld *world, int64_t nanoseconds);
/* Has a proof of the present tick committed before that tick is shown. */
void owe_proof(LiveWorld *world);
/* Call this after each command or tick that succeeded. */
void note_memory_use(LiveWorld *world);
/* Adds the proof that is owed, if any, to the next commit. */
void gather_proof(LiveWorld *world);
/* Sets `world->proof` from the world's metadata and record. */
void load_proof(LiveWorld *world);

/* Defined in pause_reason.c. */

/* Pauses the world of the server's own accord, and stores why. */
void pause_for(LiveWorld *world, const char *reason);
void forget_pause_reason(LiveWorld *world);
/* Adds the `pauseReason`, if it has one, to the JSON of a world that is paused at this moment. Any thread may add the
 * committed one. */
json_t *add_pause_reason(json_t *json, LiveWorld *world, Moment at);
json_t *add_committed_pause_reason(json_t *json, LiveWorld *world, Moment at);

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

/* Reads the world's record and, the first time, its metadata. */
bool open_world(LiveWorld *world, MusterError *error);

typedef enum {
    RECOVERY_DONE,      /* The world is ready, or will be after its next commit. */
    RECOVERY_CANCELLED, /* The world is being stopped, evicted or deleted. */
    RECOVERY_MUST_HALT, /* A reserved tick cannot run. `loading.halt` is set, and the next attempt stops before it. */
    RECOVERY_LACKS_MEMORY, /* `loading.needed_bytes` is set. */
    RECOVERY_FAILED,
} RecoveryOutcome;

/* Makes one attempt to load the state from the store. */
RecoveryOutcome recover(LiveWorld *world, MusterError *error);

/* Defined in loading.c. */

/* Opens a stored world without loading its state, so that requests can find it. */
void open_unloaded(LiveWorld *world);
/* Takes a world that has no state a step towards having one, if that is due. */
void load_if_due(LiveWorld *world);
/* Returns when load_if_due next has something to do, or NEVER. */
int64_t next_load_nanoseconds(const LiveWorld *world);
/* Drops a state that is spoiled or ahead of the store, and has it loaded again. Its memory stays reserved meanwhile. */
void reload(LiveWorld *world);
/* Drops the state, and shows clients why the world cannot be loaded. It is tried again after `pause_nanoseconds`. */
void mark_broken(LiveWorld *world, const char *reason, int64_t pause_nanoseconds);

/* Defined in unloading.c. */

typedef enum { ROOM_IS_THERE, ROOM_MAY_COME, ROOM_CANNOT_BE_MADE } RoomOutlook;

/* Asks paused worlds to unload, so that this one can be loaded. One world at a time may do so, and its claim lasts
 * until stop_making_room. With `is_urgent`, any room that is enough will do. */
RoomOutlook make_room(LiveWorld *world, bool is_urgent);
void stop_making_room(LiveWorld *world);
/* Asks paused worlds to unload if loading this one has left the budget far overdrawn. */
void repay_overdraft(LiveWorld *world);
/* Unloads the world if it was asked to and is idle, and tells the others how much memory it could spare. */
void share_memory(LiveWorld *world);
