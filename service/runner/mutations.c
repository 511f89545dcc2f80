/* Holds the functions through which a served world changes: commands, ticks and new epochs. Each makes its change to
 * the state at once, and adds it to the write that is being gathered for the next commit. */
#include "api/codec/stored_scenario.h"
#include "service/runner/bindings.h"
#include "service/runner/receivers.h"
#include "service/runner/turn.h"
#include "service/store/command_codec.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>
#include <string.h>

MusterRuntime live_runtime(LiveWorld *world) {
    MusterRuntime runtime = world->worlds->runtime;
    runtime.allocator = memory_account_allocator(&world->memory);
    return runtime;
}

bool live_world_apply(LiveWorld *world, MusterCommand *command, MusterResults *results, MusterError *error) {
    Journal *journal = &world->commits.gathering.journal;
    if (!ARRAY_RESERVE_MORE(journal, 1)) return muster_fail_memory(error);
    if (command->type == MUSTER_COMMAND_SPAWN && !muster_world_check_cost(world->state, &command->spawns, error))
        return false;
    int64_t start = clock_now_nanoseconds();
    bool was_spoiled = muster_world_is_spoiled(world->state);
    if (!muster_world_apply(world->state, command, results, error)) {
        memory_account_take_use(&world->memory);
        if (muster_world_is_spoiled(world->state) && !was_spoiled) abort_commit(world, error);
        return false;
    }
    note_memory_use(world);
    meter_add(METER_COMMANDS, 1);
    world->now.sequence++;
    world->has_late_commands = true;
    mark_dirty(world);
    world->recovery_cost.work_nanoseconds += clock_now_nanoseconds() - start;
    world->recovery_cost.journal_bytes += (int64_t)command_weight_bytes(command);
    journal->items[journal->count++] = (JournalEntry){world->now, *command};
    muster_command_init(command, command->type);
    return true;
}

bool live_world_give_orders(LiveWorld *world, const char *seat, MusterCommand *orders, ApiScreening *screening,
                            MusterResults *results, MusterError *error) {
    if (!api_seat_screen_orders(world->state, seat, orders, screening)) return muster_fail_memory(error);
    if (!live_world_apply(world, orders, results, error)) return false;
    *results = api_screening_restore(screening, *results);
    return true;
}

const MusterEvents *live_world_tick(LiveWorld *world, MusterError *error) {
    HashRecords *hashes = &world->commits.gathering.hashes;
    if (!ARRAY_RESERVE_MORE(hashes, 1)) {
        muster_fail_memory(error);
        return NULL;
    }
    int64_t start = clock_now_nanoseconds();
    const MusterEvents *events = muster_world_step(world->state, error);
    if (!events) {
        memory_account_take_use(&world->memory);
        /* What came before the spoiled tick is committed, and the world is then loaded again from the store. */
        if (muster_world_is_spoiled(world->state)) mark_dirty(world);
        return NULL;
    }
    int32_t tick = ++world->now.tick;
    world->has_late_commands = false;
    if (tick > world->commits.stored_tick) mark_dirty(world);
    if (tick % muster_world_scenario(world->state)->hash_every_ticks == 0) {
        hashes->items[hashes->count++] = (HashRecord){world->now.epoch, tick, muster_world_hash(world->state)};
        world->recovery_cost.journal_bytes += (int64_t)sizeof(HashRecord);
    }
    int64_t cost = clock_now_nanoseconds() - start, usual = world->tick_cost_nanoseconds;
    world->tick_cost_nanoseconds = usual > 0 ? usual + (cost - usual) / 8 : cost;
    world->recovery_cost.work_nanoseconds += cost;
    note_memory_use(world);
    if (is_slow_tick(world, cost)) owe_proof(world);
    timing_record(TIMING_TICK, cost);
    meter_add(METER_EVENTS, events->count);
    bindings_add_waves(world, world->now.epoch, events);
    event_buffer_stage(world->event_buffer, world->now.epoch, events, world->state);
    return events;
}

uint64_t live_world_hash(const LiveWorld *world) {
    const HashRecords *hashes = &world->commits.gathering.hashes;
    const HashRecord *last = hashes->count > 0 && !world->has_late_commands ? &hashes->items[hashes->count - 1] : NULL;
    bool is_recorded = last && last->epoch == world->now.epoch && last->tick == world->now.tick;
    return is_recorded ? last->hash : muster_world_hash(world->state);
}

static void replace_state(LiveWorld *world, MusterWorld *state) {
    muster_world_destroy(world->state);
    world->state = state;
    MusterRuntime runtime = live_runtime(world);
    muster_world_set_resources(state, &runtime);
    memory_account_adopt(&world->memory, muster_world_summary(state).memory_bytes);
}

static void adopt(LiveWorld *world, MusterWorld *state, Moment at, int32_t first_tick) {
    if (state != world->state) replace_state(world, state);
    world->now = at;
    world->has_late_commands = false;
    world->record.epoch = at.epoch;
    world->record.first_tick = first_tick;
    world->tick_cost_nanoseconds = 0;
    world->commits.stored_tick = at.tick;
    world->proof = (Proof){0};
    note_memory_use(world);
    if (world->record.running) owe_proof(world);
    mark_dirty(world);
}

static void begin_epoch(LiveWorld *world, MusterWorld *state, CheckpointKind kind, Blob *origin) {
    StoreWrite *write = &world->commits.gathering;
    write->ended_epoch = (EpochRecord){world->now.epoch, world->record.first_tick, world->now.tick};
    Moment start = {.epoch = world->now.epoch + 1, .tick = muster_world_tick(state)};
    adopt(world, state, start, start.tick);
    gather_checkpoint(world, kind, origin);
    int32_t oldest_epoch = start.epoch - world->worlds->limits.retain_epochs + 1;
    if (oldest_epoch > 1) write->keep_from = (Moment){.epoch = oldest_epoch};
}

static Blob *save_scenario(const MusterScenario *scenario) {
    json_t *json = api_encode_stored_scenario(scenario);
    Blob *blob = blob_compress_json(json);
    json_decref(json);
    return blob;
}

static bool begin_from_scenario(LiveWorld *world, MusterWorld *state, const MusterScenario *scenario,
                                MusterError *error) {
    if (!muster_world_check_cost(state, &scenario->spawns, error)) return false;
    Blob *origin = save_scenario(scenario);
    if (!origin) return muster_fail_memory(error);
    begin_epoch(world, state, CHECKPOINT_SCENARIO, origin);
    bindings_add_first_spawns(world);
    return true;
}

bool live_world_begin(LiveWorld *world, const MusterScenario *scenario, MusterError *error) {
    MusterWorld *state = muster_world_create(scenario, &world->worlds->runtime, error);
    if (state && begin_from_scenario(world, state, scenario, error)) return true;
    muster_world_destroy(state);
    return false;
}

/* The account keeps the old state's memory for the new one, or for the old one to be loaded again. */
static bool begin_in_place(LiveWorld *world, const MusterScenario *scenario, MusterError *error) {
    memory_account_reserve(&world->memory, memory_account_held_bytes(&world->memory));
    muster_world_destroy(world->state);
    MusterRuntime runtime = live_runtime(world);
    world->state = muster_world_create(scenario, &runtime, error);
    memory_account_take_use(&world->memory);
    if (!world->state || !begin_from_scenario(world, world->state, scenario, error)) {
        abort_commit(world, error);
        return false;
    }
    memory_account_reserve(&world->memory, 0);
    return true;
}

bool live_world_reset(LiveWorld *world, const MusterScenario *scenario, MusterError *error) {
    assert(world->commits.state == COMMIT_CLEAN && !world->advancing);
    if (live_world_begin(world, scenario, error)) return true;
    MusterScenario copy; /* The given one may be a part of the old state. */
    if (error->status != MUSTER_OUT_OF_MEMORY || !muster_value_copy(&muster_scenario_schema, &copy, scenario))
        return false;
    bool has_begun = begin_in_place(world, &copy, error);
    muster_value_free(&muster_scenario_schema, &copy);
    return has_begun;
}

bool live_world_begin_from(LiveWorld *world, MusterWorld *state, MusterError *error) {
    Blob *origin = save_checkpoint(state, error);
    if (origin) begin_epoch(world, state, CHECKPOINT_SNAPSHOT, origin);
    if (!origin) muster_world_destroy(state);
    return origin;
}

bool begin_epoch_from_present(LiveWorld *world, MusterError *error) {
    Blob *origin = save_checkpoint(world->state, error);
    if (origin) begin_epoch(world, world->state, CHECKPOINT_SNAPSHOT, origin);
    return origin;
}

void live_world_begin_as_fork(LiveWorld *world, MusterWorld *state, const LiveWorld *parent, const ForkPoint *point) {
    StoreWrite *write = &world->commits.gathering;
    write->parent.store = parent->store;
    write->parent.key = parent->key;
    write->parent.until = point->at;
    adopt(world, state, (Moment){1, point->at.tick, point->at.sequence}, point->first_tick);
    world->has_late_commands = point->has_late_commands;
    world->recovery_cost = point->recovery_cost;
    world->recovery_cost.checkpoint_at.epoch = 1;
    /* The inherited history has yet to be counted against the memory budget, so this makes retention due at once. */
    if (!world->is_durable) world->recovery_cost.unpruned_bytes = INT64_MAX / 2;
    event_buffer_skip_to(world->event_buffer, 1, point->at.tick);
}

bool live_world_restore(LiveWorld *world, MusterWorld *state, MusterError *error) {
    if (!live_world_begin_from(world, state, error)) return false;
    MusterSummary summary = muster_world_summary(state);
    if (summary.networked_fx_hosts.active + summary.local_fx_hosts.active == 0) return true;
    MusterCommand refresh;
    muster_command_init(&refresh, MUSTER_COMMAND_REFRESH_FX);
    if (live_world_apply(world, &refresh, NULL, error)) return true;
    abort_commit(world, error);
    return false;
}

static void swap_text(LiveWorld *world, char **place, char **text) {
    char *old = *place;
    *place = *text;
    *text = old;
    mark_dirty(world);
}

void live_world_swap_description(LiveWorld *world, char **description) {
    swap_text(world, &world->record.description, description);
}

void live_world_swap_leader(LiveWorld *world, char **leader) {
    swap_text(world, &world->record.leader, leader);
}

bool live_world_take_settings(LiveWorld *world) {
    const MusterScenario *scenario = muster_world_scenario(world->state);
    live_world_set_speed(world, scenario->speed);
    world->record.description = strdup(scenario->description ? scenario->description : "");
    return world->record.description;
}

bool live_world_begin_new(LiveWorld *world, const ApiScenario *scenario, MusterError *error) {
    for (int32_t i = 0; i < scenario->receivers.count; i++) receiver_put(world, &scenario->receivers.items[i]);
    if (!live_world_begin(world, &scenario->simulation, error)) return false;
    if (!live_world_take_settings(world)) return muster_fail_memory(error);
    live_world_set_running(world, scenario->simulation.running);
    return true;
}
