/* Defines what a LiveWorld holds, and who may touch each part. Only the files of this folder include it.
 *
 * Each member has one of four owners, and the struct is grouped by them: nobody, once the world is created; any thread,
 * through atomics or the member's own lock; the holder of the world's lock; and the world's turn.
 *
 * A thread that holds a lock may take only those further down this list:
 *   1. Webhooks.lock, Followers.lock, Subscriber.lock and History.lock, which belong to the runner's callers
 *   2. Worlds.lock and LoadQueue.lock
 *   3. LiveWorld.lock
 *   4. The event buffer's lock, and the lock of the world's metadata
 *   5. What the callbacks of eviction listeners and event readers take: a connection's or a delivery's lock
 *   6. A scheduler's lock, a memory account's, and the store's
 * A turn holds no lock while it runs a job, finishes one, or calls the store. */
#pragma once

#include "service/platform/memory_account.h"
#include "service/runner/live_world.h"

typedef enum {
    WORLD_CREATING, /* The job that creates the world has not been committed yet. */
    WORLD_UNLOADED, /* The state is in the store, and jobs that need it wait until it is loaded. */
    WORLD_READY,
    WORLD_BROKEN, /* Loading failed, so jobs that need the state fail. It is tried again from time to time. */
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
    bool is_loading;     /* The view is empty or out of date until the world has been loaded. */
    char load_error[sizeof((MusterError *)0)->message]; /* Why the world is broken, or empty when it is not. */
} WorldView;

/* A world has at most one write under way. While that write only reserves ticks, the world goes on and gathers the
 * next. While it holds changes, the world stands still. */
typedef enum {
    COMMIT_CLEAN,           /* The store has every change, and no write is under way. */
    COMMIT_DIRTY,           /* The state has changes that are only in `gathering`. */
    COMMIT_RESERVING,       /* The store has every change, and the write under way reserves ticks. */
    COMMIT_RESERVING_DIRTY, /* Such a write is under way, and `gathering` has changes. */
    COMMIT_WRITING,         /* The write under way holds changes. */
} CommitState;

typedef struct {
    CommitState state;
    StoreWrite gathering, writing;
    JobList gathered_jobs, writing_jobs; /* The jobs that finish when each of those writes is committed. */
    int32_t stored_tick;       /* The stored high-water mark, up to which a running world may tick without a commit. */
    int32_t writing_tick;      /* The high-water mark in the write under way. */
    uint32_t change_count;     /* Rises with each change, to tell whether a job has made one. */
    bool is_failing;           /* The last write failed. */
    int64_t began_nanoseconds; /* When the write under way began. */
    int64_t retry_nanoseconds; /* A reservation that failed is not tried again before this time. */
} Commits;

/* Measures how well a running world keeps up with its clock, over spans of about a second. */
typedef struct {
    int64_t start_nanoseconds;
    int32_t ticks;
    bool has_lost_time;              /* The world fell so far behind in this span that it slowed down. */
    double actual_speed;             /* The speed over the last whole span, or 0 when the world kept up. */
    int64_t quiet_until_nanoseconds; /* The log does not say again that the world is slow before this time. */
} PaceMeter;

/* What the store knows of the ticks that have run in this epoch. proof.c explains it. */
typedef struct {
    bool is_stored;       /* The epoch has a proof. An older release stored none. */
    bool is_owed;         /* The next commit must store a new one. */
    int32_t tick;         /* The ticks up to this one have run. */
    size_t memory_bytes;  /* They needed about this much memory. */
    size_t ceiling_bytes; /* A later tick that needs more than this is not shown without a new proof. */
} Proof;

/* A reserved tick that recovery could not run. */
typedef struct {
    Blob *reason; /* Why not, as text, or NULL when there is no such tick. */
    int32_t last_good_tick;
    bool is_decided; /* The world is to be paused before that tick. Until then, more memory may yet be found for it. */
} Halt;

/* The progress of a world that has no state towards having one. */
typedef struct {
    int64_t due_nanoseconds;   /* When the world is loaded even if no job needs it, or NEVER. */
    int64_t retry_nanoseconds; /* Nothing is tried before this time. */
    /* After a lack of memory, the least that another attempt needs, and what it had better have. Both are 0 otherwise.
     */
    size_t needed_bytes, wanted_bytes;
    int64_t give_up_nanoseconds; /* When the present wait for that memory ends, or 0. */
    Halt halt;
} Loading;

struct LiveWorld {
    /* The members of this first group never change. */
    Worlds *worlds;
    Store *store;
    EventBuffer *event_buffer;
    int64_t key;
    char id[WORLD_ID_SIZE];
    bool is_durable;

    /* Any thread may touch the members of this group. */
    WorldMetadata metadata;
    MemoryAccount memory; /* Holds the memory of `state`. */
    atomic_int ref_count;
    /* The fencing number of this world's lease, which each write checks. It is 0 outside a cluster, and until the world
     * has a lease. */
    atomic_int_least64_t fence;
    atomic_bool is_listed, is_evicted; /* Requests can find the world; this replica has given it up. */
    atomic_bool is_deleting;           /* The write under way deletes the world. */
    atomic_bool has_write_returned;    /* The store has finished a write, and no turn has acted on that yet. */
    atomic_bool is_open;               /* The record and the metadata have been read from the store. */
    atomic_bool is_checkpointing;
    atomic_bool is_load_cancelled;  /* The mailbox has a job that ends the world, so there is no use in loading it. */
    atomic_bool is_asked_to_unload; /* Another world needs this one's memory. */
    atomic_bool may_free_memory;    /* The world is loading, so it may soon free memory or have some to spare. */
    atomic_size_t spare_bytes;      /* The memory that the world would give up if it were asked to. */
    atomic_int_least64_t load;      /* This world's share of `worlds->load`. Only its turn changes it. */
    /* The history in memory that is charged to the budget. Only the checkpoint task changes it. */
    size_t charged_bytes;
    bool has_missed_checkpoint; /* The last checkpoint failed. This too belongs to the checkpoint task. */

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
    Moment shown;           /* The latest moment that is stored and that a client may know of, or zero before a load. */
    bool has_late_commands; /* Commands have been applied since the last tick. */
    bool is_announced;      /* The world needs no call of `worlds->on_loaded`, or has had it. */
    bool is_stopping;
    JobList waiting; /* Jobs that have left the mailbox, and have yet to run. */
    Job *advancing;  /* The job that is running ticks or creating the world, or NULL. */
    Commits commits;
    RecoveryCost recovery_cost;
    PaceMeter pace;
    Proof proof;
    Loading loading;
    size_t peak_bytes; /* The most memory that the state held during its last change that succeeded. */
    int64_t slice_end_nanoseconds, next_tick_nanoseconds;
    int64_t tick_cost_nanoseconds; /* A moving average of how long a tick takes. */
};
