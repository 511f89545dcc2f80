/* Defines what a LiveWorld holds, and who may touch each part. Only the files of this folder include it. */
#pragma once

#include "service/runner/live_world.h"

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
