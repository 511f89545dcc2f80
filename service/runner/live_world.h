/* A world that is being served: its state, its place in the store, and the jobs that wait for it.
 *
 * It has no thread. It takes turns on the scheduler, one at a time, and only a job that is running may touch its state.
 * Nothing that a client sees is ahead of the store: replies, events and the World itself wait for their commit. */
#pragma once

#include "api/events/receiver.h"
#include "muster/lockstep.h"
#include "service/event_buffer/feed.h"
#include "service/runner/roster.h"
#include "service/runner/worlds.h"

typedef enum {
    WORLD_FOUNDING,
    WORLD_UNLOADED, /* Its state is to be made from the store. */
    WORLD_READY,
    WORLD_BROKEN, /* Loading failed. A later job has it tried again, and so does memory that it lacked. */
    WORLD_DELETED,
    WORLD_STOPPED, /* With the server, or because it was evicted. */
} WorldLife;

typedef enum { TURN_IDLE, TURN_SCHEDULED, TURN_RUNNING } TurnState;

/* What any thread may know of a world without waiting for its turn. */
typedef struct {
    WorldRecord record;
    MusterScenario scenario; /* Its plain numbers alone. */
    MusterSummary summary;
    json_t *follow;
    double actual_speed;                             /* 0 when it keeps up with its clock. */
    char trouble[sizeof((MusterError *)0)->message]; /* Why it is broken; empty when it is not. */
} WorldView;

/* A world has one write under way at most, and gathers the next meanwhile. */
typedef struct {
    StoreWrite gathering, writing;
    JobList gathered_jobs, writing_jobs;
    bool is_dirty; /* The state is ahead of the store, by what is gathering. */
    bool is_writing;
    bool is_binding;     /* The state is ahead of the store by what is being written, not just reserving ticks. */
    int32_t stored_tick; /* The high-water mark. */
    int32_t writing_tick;
    bool is_failing;           /* The last write failed. */
    int64_t began_nanoseconds; /* Of the write under way. */
} Commits;

/* What recovery would have to do again. */
typedef struct {
    Moment checkpoint_at;
    int64_t work_nanoseconds, journal_bytes;
    int64_t save_nanoseconds; /* What the last checkpoint cost the turn. */
    int64_t unpruned_bytes;   /* Stored since retention was last applied. */
} Backlog;

/* How a running world has kept up with its clock, about a second at a time. */
typedef struct {
    int64_t start_nanoseconds;
    int32_t ticks;
    bool has_lost_time;
    double actual_speed;             /* Of the last whole span; 0 when it kept up. */
    int64_t quiet_until_nanoseconds; /* The log has said that it is slow. */
} Stride;

/* Of a world that is broken for lack of memory. */
typedef struct {
    int64_t look_nanoseconds; /* When it next looks for some; 0 when it has another trouble. */
    size_t used_bytes;        /* Of the budget, when it last tried. */
} Shortage;

typedef struct Attendant Attendant;

/* Someone who must be sent away when the world is evicted. */
struct Attendant {
    void (*dismiss)(Attendant *attendant); /* Called with the world's lock, so it must be quick. */
    Ring link;
};

/* Where a fork leaves its parent. */
typedef struct {
    Moment at;
    int32_t first_tick;
    bool has_late_commands;
    Backlog backlog; /* It inherits its parent's checkpoints, and so what was done since the last of them. */
} ForkPoint;

struct LiveWorld {
    /* These never change. */
    Worlds *worlds;
    Store *store;
    Feed *feed;
    int64_t key;
    char id[WORLD_ID_SIZE];
    bool is_durable;

    Roster roster;
    atomic_int holders;
    atomic_int_least64_t fence; /* Of its lease. 0 outside a cluster, and until it has one. */
    atomic_bool is_listed, is_evicted;
    atomic_bool is_deleting; /* The write under way deletes it. */
    atomic_bool has_write_returned;
    atomic_bool is_checkpointing;
    size_t charged_bytes; /* Of history in memory. Belongs to whoever is checkpointing. */

    pthread_mutex_t lock; /* Of this group. */
    JobList mailbox;
    TurnState turn_state;
    bool is_woken, takes_guests;
    WorldView view;
    Ring attendants;
    Task task;

    /* The rest belongs to the turn. */
    WorldLife life;
    MusterWorld *state;
    WorldRecord record; /* But for its tick, which each commit sets. */
    Moment now;
    bool has_late_commands; /* Commands have been applied since the last tick. */
    bool has_entries;       /* The roster has all that the store has. */
    bool is_stopping;
    JobList waiting;
    Job *advancing;
    Commits commits;
    Backlog backlog;
    Stride stride;
    Shortage shortage;
    int64_t load; /* Its part of the server's. */
    int64_t slice_end_nanoseconds, next_tick_nanoseconds, retry_nanoseconds;
    int64_t tick_cost_nanoseconds;
};

/* From any thread. */

LiveWorld *live_world_hold(LiveWorld *world);
void live_world_release(LiveWorld *world);
/* The job may have finished by the time that this returns. */
void live_world_post(LiveWorld *world, Job *job);
/* The World as last committed. A broken one is its id and an `error`. NULL without memory. */
json_t *live_world_view(LiveWorld *world);
/* False, with a 503 in `reply`, for a broken world. */
bool live_world_check_health(LiveWorld *world, Reply *reply);
/* Takes over `follow`, which every view then shows. */
void live_world_show_follow(LiveWorld *world, json_t *follow);

/* Has this replica forget the world, which stays in the store for whoever takes its lease next. Its jobs fail from then
 * on. */
void live_world_evict(LiveWorld *world, const char *reason);
/* False, and nothing is done, when the world has been evicted. */
bool live_world_attend(LiveWorld *world, Attendant *attendant);
void live_world_stop_attending(LiveWorld *world, Attendant *attendant);
void live_world_dismiss_attendants(LiveWorld *world);
/* The 503 for a world that is between two replicas. Returns false. */
bool reply_in_transit(Reply *reply, const char *id);

/* From a job that is running. These are the only ways in which a world changes. */

/* The World as it will be once committed. */
json_t *live_world_describe(LiveWorld *world);
/* Applies and journals a command. On success it takes the command over, and leaves an empty one. */
bool live_world_apply(LiveWorld *world, MusterCommand *command, MusterResults *results, MusterError *error);
/* Runs a tick. NULL on failure. */
const MusterEvents *live_world_tick(LiveWorld *world, MusterError *error);
/* The state hash, which costs nothing if it was just recorded. */
uint64_t live_world_hash(const LiveWorld *world);
/* Up to `limit` recorded hashes of `from.epoch`, from `from.tick` on, whether or not they are stored yet. */
bool live_world_read_hashes(const LiveWorld *world, Moment from, int32_t limit, HashRecords *hashes,
                            MusterError *error);
/* Whether a job that advances should return JOB_AGAIN. */
bool live_world_should_yield(const LiveWorld *world);

/* Each begins an epoch, or fails and changes nothing. Those that are given a `state` take it over either way. */
bool live_world_begin(LiveWorld *world, const MusterScenario *scenario, MusterError *error);
bool live_world_begin_from(LiveWorld *world, MusterWorld *state, MusterError *error);
void live_world_begin_as_fork(LiveWorld *world, MusterWorld *state, const LiveWorld *parent, const ForkPoint *point);
/* For a state from elsewhere: it also has the FX hosts announced again. */
bool live_world_restore(LiveWorld *world, MusterWorld *state, MusterError *error);

/* Begins a new world's first epoch, with all the settings and receivers of its scenario. */
bool live_world_found(LiveWorld *world, const ApiScenario *scenario, MusterError *error);
/* Gives a new world the description and speed that its scenario names. False without memory. */
bool live_world_take_settings(LiveWorld *world);
void live_world_set_running(LiveWorld *world, bool running);
void live_world_set_speed(LiveWorld *world, double speed);
/* Each leaves the old text, to be freed, in place of the new. */
void live_world_swap_description(LiveWorld *world, char **description);
void live_world_swap_leader(LiveWorld *world, char **leader);
void live_world_delete(LiveWorld *world);

/* An entry as it will be once committed, or NULL. It lasts until the job returns. */
const Blob *live_world_entry(LiveWorld *world, EntryKind kind, const char *name);
/* No less than there will be once committed, and it rises with each that is put. */
int32_t live_world_entry_count(LiveWorld *world, EntryKind kind);
/* NULL `bytes` stand for a lack of memory. */
void live_world_put_entry(LiveWorld *world, EntryKind kind, const char *name, const void *bytes, size_t size);
void live_world_delete_entry(LiveWorld *world, EntryKind kind, const char *name);

/* For when memory runs out after the state has changed: the next commit fails, which undoes the change. */
void live_world_abort(LiveWorld *world);
/* Keeps the job from finishing until the store has every hash that was recorded. */
void live_world_flush(LiveWorld *world);
/* Stores `progress` with this slice, for a retry of a request that is cut short. Takes it over. */
void live_world_note_progress(LiveWorld *world, const Job *job, json_t *progress);
