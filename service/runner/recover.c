/* Makes one attempt to load a world's state, by running from its last checkpoint. This happens at startup, after a
 * takeover, after a commit that failed, after a spoiled tick, and when a world that gave up its memory is needed again.
 *
 * A tick that is known to have run is run again without a time limit, and may overdraw the memory budget. After a
 * crash, a running world also has ticks that were merely reserved. If one of those passes the time limit, or lacks far
 * more memory than was proved, nobody has seen it (see proof.c), and the world is paused before it. */
#include "service/runner/bindings.h"
#include "service/runner/rewind.h"
#include "service/runner/stored_history.h"
#include "service/runner/turn.h"
#include "service/telemetry/log.h"

#include <stdlib.h>
#include <string.h>

#define NO_LIMIT_NANOSECONDS (INT64_MAX / 4)
enum { BYTES_PER_SLACK_BYTE = 48 }; /* A little more than the step in which tables grow during recovery. */

typedef struct {
    LiveWorld *world;
    Rewind rewind;
    int32_t last_tick;  /* The tick to run to. */
    int32_t known_tick; /* The ticks up to this one are known to have run, and so are those before a command. */
    HashRecords hashes; /* The stored hashes from the checkpoint on, which are checked from `next_hash` on. */
    int32_t next_hash;
    size_t known_bytes;    /* The most memory that the known ticks needed. */
    size_t entitled_bytes; /* The most that a reserved tick can need, if it was seen. */
    bool is_in_reserved_tick, needs_proof, has_diverged;
} Recovery;

bool open_world(LiveWorld *world, MusterError *error) {
    WorldRecords records = {0};
    bool ok =
        world->store->methods->read_worlds(world->store, world->key, &records, error) &&
        (records.count == 1 || muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "it is no longer in the store")) &&
        (world->is_open || load_metadata(world, error));
    if (ok) {
        world_record_free(&world->record);
        world->record = records.items[--records.count];
        world->is_open = true;
        load_proof(world);
    }
    world_records_free(&records);
    return ok;
}

static bool publish_ended_epochs(LiveWorld *world, MusterError *error) {
    EpochRecords epochs = {0};
    bool ok = world->store->methods->read_epochs(world->store, world->key, &epochs, error);
    for (int32_t i = 0; ok && i < epochs.count; i++) event_buffer_publish(world->event_buffer, epochs.items[i]);
    free(epochs.items);
    return ok;
}

static bool is_cancelled(const LiveWorld *world) {
    return atomic_load(&world->is_load_cancelled) || is_leaving(world);
}

/* This clock jumps past any limit when the load is cancelled, which ends the tick under way. */
static int64_t read_clock(void *context) {
    const LiveWorld *world = context;
    const MusterTimeLimit *limit = &world->worlds->runtime.time_limit;
    return is_cancelled(world) ? 2 * NO_LIMIT_NANOSECONDS : limit->now_nanoseconds(limit->context);
}

static MusterRuntime recovery_runtime(LiveWorld *world, bool has_time_limit) {
    MusterRuntime runtime = live_runtime(world);
    int64_t limit = has_time_limit ? runtime.time_limit.nanoseconds : NO_LIMIT_NANOSECONDS;
    runtime.time_limit = (MusterTimeLimit){read_clock, limit, world};
    runtime.saves_memory = true;
    return runtime;
}

/* Without a crash in between, this server knows which ticks were seen, and need run no others. */
static void choose_last_tick(Recovery *recovery) {
    const LiveWorld *world = recovery->world;
    const WorldRecord *record = &world->record;
    recovery->last_tick = recovery->known_tick = record->tick;
    if (!record->running) return;
    if (world->shown.epoch == record->epoch) {
        recovery->last_tick = recovery->known_tick = (int32_t)min_int64(world->shown.tick, record->tick);
    } else if (world->loading.halt.is_decided) {
        recovery->last_tick = recovery->known_tick = world->loading.halt.last_good_tick;
    } else {
        recovery->known_tick = world->proof.tick;
    }
}

static bool read_hashes(Recovery *recovery) {
    Moment from = recovery->rewind.at;
    from.tick++;
    HashRecords *hashes = &recovery->hashes;
    if (!hashes_read_all(recovery->world, from, hashes, &recovery->rewind.error)) return false;
    if (hashes->count > 0 && hashes->items[hashes->count - 1].tick > recovery->known_tick)
        recovery->known_tick = hashes->items[hashes->count - 1].tick;
    return true;
}

/* Checks the hash of this tick against the stored one, or records it if the crash came before it was stored. */
static bool check_hash(Recovery *recovery) {
    Rewind *rewind = &recovery->rewind;
    if (rewind->at.tick % muster_world_scenario(rewind->state)->hash_every_ticks != 0) return true;
    HashRecord made = {rewind->at.epoch, rewind->at.tick, muster_world_hash(rewind->state)};
    const HashRecords *stored = &recovery->hashes;
    while (recovery->next_hash < stored->count && stored->items[recovery->next_hash].tick < made.tick)
        recovery->next_hash++;
    if (recovery->next_hash == stored->count || stored->items[recovery->next_hash].tick != made.tick)
        return ARRAY_PUSH(&recovery->world->commits.gathering.hashes, made) || muster_fail_memory(&rewind->error);
    recovery->has_diverged |= stored->items[recovery->next_hash].hash != made.hash;
    return true;
}

/* Notes the memory that the state has needed so far, and keeps it in case another attempt must follow. */
static void keep_memory(Recovery *recovery) {
    LiveWorld *world = recovery->world;
    world->peak_bytes = memory_account_take_use(&world->memory).peak_bytes;
    if (world->peak_bytes > recovery->known_bytes && !recovery->entitled_bytes)
        recovery->known_bytes = world->peak_bytes;
    memory_account_reserve(&world->memory,
                           world->peak_bytes > recovery->known_bytes ? world->peak_bytes : recovery->known_bytes);
}

/* A tick that was seen stayed below the proof's ceiling, though tables that grow in other steps now can add a little.
 * Without a proof there is no telling what it needed. */
static void limit_reserved_ticks(Recovery *recovery) {
    LiveWorld *world = recovery->world;
    size_t ceiling =
        world->proof.ceiling_bytes > recovery->known_bytes ? world->proof.ceiling_bytes : recovery->known_bytes;
    recovery->entitled_bytes = world->proof.is_stored ? ceiling + ceiling / BYTES_PER_SLACK_BYTE : SIZE_MAX;
    memory_account_entitle(&world->memory, recovery->entitled_bytes);
    MusterRuntime runtime = recovery_runtime(world, true);
    muster_world_set_resources(recovery->rewind.state, &runtime);
}

static bool run_tick(Recovery *recovery) {
    LiveWorld *world = recovery->world;
    Rewind *rewind = &recovery->rewind;
    if (is_cancelled(world) || !rewind_apply_commands(rewind, recovery->last_tick + 1)) return false;
    bool is_reserved = rewind->at.tick >= recovery->known_tick && !rewind_has_later_command(rewind);
    if (is_reserved && !recovery->entitled_bytes) {
        keep_memory(recovery);
        limit_reserved_ticks(recovery);
    }
    int64_t start = clock_now_nanoseconds();
    recovery->is_in_reserved_tick = is_reserved;
    if (!rewind_step(rewind, recovery->last_tick + 1)) return false;
    recovery->is_in_reserved_tick = false;
    keep_memory(recovery);
    recovery->needs_proof |= is_reserved && (is_slow_tick(world, clock_now_nanoseconds() - start) ||
                                             world->peak_bytes > world->proof.ceiling_bytes);
    bindings_add_waves(world, rewind->at.epoch, rewind->events);
    return check_hash(recovery);
}

static bool run_ticks(Recovery *recovery) {
    LiveWorld *world = recovery->world;
    Rewind *rewind = &recovery->rewind;
    choose_last_tick(recovery);
    recovery->known_bytes = world->proof.memory_bytes;
    MusterRuntime runtime = recovery_runtime(world, false);
    Moment goal = {.epoch = world->record.epoch, .tick = recovery->last_tick};
    if (!rewind_open_with(rewind, world, &runtime, goal, REWIND_TO_EVENTS) || !read_hashes(recovery)) return false;
    int64_t start = clock_now_nanoseconds();
    while (rewind->at.tick < recovery->last_tick) {
        if (!run_tick(recovery)) return false;
    }
    if (!rewind_finish_tick(rewind)) return false;
    keep_memory(recovery);
    world->recovery_cost =
        (RecoveryCost){.checkpoint_at = rewind->start.at, .work_nanoseconds = clock_now_nanoseconds() - start};
    return true;
}

/* Clients have seen these ticks turn out differently, so the world goes on in a new epoch, which tells them to
 * resync. */
static bool begin_epoch_after_divergence(LiveWorld *world, MusterError *error) {
    log_line(LOG_WARNING, "world %s differs from its hashes: it goes on in epoch %d", world->id, world->now.epoch + 1);
    event_buffer_publish(world->event_buffer,
                         (EpochRecord){world->now.epoch, world->record.first_tick, world->now.tick});
    if (!begin_epoch_from_present(world, error)) return false;
    world->commits.gathering.keep_from = world->now;
    return true;
}

static void take_state(LiveWorld *world, Rewind *rewind) {
    world->state = rewind->state;
    rewind->state = NULL;
    MusterRuntime runtime = live_runtime(world);
    muster_world_set_resources(world->state, &runtime);
    memory_account_reserve(&world->memory, 0);
    world->now = rewind->at;
    world->has_late_commands = rewind->has_late_commands;
    world->commits.stored_tick = world->now.tick;
    world->next_tick_nanoseconds = clock_now_nanoseconds();
    restart_pace_meter(world);
    event_buffer_skip_to(world->event_buffer, world->now.epoch, world->now.tick);
}

/* If recovery has changed anything, the world is ready only once that is committed. */
static bool resume(Recovery *recovery) {
    LiveWorld *world = recovery->world;
    const Halt *halt = &world->loading.halt;
    take_state(world, &recovery->rewind);
    if (recovery->has_diverged && !begin_epoch_after_divergence(world, &recovery->rewind.error)) return false;
    if (halt->is_decided && world->record.running && world->shown.epoch == 0)
        pause_for(world, (const char *)halt->reason->bytes);
    if (recovery->needs_proof) owe_proof(world);
    if (is_dirty(world)) return true;
    world->lifecycle = WORLD_READY;
    live_world_publish(world);
    return true;
}

static RecoveryOutcome judge_failure(const Recovery *recovery) {
    LiveWorld *world = recovery->world;
    const MusterError *error = &recovery->rewind.error;
    if (is_cancelled(world)) return RECOVERY_CANCELLED;
    size_t refused_bytes = memory_account_take_use(&world->memory).refused_bytes;
    bool lacks_memory = error->status == MUSTER_OUT_OF_MEMORY && refused_bytes > 0;
    bool was_not_seen = recovery->is_in_reserved_tick && (error->status == MUSTER_TIMED_OUT ||
                                                          (lacks_memory && refused_bytes > recovery->entitled_bytes));
    Halt *halt = &world->loading.halt;
    if (was_not_seen || (recovery->is_in_reserved_tick && lacks_memory && !world->proof.is_stored)) {
        blob_release(halt->reason);
        Blob *reason = blob_copy(error->message, strlen(error->message) + 1);
        *halt = (Halt){reason, recovery->rewind.at.tick, .is_decided = reason && was_not_seen};
        if (halt->is_decided) return RECOVERY_MUST_HALT;
    }
    if (!lacks_memory) return RECOVERY_FAILED;
    world->loading.needed_bytes = refused_bytes;
    return RECOVERY_LACKS_MEMORY;
}

RecoveryOutcome recover(LiveWorld *world, MusterError *error) {
    assert(!world->state && world->commits.state == COMMIT_CLEAN && !world->advancing);
    Recovery recovery = {.world = world};
    MusterError *failure = &recovery.rewind.error;
    memory_account_take_use(&world->memory);
    memory_account_entitle(&world->memory, SIZE_MAX);
    bool ok =
        open_world(world, failure) && publish_ended_epochs(world, failure) && run_ticks(&recovery) && resume(&recovery);
    RecoveryOutcome outcome = ok ? RECOVERY_DONE : judge_failure(&recovery);
    *error = *failure;
    memory_account_entitle(&world->memory, 0);
    rewind_close(&recovery.rewind);
    free(recovery.hashes.items);
    return outcome;
}
