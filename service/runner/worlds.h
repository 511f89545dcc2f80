/* All the worlds of a server, by id, and what they share. */
#pragma once

#include "muster/world.h"
#include "service/platform/memory_budget.h"
#include "service/runner/job.h"
#include "service/runner/scheduler.h"

#include <pthread.h>

typedef struct {
    int32_t max_worlds, max_agents, max_fx_hosts, max_projectiles;
    int32_t checkpoint_ticks;
    int32_t retain_mib, retain_memory_mib, retain_epochs;
    int32_t event_buffer_mib;
} WorldLimits;

typedef ARRAY(LiveWorld *) LiveWorlds;

/* In a cluster, whoever keeps the worlds' leases. */
typedef struct Landlord Landlord;

struct Landlord {
    /* Gives a new world its fence, and may block. False with the reason in `reply`. */
    bool (*claim)(Landlord *landlord, LiveWorld *world, Reply *reply);
    /* A world is gone, and its lease may be left over. */
    void (*note_vacancy)(Landlord *landlord);
    /* Whether a replica with less load is there, to which this one then leaves the next free leases. It may block. */
    bool (*give_way)(Landlord *landlord);
};

/* Fill in the first seven members, and call worlds_open. */
typedef struct {
    Scheduler *scheduler;
    Scheduler *history_scheduler; /* For making the past again, which may take seconds and must hold up no world. */
    MusterRuntime runtime;
    MemoryBudget *budget;
    Store *store; /* NULL when no world is durable. */
    WorldLimits limits;
    Landlord *landlord; /* NULL outside a cluster. */

    atomic_bool is_stopping;
    atomic_int_least64_t load; /* One for each world, for each 1,000 agents, and for each thousandth of a core. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    LiveWorlds by_id;
    int32_t unfreed_count; /* Deleted worlds that someone still holds count too. */
} Worlds;

/* Loads the stored worlds side by side, and returns when each is ready or known to be broken. In a cluster it loads
 * none. */
bool worlds_open(Worlds *worlds, MusterError *error);
/* Stops all worlds and checkpoints them. From then on their jobs fail. */
void worlds_stop(Worlds *worlds);
/* Waits until nobody holds a world. */
void worlds_close(Worlds *worlds);

/* Held for the caller. NULL when there is none. */
LiveWorld *worlds_find(Worlds *worlds, const char *id);
/* Appends up to `limit` worlds whose ids come after `after_id`. Let go of them with live_worlds_release. */
bool worlds_list(Worlds *worlds, const char *after_id, int32_t limit, LiveWorlds *found);
/* All of them, with those that are still being founded or loaded. */
bool worlds_list_all(Worlds *worlds, LiveWorlds *found);
void live_worlds_release(LiveWorlds *list);
/* The key of the world that has this id, or is about to. 0 when there is none. */
int64_t worlds_key_of(Worlds *worlds, const char *id);
/* How many more it may have. */
int32_t worlds_room(Worlds *worlds);

/* Takes up a stored world under a lease. It loads before its first job, and is found only then. Held for the caller;
 * NULL when the id is in use, or without memory. */
LiveWorld *worlds_adopt(Worlds *worlds, const WorldRecord *record, int64_t fence);

/* Makes an empty world for `job`, of kind JOB_FOUNDS, to fill. If the id is taken the job fails, unless it is a retry
 * of the request that took it. */
void worlds_found(Worlds *worlds, const char *id, bool durable, Job *job);

/* Fills in the limits that a scenario leaves open, and refuses those above the server's. */
bool world_limits_apply(const WorldLimits *limits, MusterScenario *scenario, MusterError *error);

/* A state from a snapshot, if its limits are within the server's. NULL on failure. */
MusterWorld *worlds_load_snapshot(const Worlds *worlds, const void *bytes, size_t size, MusterError *error);

/* For a world itself, when it is deleted or evicted, or fails to be founded. */
void worlds_forget(Worlds *worlds, LiveWorld *world);
