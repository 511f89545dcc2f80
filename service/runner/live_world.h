/* A LiveWorld is a world that is being served: its state, its place in the store, and the jobs that wait for it.
 *
 * A world has no thread of its own. Other threads post jobs to its mailbox, and it takes turns on the scheduler, one
 * turn at a time. Only a job that is running may touch its state. Nothing that a client sees is ahead of the store:
 * replies, events and the world's view all wait for their commit.
 *
 * The type is opaque outside this folder. internal.h says who owns each part of it, and in which order locks are taken.
 */
#pragma once

#include "api/events/receiver.h"
#include "api/viewpoint/viewpoint.h"
#include "muster/lockstep.h"
#include "service/event_buffer/event_buffer.h"
#include "service/runner/metadata.h"
#include "service/runner/worlds.h"

/* How much recovery would have to redo after a crash. It decides when the next checkpoint is due. */
typedef struct {
    Moment checkpoint_at;                    /* The moment of the last checkpoint. */
    int64_t work_nanoseconds, journal_bytes; /* The time simulated and the bytes journalled since then. */
    int64_t save_nanoseconds;                /* How long the turn took to copy the state for the last checkpoint. */
    int64_t unpruned_bytes;                  /* The bytes stored since retention was last applied. */
} RecoveryCost;

typedef struct EvictionListener EvictionListener;

/* A callback that closes a stream when its world is evicted, or may be running on another replica. */
struct EvictionListener {
    void (*on_eviction)(EvictionListener *listener); /* Called with the world's lock held, so it must be quick. */
    Ring link;
};

/* The point in a parent's history at which a fork begins. */
typedef struct {
    Moment at;
    int32_t first_tick;
    bool has_late_commands;
    RecoveryCost
        recovery_cost; /* The fork inherits its parent's checkpoints, and so also the work since the last one. */
} ForkPoint;

/* What a world adds to the server's totals, as of its last commit. A world without a state counts nothing. */
typedef struct {
    bool is_broken, is_running;
    int32_t agents, projectiles, fx_hosts;
    size_t memory_bytes;
    double due_ticks_per_second; /* The pace that a running world asks for. */
} WorldCensus;

/* A world's side of its lease in a cluster. */
typedef struct {
    int64_t fence;    /* The fencing number that each write checks. It is 0 until the world has a lease. */
    bool is_deleting; /* The write under way deletes the world, and its lease with it. */
    bool is_evicted;  /* This replica has given the world up. */
} WorldLease;

/* What a world asks of the replica that has it. A world without a state has no load. */
typedef struct {
    int64_t load;
    size_t memory_bytes;
} WorldWeight;

/* Any thread may call the functions from here to reply_in_transit. */

/* These add and drop a reference. The last release frees the world, and releasing NULL does nothing. */
LiveWorld *live_world_hold(LiveWorld *world);
void live_world_release(LiveWorld *world);

/* What these return stays the same, and valid, for as long as the world is held. */
const char *live_world_id(const LiveWorld *world);
int64_t live_world_key(const LiveWorld *world);
bool live_world_is_durable(const LiveWorld *world);
EventBuffer *live_world_event_buffer(const LiveWorld *world);
WorldMetadata *live_world_committed_metadata(LiveWorld *world);

/* Tells whether the world's metadata has been read from the store. Until then it looks empty. */
bool live_world_has_metadata(const LiveWorld *world);
/* Gives the world a job. The job may have finished by the time that this returns. */
void live_world_post(LiveWorld *world, Job *job);
/* Returns the API's World as last committed, or NULL when memory runs out. A world that is broken or has yet to be
 * loaded shows only its id and an `error`. */
json_t *live_world_view(LiveWorld *world);
/* That view lacks the teams' counters and powers, and the match. This tells whether the world has none. */
bool live_world_view_is_whole(LiveWorld *world);
/* Tells whether the world's view and event buffer are empty or out of date. They are not once a job has run. */
bool live_world_is_loading(LiveWorld *world);
WorldCensus live_world_census(LiveWorld *world);
/* Returns false, with a 503 in `reply`, when the world is broken. */
bool live_world_check_health(LiveWorld *world, Reply *reply);
/* Sets the `follow` member of the world's JSON, and takes over the reference. */
void live_world_show_follow(LiveWorld *world, json_t *follow);

WorldLease live_world_lease(const LiveWorld *world);
WorldWeight live_world_weight(LiveWorld *world);
void live_world_set_fence(LiveWorld *world, int64_t fence);
/* Makes this replica give up the world, which stays in the store for whoever takes its lease next. The world's jobs
 * fail from then on. */
void live_world_evict(LiveWorld *world, const char *reason);
/* Evicts a world that live_world_stop_if_idle has stopped. Unlike other evictions, that is no fault. */
void live_world_hand_over(LiveWorld *world);
/* Adds a listener. Returns false, and adds nothing, when the world has been evicted already. */
bool live_world_add_eviction_listener(LiveWorld *world, EvictionListener *listener);
void live_world_remove_eviction_listener(LiveWorld *world, EvictionListener *listener);
void live_world_notify_eviction_listeners(LiveWorld *world);
/* Replies with the 503 for a world that is moving between replicas, and returns false. */
bool reply_in_transit(Reply *reply, const char *id);

/* Only a running job may call the remaining functions. They show the world as it will be once committed, and they are
 * the only ways in which it changes. */

/* Returns the state. It is NULL only for a job that creates the world, or that needs no state. */
const MusterWorld *live_world_state(const LiveWorld *world);
const MusterScenario *live_world_scenario(const LiveWorld *world);
/* Returns the world's settings. The record's `tick` is not the state's: live_world_now has that. */
const WorldRecord *live_world_record(const LiveWorld *world);
Moment live_world_now(const LiveWorld *world);
/* Tells whether commands have been applied since the last tick. */
bool live_world_has_late_commands(const LiveWorld *world);
/* Tells whether a job of the kind JOB_ADVANCES is under way. */
bool live_world_is_advancing(const LiveWorld *world);
/* Returns a copy of the state for live_world_begin_as_fork, or NULL on failure. */
MusterWorld *live_world_clone(const LiveWorld *world, ForkPoint *point, MusterError *error);

/* Returns the API's World as it will be once committed. */
json_t *live_world_describe(LiveWorld *world);
/* Applies a command and adds it to the journal. On success it takes the command over, and leaves an empty one in its
 * place. */
bool live_world_apply(LiveWorld *world, MusterCommand *command, MusterResults *results, MusterError *error);
/* Applies orders that api_seat_may_order has allowed, as the seat gives them. `seat` is NULL or empty for a caller who
 * sees everything. The results last as long as `screening`, which the caller frees. */
bool live_world_give_orders(LiveWorld *world, const char *seat, MusterCommand *orders, ApiScreening *screening,
                            MusterResults *results, MusterError *error);
/* Runs a tick and returns its events, or NULL on failure. */
const MusterEvents *live_world_tick(LiveWorld *world, MusterError *error);
/* Returns the state's hash, which costs nothing if the last tick recorded it. */
uint64_t live_world_hash(const LiveWorld *world);
/* Reads up to `limit` recorded hashes of `from.epoch`, from `from.tick` on, whether or not they are stored yet. */
bool live_world_read_hashes(const LiveWorld *world, Moment from, int32_t limit, HashRecords *hashes,
                            MusterError *error);
/* Tells whether an advancing job has used up its slice, and should return JOB_AGAIN. */
bool live_world_should_yield(const LiveWorld *world);

/* Each of these begins an epoch, or fails and changes nothing. Those that are given a `state` take it over either
 * way. */
bool live_world_begin(LiveWorld *world, const MusterScenario *scenario, MusterError *error);
bool live_world_begin_from(LiveWorld *world, MusterWorld *state, MusterError *error);
void live_world_begin_as_fork(LiveWorld *world, MusterWorld *state, const LiveWorld *parent, const ForkPoint *point);
/* Works like live_world_begin, in a job that replaces the state. If there is no room for the new state beside the old,
 * the old one goes first. A failure after that has it loaded from the store again. */
bool live_world_reset(LiveWorld *world, const MusterScenario *scenario, MusterError *error);
/* Begins an epoch with a state from elsewhere, and has its FX hosts announced again. */
bool live_world_restore(LiveWorld *world, MusterWorld *state, MusterError *error);

/* Begins a new world's first epoch, with all the settings and receivers of its scenario. */
bool live_world_begin_new(LiveWorld *world, const ApiScenario *scenario, MusterError *error);
/* Gives a new world the description and speed that its scenario names. Returns false when memory runs out. */
bool live_world_take_settings(LiveWorld *world);
void live_world_set_running(LiveWorld *world, bool running);
void live_world_set_speed(LiveWorld *world, double speed);
/* Each exchanges the world's text with the caller's, and the caller frees the old one. */
void live_world_swap_description(LiveWorld *world, char **description);
void live_world_swap_leader(LiveWorld *world, char **leader);
/* Checkpoints the world and stops it with the next commit, unless a job is advancing it or waiting for it to move on.
 * Returns whether it did. The job must be of the kind JOB_REPLACES. */
bool live_world_stop_if_idle(LiveWorld *world);
/* Deletes the world and its history with the next commit. */
void live_world_delete(LiveWorld *world);

/* Returns a metadata value as it will be once committed, or NULL. The value lasts until the job returns. */
const Blob *live_world_metadata(LiveWorld *world, MetadataKind kind, const char *name);
/* Returns an upper bound on how many entries of this kind there will be once committed. It rises with each one that is
 * put. */
int32_t live_world_metadata_count(LiveWorld *world, MetadataKind kind);
/* Adds or replaces a metadata entry. NULL `bytes` mean that memory ran out, and abort the commit. */
void live_world_put_metadata(LiveWorld *world, MetadataKind kind, const char *name, const void *bytes, size_t size);
void live_world_delete_metadata(LiveWorld *world, MetadataKind kind, const char *name);

/* Makes the next commit fail, which undoes the uncommitted changes. Call it when memory runs out after the state has
 * changed. */
void live_world_abort(LiveWorld *world);
/* Keeps the job from finishing until the store has every hash that was recorded. */
void live_world_flush(LiveWorld *world);
/* Stores `progress` with this slice's commit, so that a retry can go on if the request is cut short. It takes over the
 * reference. */
void live_world_save_progress(LiveWorld *world, const Job *job, json_t *progress);
