/* What the files that make up a world's turn share. */
#pragma once

#include "service/platform/time.h"
#include "service/runner/live_world.h"

/* live_world.c */

/* With no store, it makes one in memory. With no founder, it is to be loaded. NULL without memory. */
LiveWorld *live_world_create(Worlds *worlds, const WorldRecord *record, Store *store, Job *founder);
void live_world_wake(LiveWorld *world);
/* Shows the state to those who do not wait for a turn: its view and its events. */
void live_world_publish(LiveWorld *world);

/* turn.c */

/* Returns when the world next needs a turn, if nothing wakes it. A guest thread does only what is quick. */
int64_t take_turn(LiveWorld *world, bool is_guest);
void live_world_stop(LiveWorld *world);

/* jobs.c */

void run_waiting_jobs(LiveWorld *world);
void run_advancing_job(LiveWorld *world);
/* When a waiting job can next be run. */
int64_t next_job_nanoseconds(const LiveWorld *world);

/* receipts.c */

bool is_request_under_way(const LiveWorld *world, const Job *job);
/* True when the job has its reply without being run. */
bool answer_from_receipt(LiveWorld *world, Job *job);
void write_receipt(LiveWorld *world, const Job *job);

/* commit.c */

static inline bool is_settled(const LiveWorld *world) {
    return !world->commits.is_dirty && !world->commits.is_binding;
}

/* Starts a write, if there is something to write and none is under way. */
void start_commit(LiveWorld *world);
/* Acts on a write that has returned, if one has. */
void finish_commit(LiveWorld *world);
void drop_state(LiveWorld *world, WorldLife life);

/* entries.c */

/* Of a write that has been committed. */
void publish_entries(LiveWorld *world, const StoreWrite *write);
bool load_entries(LiveWorld *world, MusterError *error);

/* pace.c */

void run_due_ticks(LiveWorld *world);
/* Forgets how it has kept up so far. */
void restart_stride(LiveWorld *world);
/* How far the high-water mark of a running world should be ahead. */
int32_t ticks_to_reserve(const LiveWorld *world);
bool needs_more_ticks(const LiveWorld *world);
int64_t next_pace_nanoseconds(const LiveWorld *world);
/* How much of a core its ticks take, up to all of one. */
int64_t core_thousandths(const LiveWorld *world);

/* lease.c */

/* For a world that is being founded. False, with the reason in the job's reply, when it cannot have its id. */
bool claim_lease(LiveWorld *world, Job *founder);
/* Stops a world that has been evicted, once it has no write under way. */
void move_out(LiveWorld *world);
/* For a job that the world will never run. Returns false. */
bool refuse_as_stopped(const LiveWorld *world, Job *job);
void set_load(LiveWorld *world, int64_t load);

/* checkpoint.c */

bool is_checkpoint_due(const LiveWorld *world);
/* Copies the state, and leaves compression, storing and retention to another thread. */
void start_checkpoint(LiveWorld *world);
/* Compressed. NULL on failure. */
Blob *save_checkpoint(const MusterWorld *state, MusterError *error);
/* Adds a checkpoint of this moment to the next commit. Takes `bytes` over. */
void gather_checkpoint(LiveWorld *world, CheckpointKind kind, Blob *bytes);

/* recover.c */

void recover(LiveWorld *world);
/* For a world that lacked the memory to load: loads it once some is free, or leaves it to another replica. */
void look_for_memory(LiveWorld *world);
void mark_broken(LiveWorld *world, const char *reason);
