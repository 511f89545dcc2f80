/* Decides when a world that has no state is loaded, and what follows when an attempt fails. */
#include "service/runner/turn.h"
#include "service/telemetry/log.h"

#include <string.h>

/* A broken world is tried again for a job after the first of these pauses, and by itself after the second. */
#define JOB_RETRY_NANOSECONDS (5 * SECOND)
#define OWN_RETRY_NANOSECONDS (60 * SECOND)
#define MEMORY_RETRY_NANOSECONDS (2 * SECOND)
/* While other worlds make room, a world looks this often, and its jobs wait for this long at most. */
#define ROOM_POLL_NANOSECONDS (20 * MILLISECOND)
#define ROOM_WAIT_NANOSECONDS (10 * SECOND)

void reload(LiveWorld *world) {
    memory_account_reserve(&world->memory, world->peak_bytes);
    drop_state(world, WORLD_UNLOADED);
    world->loading.due_nanoseconds = 0;
    live_world_publish_absence(world, NULL);
}

void mark_broken(LiveWorld *world, const char *reason, int64_t pause_nanoseconds) {
    /* Only the world's turn changes the view, so it may read it without the lock. */
    if (strcmp(reason, world->view.load_error) != 0)
        log_line(LOG_ERROR, "world %s cannot be loaded: %s", world->id, reason);
    live_world_publish_absence(world, reason);
    drop_state(world, WORLD_BROKEN);
    int64_t now = clock_now_nanoseconds();
    world->loading.due_nanoseconds = now + pause_nanoseconds;
    world->loading.retry_nanoseconds = now + min_int64(pause_nanoseconds, JOB_RETRY_NANOSECONDS);
    world->loading.give_up_nanoseconds = 0;
}

/* Evicts a world that this replica cannot load. Nothing is wrong with the world itself, so whoever takes its lease next
 * loads it. */
static void leave(LiveWorld *world, const char *reason) {
    drop_state(world, WORLD_UNLOADED);
    live_world_evict(world, reason);
}

static bool leave_for_more_room(LiveWorld *world) {
    LeaseProvider *lease_provider = world->worlds->lease_provider;
    if (!lease_provider || !world->is_durable || !lease_provider->yield_leases(lease_provider)) return false;
    leave(world, "it lacks the memory here, and another replica has less load");
    return true;
}

static void fail_load(LiveWorld *world, const MusterError *error) {
    if (error->status == MUSTER_UNAVAILABLE) {
        leave(world, error->message);
    } else {
        mark_broken(world, error->message,
                    error->status == MUSTER_OUT_OF_MEMORY ? MEMORY_RETRY_NANOSECONDS : OWN_RETRY_NANOSECONDS);
    }
}

/* The memory that the world had is reserved at once, so that the worlds which load first cannot grow into it. */
void open_unloaded(LiveWorld *world) {
    MusterError error;
    if (!open_world(world, &error)) {
        fail_load(world, &error);
        return;
    }
    memory_account_reserve(&world->memory, world->proof.memory_bytes);
    atomic_store(&world->may_free_memory, true);
    live_world_publish_absence(world, NULL);
}

/* An attempt to load takes all free memory before it fails, and other worlds may need that. So this returns true only
 * when the next attempt can come further than the last. */
static bool await_room(LiveWorld *world) {
    Loading *loading = &world->loading;
    int64_t now = clock_now_nanoseconds();
    if (!loading->give_up_nanoseconds) loading->give_up_nanoseconds = now + ROOM_WAIT_NANOSECONDS;
    bool is_late = now >= loading->give_up_nanoseconds;
    RoomOutlook outlook = make_room(world, is_late);
    if (outlook == ROOM_IS_THERE) return true;
    if (outlook == ROOM_CANNOT_BE_MADE && loading->halt.reason && !loading->halt.is_decided)
        return loading->halt.is_decided = true;
    if (outlook == ROOM_MAY_COME && !is_late) {
        loading->due_nanoseconds = loading->retry_nanoseconds = now + ROOM_POLL_NANOSECONDS;
    } else if (!leave_for_more_room(world)) {
        MusterError error;
        muster_fail(&error, MUSTER_OUT_OF_MEMORY, "",
                    "there is not enough memory for it; pause or delete other worlds, or raise --max-memory-mib");
        fail_load(world, &error);
    }
    return false;
}

static void attempt_load(LiveWorld *world) {
    Loading *loading = &world->loading;
    *loading = (Loading){.halt = loading->halt};
    atomic_store(&world->may_free_memory, true);
    MusterError error;
    RecoveryOutcome outcome = recover(world, &error);
    if (outcome != RECOVERY_DONE) drop_state(world, WORLD_UNLOADED);
    if (outcome != RECOVERY_DONE && outcome != RECOVERY_FAILED) live_world_publish_absence(world, NULL);
    switch (outcome) {
    case RECOVERY_DONE:
        stop_making_room(world);
        repay_overdraft(world);
        break;
    case RECOVERY_LACKS_MEMORY:
        memory_account_reserve(&world->memory, 0);
        loading->wanted_bytes = 2 * loading->needed_bytes;
        leave_for_more_room(world);
        break;
    case RECOVERY_FAILED: fail_load(world, &error); break;
    case RECOVERY_CANCELLED:
    case RECOVERY_MUST_HALT: break;
    }
}

int64_t next_load_nanoseconds(const LiveWorld *world) {
    if ((world->lifecycle != WORLD_UNLOADED && world->lifecycle != WORLD_BROKEN) || is_leaving(world)) return NEVER;
    int64_t due = world->loading.due_nanoseconds;
    for (const Job *job = world->waiting.first; job; job = job->next) {
        if (ends_world(job)) return NEVER;
        if (needs_state(job)) due = 0;
    }
    return due > world->loading.retry_nanoseconds ? due : world->loading.retry_nanoseconds;
}

void load_if_due(LiveWorld *world) {
    if (world->lifecycle == WORLD_UNLOADED && !world->is_open && !is_leaving(world)) open_unloaded(world);
    if (clock_now_nanoseconds() < next_load_nanoseconds(world)) return;
    if (!world->loading.needed_bytes || await_room(world)) attempt_load(world);
}
