/* Loads a world's state from the store, by running from its last checkpoint up to its high-water mark. This happens at
 * startup, after a takeover, after a commit that failed, and after a spoiled tick. */
#include "service/runner/bindings.h"
#include "service/runner/rewind.h"
#include "service/runner/turn.h"
#include "service/telemetry/log.h"

#include <stdio.h>
#include <stdlib.h>

#define LOAD_RETRY_NANOSECONDS (5 * SECOND)
#define MEMORY_CHECK_NANOSECONDS (2 * SECOND)

void mark_broken(LiveWorld *world, const char *reason) {
    log_line(LOG_ERROR, "world %s cannot be loaded: %s", world->id, reason);
    pthread_mutex_lock(&world->lock);
    snprintf(world->view.load_error, sizeof world->view.load_error, "%s", reason);
    replace_invalid_utf8(world->view.load_error);
    pthread_mutex_unlock(&world->lock);
    world->retry_nanoseconds = clock_now_nanoseconds() + LOAD_RETRY_NANOSECONDS;
    world->memory_wait = (MemoryWait){0};
    drop_state(world, WORLD_BROKEN);
    atomic_store(&world->is_listed, true);
}

static bool read_record(LiveWorld *world, MusterError *error) {
    WorldRecords records = {0};
    EpochRecords epochs = {0};
    const StoreMethods *methods = world->store->methods;
    bool ok =
        methods->read_worlds(world->store, world->key, &records, error) &&
        methods->read_epochs(world->store, world->key, &epochs, error) &&
        (records.count == 1 || muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "it is no longer in the store"));
    if (ok) {
        world_record_free(&world->record);
        world->record = records.items[--records.count];
        for (int32_t i = 0; i < epochs.count; i++) event_buffer_publish(world->event_buffer, epochs.items[i]);
    }
    world_records_free(&records);
    free(epochs.items);
    return ok;
}

/* Checks the hash of this tick against the stored one, or records it if the crash came before it was stored. */
static bool check_hash(LiveWorld *world, Rewind *rewind, bool *has_diverged) {
    if (rewind->at.tick % muster_world_scenario(rewind->state)->hash_every_ticks != 0) return true;
    HashRecord made = {rewind->at.epoch, rewind->at.tick, muster_world_hash(rewind->state)};
    HashRecords stored = {0};
    bool ok = world->store->methods->read_hashes(world->store, world->key, rewind->at, 1, &stored, &rewind->error);
    if (stored.count == 1 && stored.items[0].tick == made.tick) {
        *has_diverged |= stored.items[0].hash != made.hash;
    } else if (ok) {
        ok = ARRAY_PUSH(&world->commits.gathering.hashes, made) || muster_fail_memory(&rewind->error);
    }
    free(stored.items);
    return ok;
}

static bool run_to_mark(LiveWorld *world, Rewind *rewind, bool *has_diverged) {
    int32_t mark = world->record.tick;
    if (!rewind_open(rewind, world, world->record.epoch, mark, REWIND_TO_EVENTS)) return false;
    int64_t start = clock_now_nanoseconds();
    while (rewind->at.tick < mark) {
        if (!rewind_step(rewind, mark + 1) || !check_hash(world, rewind, has_diverged)) return false;
        bindings_add_waves(world, rewind->at.epoch, rewind->events);
    }
    if (!rewind_finish_tick(rewind)) return false;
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
    MusterWorld *state = world->state;
    world->state = NULL;
    if (!live_world_begin_from(world, state, error)) return false;
    world->commits.gathering.keep_from = world->now;
    return true;
}

static bool resume(LiveWorld *world, Rewind *rewind, bool has_diverged) {
    world->state = rewind->state;
    rewind->state = NULL;
    world->now = rewind->at;
    world->has_late_commands = rewind->has_late_commands;
    world->commits.stored_tick = world->now.tick;
    world->next_tick_nanoseconds = clock_now_nanoseconds();
    world->retry_nanoseconds = 0;
    restart_pace_meter(world);
    event_buffer_skip_to(world->event_buffer, world->now.epoch, world->now.tick);

    if (has_diverged) return begin_epoch_after_divergence(world, &rewind->error);
    world->lifecycle = WORLD_READY;
    live_world_publish(world);
    return true;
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

void recover(LiveWorld *world) {
    Rewind rewind = {0};
    bool has_diverged = false;
    bool ok = read_record(world, &rewind.error) && load_metadata(world, &rewind.error) &&
              run_to_mark(world, &rewind, &has_diverged) && resume(world, &rewind, has_diverged);
    MusterError error = rewind.error;
    rewind_close(&rewind);
    if (ok) return;
    if (error.status == MUSTER_UNAVAILABLE) {
        leave(world, error.message);
    } else if (error.status != MUSTER_OUT_OF_MEMORY) {
        mark_broken(world, error.message);
    } else if (!leave_for_more_room(world)) {
        mark_broken(world, error.message);
        world->memory_wait = (MemoryWait){clock_now_nanoseconds() + MEMORY_CHECK_NANOSECONDS,
                                          memory_budget_used_bytes(world->worlds->budget)};
    }
}

/* An attempt to load takes all free memory before it fails, and other worlds may need that. So the world tries again
 * only once a sixteenth of the used memory has been freed. */
void retry_after_memory_wait(LiveWorld *world) {
    MemoryWait *memory_wait = &world->memory_wait;
    memory_wait->next_check_nanoseconds = clock_now_nanoseconds() + MEMORY_CHECK_NANOSECONDS;
    if (memory_budget_used_bytes(world->worlds->budget) < memory_wait->used_bytes - memory_wait->used_bytes / 16) {
        recover(world);
    } else {
        leave_for_more_room(world);
    }
}
