/* Worlds is the registry of all the worlds on a server, by id, together with the threads, store and limits that they
 * share. */
#pragma once

#include "muster/world.h"
#include "service/platform/memory_budget.h"
#include "service/runner/job.h"
#include "service/runner/load_queue.h"

#include <pthread.h>

/* The server's limits on its worlds. Each comes from the flag of the same name. */
typedef struct {
    int32_t max_worlds, max_agents, max_fx_hosts, max_projectiles;
    int32_t checkpoint_ticks;
    int32_t retain_mib, retain_memory_mib, retain_epochs;
    int32_t event_buffer_mib;
} WorldLimits;

typedef ARRAY(LiveWorld *) LiveWorlds;

/* The interface through which the runner asks the cluster about leases, so that it need not depend on cluster/. */
typedef struct LeaseProvider LeaseProvider;

struct LeaseProvider {
    /* Gives a new world a lease and its fencing number, and may block. Returns false with the reason in `reply`. */
    bool (*claim)(LeaseProvider *lease_provider, LiveWorld *world, Reply *reply);
    /* Reports that a world has left the registry, so its lease may be left over. */
    void (*on_world_removed)(LeaseProvider *lease_provider);
    /* Tells whether a replica with less load exists. If so, this replica leaves free leases to the others for a while.
     * It may block. */
    bool (*yield_leases)(LeaseProvider *lease_provider);
};

typedef struct Worlds Worlds;

/* Fill in the members of the first group, and call worlds_open. */
struct Worlds {
    Scheduler *scheduler;         /* Runs the worlds' turns, and other short tasks. */
    Scheduler *history_scheduler; /* Simulates history again, which may take seconds and must hold up no world. */
    MusterRuntime runtime;        /* It must have a time limit, and the allocator of `budget`. */
    MemoryBudget *budget;
    Store *store; /* The store of durable worlds, or NULL when the server has none. */
    WorldLimits limits;
    LeaseProvider *lease_provider; /* The cluster, or NULL outside one. */
    int32_t load_count;            /* How many stored worlds load side by side. */
    /* Called once on the turn of each stored world, when it has first been loaded or found to be broken. */
    void (*on_loaded)(Worlds *worlds, LiveWorld *world);

    LoadQueue load_queue;
    _Atomic(LiveWorld *) making_room; /* The world for which others are being unloaded, or NULL. */
    atomic_bool is_stopping;
    /* The sum of one for each world, one for each 1,000 agents, and one for each thousandth of a core that ticks
     * take. */
    atomic_int_least64_t load;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    LiveWorlds by_id;
    int32_t unfreed_count; /* The worlds in memory, including deleted ones that someone still holds. */
};

/* Registers the stored worlds with their records and metadata, and loads none of their states. In a cluster it
 * registers none. */
bool worlds_open(Worlds *worlds, MusterError *error);
/* Begins to load the worlds that worlds_open registered, running ones first. Returns false when memory runs out. */
bool worlds_start_loading(Worlds *worlds);
/* Tells whether worlds began to load a moment ago. A list that waits for them then shows all but the slow ones whole.
 */
bool worlds_are_settling(Worlds *worlds);
/* Stops all worlds and checkpoints them. From then on their jobs fail. */
void worlds_stop(Worlds *worlds);
/* Drops the registry's references, and waits until every world has been freed. */
void worlds_close(Worlds *worlds);

/* Returns a reference to the world, which the caller releases, or NULL when there is none. */
LiveWorld *worlds_find(Worlds *worlds, const char *id);
/* Appends up to `limit` worlds whose ids come after `after_id`. Release them with live_worlds_release. */
bool worlds_list(Worlds *worlds, const char *after_id, int32_t limit, LiveWorlds *found);
/* Appends all worlds, including those that are still being created or loaded. */
bool worlds_list_all(Worlds *worlds, LiveWorlds *found);
void live_worlds_release(LiveWorlds *list);
/* Returns the key of the world that has this id or is about to, or 0 when there is none. */
int64_t worlds_key_of(Worlds *worlds, const char *id);
/* Returns how many more worlds the server may have. */
int32_t worlds_room(Worlds *worlds);

/* Registers a stored world under a lease, and queues it to be loaded. worlds_find finds it once its loading has begun.
 * Returns false when the id is in use or memory runs out. */
bool worlds_adopt(Worlds *worlds, const WorldRecord *record, int64_t fence);
/* Hurries the adopted worlds that worlds_find cannot find yet, and tells whether there are any. */
bool worlds_open_adopted(Worlds *worlds);

/* Registers an empty world for `job`, of kind JOB_CREATES, to fill. If the id is taken the job fails, unless it is a
 * retry of the request that took it. */
void worlds_create(Worlds *worlds, const char *id, bool durable, Job *job);

/* Fills in the limits that a scenario leaves open, and refuses those above the server's. */
bool world_limits_apply(const WorldLimits *limits, MusterScenario *scenario, MusterError *error);

/* Loads a state from a snapshot whose limits are within the server's. Returns NULL on failure. */
MusterWorld *worlds_load_snapshot(const Worlds *worlds, const void *bytes, size_t size, MusterError *error);

/* Removes a world from the registry. The world calls this itself when it is deleted or evicted, or when its creation
 * fails. */
void worlds_forget(Worlds *worlds, LiveWorld *world);
