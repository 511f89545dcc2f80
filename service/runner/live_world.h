/* A LiveWorld is a world that is being served: its state, its place in the store, and the jobs that wait for it.
 *
 * A world has no thread of its own. Other threads post jobs to its mailbox, and it takes turns on the scheduler, one
 * turn at a time. Only a job that is running may touch its state. Nothing that a client sees is ahead of the store:
 * replies, events and the world's view all wait for their commit. */
#pragma once

#include "api/events/receiver.h"
#include "muster/lockstep.h"
#include "service/event_buffer/event_buffer.h"
#include "service/runner/metadata.h"
#include "service/runner/worlds.h"

typedef enum {
    WORLD_CREATING, /* The job that creates the world has not been committed yet. */
    WORLD_UNLOADED, /* The state has yet to be loaded from the store. */
    WORLD_READY,
    WORLD_BROKEN, /* Loading failed. It is tried again for a later job, or when memory that it lacked is free. */
    WORLD_DELETED,
    WORLD_STOPPED, /* The server is stopping, or the world was evicted. */
} WorldLifecycle;

typedef enum { TURN_IDLE, TURN_SCHEDULED, TURN_RUNNING } TurnState;

/* A copy of the world's last committed status, which any thread may read without waiting for a turn. */
typedef struct {
    WorldRecord record;
    MusterScenario scenario; /* Only the rules, the tick rate, the seed and the size are set. */
    MusterSummary summary;
    json_t *follow;      /* A follower's status, or NULL. */
    double actual_speed; /* The speed that a slow world reaches, or 0 when it keeps up. */
    char load_error[sizeof((MusterError *)0)->message]; /* Why the world is broken, or empty when it is not. */
} WorldView;

/* The state of a world's commits. A world has at most one write under way, and gathers the next meanwhile. */
typedef struct {
    StoreWrite gathering, writing;
    JobList gathered_jobs, writing_jobs; /* The jobs that finish when each of those writes is committed. */
    bool is_dirty;                       /* The state has changes that are only in `gathering`. */
    bool is_writing;
    bool is_writing_changes;   /* The write under way holds changes to the state, and does not just reserve ticks. */
    int32_t stored_tick;       /* The stored high-water mark, up to which a running world may tick without a commit. */
    int32_t writing_tick;      /* The high-water mark in the write under way. */
    bool is_failing;           /* The last write failed. */
    int64_t began_nanoseconds; /* When the write under way began. */
} Commits;

/* How much recovery would have to redo after a crash. It decides when the next checkpoint is due. */
typedef struct {
    Moment checkpoint_at;                    /* The moment of the last checkpoint. */
    int64_t work_nanoseconds, journal_bytes; /* The time simulated and the bytes journalled since then. */
    int64_t save_nanoseconds;                /* How long the turn took to copy the state for the last checkpoint. */
    int64_t unpruned_bytes;                  /* The bytes stored since retention was last applied. */
} RecoveryCost;

/* Measures how well a running world keeps up with its clock, over spans of about a second. */
typedef struct {
    int64_t start_nanoseconds;
    int32_t ticks;
    bool has_lost_time;              /* The world fell so far behind in this span that it slowed down. */
    double actual_speed;             /* The speed over the last whole span, or 0 when the world kept up. */
    int64_t quiet_until_nanoseconds; /* The log does not say again that the world is slow before this time. */
} PaceMeter;

/* The retry state of a world that failed to load for lack of memory. */
typedef struct {
    int64_t next_check_nanoseconds; /* When the world next checks for free memory, or 0 when it failed for another
                                       reason. */
    size_t used_bytes;              /* How much of the memory budget was in use at the last attempt. */
} MemoryWait;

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

struct LiveWorld {
    /* The members of this first group are set when the world is created. `metadata` has a lock of its own. */
    Worlds *worlds;
    Store *store;
    EventBuffer *event_buffer;
    int64_t key;
    char id[WORLD_ID_SIZE];
    bool is_durable;

    WorldMetadata metadata;
    atomic_int ref_count;
    /* The fencing number of this world's lease, which each write checks. It is 0 outside a cluster, and until the world
     * has a lease. */
    atomic_int_least64_t fence;
    atomic_bool is_listed, is_evicted; /* Requests can find the world; this replica has given it up. */
    atomic_bool is_deleting;           /* The write under way deletes the world. */
    atomic_bool has_write_returned;    /* The store has finished a write, and no turn has acted on that yet. */
    atomic_bool is_checkpointing;
    /* The history in memory that is charged to the budget. Only the checkpoint task changes it. */
    size_t charged_bytes;

    pthread_mutex_t lock; /* Guards the members from here to `eviction_listeners`. */
    JobList mailbox;      /* Jobs that were posted since the last turn began. */
    TurnState turn_state;
    bool is_woken,
        allows_inline_jobs; /* Another turn is wanted; the world is small and idle enough for an inline job. */
    WorldView view;
    Ring eviction_listeners;
    Task task; /* Runs the world's turns on the scheduler. */

    /* Only the world's turn may touch the remaining members. */
    WorldLifecycle lifecycle;
    MusterWorld *state;
    WorldRecord record;     /* The record as it will be committed, except for its tick, which each commit sets. */
    Moment now;             /* The moment that `state` is at. */
    bool has_late_commands; /* Commands have been applied since the last tick. */
    bool has_metadata;      /* `metadata` has been loaded from the store. */
    bool is_stopping;
    JobList waiting; /* Jobs that have left the mailbox, and have yet to run. */
    Job *advancing;  /* The job that is running ticks or creating the world, or NULL. */
    Commits commits;
    RecoveryCost recovery_cost;
    PaceMeter pace;
    MemoryWait memory_wait;
    int64_t load; /* This world's share of `worlds->load`. */
    /* When the slice ends, the next tick is due, and a failed load or reservation is tried again. */
    int64_t slice_end_nanoseconds, next_tick_nanoseconds, retry_nanoseconds;
    int64_t tick_cost_nanoseconds; /* A moving average of how long a tick takes. */
};

/* Any thread may call the functions from here to reply_in_transit. */

/* These add and drop a reference. The last release frees the world, and releasing NULL does nothing. */
LiveWorld *live_world_hold(LiveWorld *world);
void live_world_release(LiveWorld *world);
/* Gives the world a job. The job may have finished by the time that this returns. */
void live_world_post(LiveWorld *world, Job *job);
/* Returns the API's World as last committed, or NULL when memory runs out. A broken world shows only its id and an
 * `error`. */
json_t *live_world_view(LiveWorld *world);
/* Returns false, with a 503 in `reply`, when the world is broken. */
bool live_world_check_health(LiveWorld *world, Reply *reply);
/* Sets the `follow` member of the world's JSON, and takes over the reference. */
void live_world_show_follow(LiveWorld *world, json_t *follow);

/* Makes this replica give up the world, which stays in the store for whoever takes its lease next. The world's jobs
 * fail from then on. */
void live_world_evict(LiveWorld *world, const char *reason);
/* Adds a listener. Returns false, and adds nothing, when the world has been evicted already. */
bool live_world_add_eviction_listener(LiveWorld *world, EvictionListener *listener);
void live_world_remove_eviction_listener(LiveWorld *world, EvictionListener *listener);
void live_world_notify_eviction_listeners(LiveWorld *world);
/* Replies with the 503 for a world that is moving between replicas, and returns false. */
bool reply_in_transit(Reply *reply, const char *id);

/* Only a running job may call the remaining functions. They are the only ways in which a world changes. */

/* Returns the API's World as it will be once committed. */
json_t *live_world_describe(LiveWorld *world);
/* Applies a command and adds it to the journal. On success it takes the command over, and leaves an empty one in its
 * place. */
bool live_world_apply(LiveWorld *world, MusterCommand *command, MusterResults *results, MusterError *error);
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
