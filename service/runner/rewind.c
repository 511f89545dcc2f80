/* Loads the newest usable checkpoint, and simulates forward from it while reading the journal a page at a time. */
#include "service/runner/rewind.h"

#include "service/runner/internal.h"
#include "service/runner/stored_history.h"
#include "service/telemetry/log.h"

#include <inttypes.h>
#include <stdlib.h>

static MusterWorld *load(const LiveWorld *source, const MusterRuntime *runtime, const Checkpoint *checkpoint,
                         MusterError *error) {
    size_t size = 0;
    uint8_t *bytes = checkpoint_read(source, checkpoint->at, &size, error);
    MusterWorld *state = NULL;
    MusterScenario scenario;
    if (bytes && checkpoint->kind == CHECKPOINT_SNAPSHOT) {
        state = muster_world_load(bytes, size, runtime, error);
    } else if (bytes && checkpoint_decode_scenario(bytes, size, &scenario, error)) {
        state = muster_world_create(&scenario, runtime, error);
        muster_value_free(&muster_scenario_schema, &scenario);
    }
    free(bytes);
    return state;
}

static void load_best(Rewind *rewind, const Checkpoints *checkpoints, int32_t epoch, int32_t tick, RewindGoal goal) {
    muster_fail(&rewind->error, MUSTER_FAILED_PRECONDITION, "", "it has no checkpoint");
    for (int32_t i = checkpoints->count - 1; i >= 0 && !rewind->state; i--) {
        const Checkpoint *checkpoint = &checkpoints->items[i];
        if (checkpoint->at.epoch != epoch) continue;
        int32_t serves_from = checkpoint->at.tick + (goal == REWIND_TO_STATE && checkpoint->has_late_commands);
        if (serves_from > tick) {
            rewind->earliest_tick = serves_from;
            continue;
        }
        rewind->start = *checkpoint;
        rewind->state = load(rewind->source, &rewind->runtime, checkpoint, &rewind->error);
        if (rewind->state || rewind->error.status == MUSTER_OUT_OF_MEMORY || rewind->error.status == MUSTER_TIMED_OUT)
            return;
        /* The history cannot be read now, but it is not gone. */
        if (rewind->error.status == MUSTER_UNAVAILABLE) return;
        log_line(LOG_WARNING, "world %s: %s; trying the checkpoint before", rewind->source->id, rewind->error.message);
    }
    rewind->is_gone = true;
}

bool rewind_open(Rewind *rewind, LiveWorld *source, int32_t epoch, int32_t tick, RewindGoal goal) {
    MusterRuntime runtime = source->worlds->runtime;
    runtime.time_limit = (MusterTimeLimit){0};
    runtime.saves_memory = true;
    return rewind_open_with(rewind, source, &runtime, (Moment){.epoch = epoch, .tick = tick}, goal);
}

bool rewind_open_with(Rewind *rewind, LiveWorld *source, const MusterRuntime *runtime, Moment at, RewindGoal goal) {
    *rewind = (Rewind){.source = live_world_hold(source), .runtime = *runtime, .horizon_tick = -1, .earliest_tick = -1};
    Checkpoints checkpoints = {0};
    if (checkpoints_read(source, &checkpoints, &rewind->error)) {
        load_best(rewind, &checkpoints, at.epoch, at.tick, goal);
    }
    free(checkpoints.items);
    rewind->at = rewind->start.at;
    rewind->has_late_commands = rewind->start.has_late_commands;
    return rewind->state;
}

void rewind_close(Rewind *rewind) {
    muster_world_destroy(rewind->state);
    journal_free(&rewind->ahead);
    live_world_release(rewind->source);
    *rewind = (Rewind){0};
}

static bool read_ahead(Rewind *rewind, int32_t known_tick) {
    LiveWorld *source = rewind->source;
    journal_clear(&rewind->ahead);
    rewind->next_entry = 0;
    bool is_retained = false;
    if (!source->store->methods->read_journal(source->store, source->key, rewind->at, JOURNAL_PAGE_ENTRIES,
                                              &rewind->ahead, &rewind->error) ||
        !journal_is_retained(source, rewind->at, &is_retained, &rewind->error)) {
        return false;
    }
    rewind->horizon_tick = journal_page_is_full(&rewind->ahead, JOURNAL_PAGE_ENTRIES) ? -1 : known_tick;
    rewind->is_gone = !is_retained;
    return is_retained || muster_fail(&rewind->error, MUSTER_FAILED_PRECONDITION, "", "its journal has been dropped");
}

bool rewind_apply_commands(Rewind *rewind, int32_t known_tick) {
    for (;;) {
        if (rewind->next_entry == rewind->ahead.count) {
            if (rewind->at.tick < rewind->horizon_tick) return true;
            if (!read_ahead(rewind, known_tick)) return false;
            continue;
        }
        const JournalEntry *entry = &rewind->ahead.items[rewind->next_entry];
        if (entry->at.sequence != rewind->at.sequence + 1 || entry->at.tick < rewind->at.tick) {
            return muster_fail(&rewind->error, MUSTER_FAILED_PRECONDITION, "",
                               "its journal is damaged after command %" PRId64, rewind->at.sequence);
        }
        if (entry->at.tick > rewind->at.tick) return true;
        rewind->events = NULL;
        if (!muster_world_apply(rewind->state, &entry->command, NULL, &rewind->error)) return false;
        rewind->at.sequence++;
        rewind->next_entry++;
        rewind->has_late_commands = true;
    }
}

bool rewind_has_later_command(const Rewind *rewind) {
    return rewind->next_entry < rewind->ahead.count;
}

bool rewind_step(Rewind *rewind, int32_t known_tick) {
    if (!rewind_apply_commands(rewind, known_tick)) return false;
    rewind->events = muster_world_step(rewind->state, &rewind->error);
    if (!rewind->events) return false;
    rewind->at.tick++;
    rewind->has_late_commands = false;
    return true;
}

bool rewind_run(Rewind *rewind, int32_t tick) {
    while (rewind->at.tick < tick) {
        if (atomic_load(&rewind->source->worlds->is_stopping)) {
            return muster_fail(&rewind->error, MUSTER_FAILED_PRECONDITION, "", "the server is shutting down");
        }
        if (!rewind_step(rewind, tick)) return false;
    }
    return true;
}

bool rewind_finish_tick(Rewind *rewind) {
    return rewind_apply_commands(rewind, rewind->at.tick + 1);
}

bool rewind_explain(const Rewind *rewind, const char *field, Reply *reply) {
    if (rewind->error.status == MUSTER_OUT_OF_MEMORY) return reply_refusal(reply, &rewind->error);
    if (!rewind->is_gone) return reply_fail(reply, STATUS_UNAVAILABLE, "", "%s", rewind->error.message);
    if (rewind->earliest_tick < 0) {
        return reply_fail(reply, STATUS_FAILED_PRECONDITION, field, "is no longer retained; ask for a later one");
    }
    return reply_fail(reply, STATUS_FAILED_PRECONDITION, field, "is no longer retained; ask for tick %d or later",
                      rewind->earliest_tick);
}
