/* Takes checkpoints, which bound the time that recovery and history need. The world's turn only copies the state. A
 * separate task then compresses it, chooses what history to drop, and writes both to the store. */
#include "service/collections/container_of.h"
#include "service/runner/retention.h"
#include "service/runner/turn.h"
#include "service/telemetry/log.h"

#include <stdlib.h>

#define MAX_WORK_NANOSECONDS (2 * SECOND)
/* Copying the state for checkpoints that are due by work may take one part in WORK_PER_SAVE of a world's time. */
enum { WORK_PER_SAVE = 25, MAX_JOURNAL_BYTES = 16 << 20 };

typedef struct {
    Task task;
    LiveWorld *world;
    MusterSnapshot snapshot; /* The copied state. It is empty when only retention is due. */
    StoreWrite write;
} CheckpointTask;

static int64_t retained_bytes(const LiveWorld *world) {
    const WorldLimits *limits = &world->worlds->limits;
    return (int64_t)(world->is_durable ? limits->retain_mib : limits->retain_memory_mib) << 20;
}

static bool is_state_due(const LiveWorld *world) {
    const RecoveryCost *recovery_cost = &world->recovery_cost;
    return world->now.tick - recovery_cost->checkpoint_at.tick >= world->worlds->limits.checkpoint_ticks ||
           recovery_cost->journal_bytes >= min_int64(MAX_JOURNAL_BYTES, retained_bytes(world) / 4) ||
           (recovery_cost->work_nanoseconds >= MAX_WORK_NANOSECONDS &&
            recovery_cost->work_nanoseconds >= recovery_cost->save_nanoseconds * WORK_PER_SAVE);
}

bool is_checkpoint_due(const LiveWorld *world) {
    return (is_state_due(world) || world->recovery_cost.unpruned_bytes > retained_bytes(world) / 16) &&
           !atomic_load(&world->is_checkpointing);
}

/* Describes a checkpoint of this moment, and starts counting towards the next. */
static Checkpoint describe_checkpoint(LiveWorld *world, CheckpointKind kind) {
    RecoveryCost *recovery_cost = &world->recovery_cost;
    int32_t rules = muster_world_scenario(world->state)->rules;
    Checkpoint checkpoint = {world->now, kind, rules, world->has_late_commands, recovery_cost->journal_bytes};
    recovery_cost->checkpoint_at = world->now;
    recovery_cost->work_nanoseconds = recovery_cost->journal_bytes = 0;
    return checkpoint;
}

Blob *save_checkpoint(const MusterWorld *state, MusterError *error) {
    MusterSnapshot snapshot;
    if (!muster_world_save(state, MUSTER_SNAPSHOT_CHECKPOINT, &snapshot, error)) return NULL;
    Blob *blob = blob_compress(snapshot.bytes, snapshot.size);
    free(snapshot.bytes);
    if (!blob) muster_fail_memory(error);
    return blob;
}

void gather_checkpoint(LiveWorld *world, CheckpointKind kind, Blob *bytes) {
    StoreWrite *write = &world->commits.gathering;
    write->checkpoint = describe_checkpoint(world, kind);
    write->checkpoint.weight_bytes += (int64_t)bytes->size;
    write->checkpoint_bytes = bytes;
    world->recovery_cost.unpruned_bytes += write->checkpoint.weight_bytes;
    mark_dirty(world);
}

/* On a full disk a checkpoint may fit only once old ones have gone, so retention is also tried alone. */
static void retry_retention_alone(CheckpointTask *saving) {
    StoreWrite *write = &saving->write, next = {write->key, write->fence, .done = write->done};
    store_write_free(write);
    *write = next;
    saving->snapshot = (MusterSnapshot){0};
    scheduler_post(saving->world->worlds->scheduler, &saving->task);
}

static void end_checkpoint_task(StoreWrite *write) {
    CheckpointTask *saving = CONTAINER_OF(write, CheckpointTask, write);
    LiveWorld *world = saving->world;
    if (write->failed && !world->has_missed_checkpoint)
        log_line(LOG_WARNING, "world %s is missing checkpoints: %s", world->id, write->error.message);
    if (write->failed || write->checkpoint_bytes) world->has_missed_checkpoint = write->failed;
    if (write->failed && write->checkpoint_bytes && write->keep_from.epoch) {
        retry_retention_alone(saving);
        return;
    }
    store_write_free(write);
    free(saving);
    atomic_store(&world->is_checkpointing, false);
    live_world_wake(world); /* The next checkpoint may be due by now. */
    live_world_release(world);
}

/* History in memory counts against the server's memory budget. When the budget is full, only the minimum is kept. */
static Moment choose_what_to_keep(LiveWorld *world, const Checkpoints *checkpoints) {
    Retention retention = retention_choose(checkpoints, retained_bytes(world));
    if (world->is_durable) return retention.keep_from;
    MemoryBudget *budget = world->worlds->budget;
    memory_budget_give_back(budget, world->charged_bytes);
    bool has_room = memory_budget_take(budget, (size_t)retention.kept_bytes);
    world->charged_bytes = has_room ? (size_t)retention.kept_bytes : 0;
    return has_room ? retention.keep_from : retention_choose(checkpoints, 0).keep_from;
}

static bool plan_retention(LiveWorld *world, StoreWrite *write) {
    Checkpoints stored = {0};
    bool ok = world->store->methods->read_checkpoints(world->store, world->key, &stored, &write->error);
    /* The world may have begun another epoch since the state was copied. */
    bool is_newest = stored.count == 0 || moment_compare(stored.items[stored.count - 1].at, write->checkpoint.at) < 0;
    if (ok && write->checkpoint_bytes && is_newest) {
        ok = ARRAY_PUSH(&stored, write->checkpoint) || muster_fail_memory(&write->error);
    }
    if (ok) write->keep_from = choose_what_to_keep(world, &stored);
    free(stored.items);
    return ok;
}

static bool compress(CheckpointTask *saving) {
    StoreWrite *write = &saving->write;
    if (!saving->snapshot.bytes) return true;
    write->checkpoint_bytes = blob_compress(saving->snapshot.bytes, saving->snapshot.size);
    free(saving->snapshot.bytes);
    if (!write->checkpoint_bytes) return muster_fail_memory(&write->error);
    write->checkpoint.weight_bytes += (int64_t)write->checkpoint_bytes->size;
    return true;
}

static void run_checkpoint_task(Task *task) {
    CheckpointTask *saving = CONTAINER_OF(task, CheckpointTask, task);
    StoreWrite *write = &saving->write;
    write->failed = !compress(saving) || write->failed || !plan_retention(saving->world, write);
    if (write->failed || !(write->checkpoint_bytes || write->keep_from.epoch)) {
        end_checkpoint_task(write);
    } else {
        saving->world->store->methods->write(saving->world->store, write);
    }
}

/* Recovery recomputes the hashes that a crash lost, but only those after the checkpoint, so earlier ones are stored
 * with it. */
static bool add_unstored_hashes(StoreWrite *write, const HashRecords *unstored) {
    for (int32_t i = 0; i < unstored->count; i++) {
        if (!ARRAY_PUSH(&write->hashes, unstored->items[i])) return muster_fail_memory(&write->error);
    }
    return true;
}

static bool copy_state(CheckpointTask *saving) {
    LiveWorld *world = saving->world;
    int64_t start = clock_now_nanoseconds();
    bool ok = muster_world_save(world->state, MUSTER_SNAPSHOT_CHECKPOINT, &saving->snapshot, &saving->write.error);
    world->recovery_cost.save_nanoseconds = clock_now_nanoseconds() - start;
    return ok && add_unstored_hashes(&saving->write, &world->commits.gathering.hashes);
}

void start_checkpoint(LiveWorld *world) {
    bool saves_state = is_state_due(world);
    StoreWrite write = {.key = world->key, .fence = atomic_load(&world->fence), .done = end_checkpoint_task};
    if (saves_state) write.checkpoint = describe_checkpoint(world, CHECKPOINT_SNAPSHOT);
    world->recovery_cost.unpruned_bytes = 0;
    CheckpointTask *saving = malloc(sizeof *saving);
    if (!saving) return;
    *saving = (CheckpointTask){.task.run = run_checkpoint_task, .world = live_world_hold(world), .write = write};
    saving->write.failed = saves_state && !copy_state(saving);
    atomic_store(&world->is_checkpointing, true);
    scheduler_post(world->worlds->scheduler, &saving->task);
}
