/* Implements the side of a live world that other threads use: its mailbox, the scheduling of its turns, its reference
 * count and its view. */
#include "api/views/match.h"
#include "api/views/views.h"
#include "service/collections/container_of.h"
#include "service/runner/turn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Up to these sizes, running a job inline costs less than handing it to another thread and back. */
enum { SMALL_WORLD_ENTITIES = 2000, SMALL_WORLD_TICK_NANOSECONDS = 500000 };

static bool is_small_and_idle(const LiveWorld *world) {
    const MusterSummary *summary = &world->view.summary;
    int64_t entities = (int64_t)summary->agents.active + summary->networked_fx_hosts.active +
                       summary->local_fx_hosts.active + summary->projectile_count;
    return world->lifecycle == WORLD_READY && !is_writing(world) && !world->waiting.first && !summary->may_surge &&
           entities <= SMALL_WORLD_ENTITIES && world->tick_cost_nanoseconds <= SMALL_WORLD_TICK_NANOSECONDS;
}

/* The caller holds the lock, which this releases, and a reference that lasts until the world is idle again. */
static void run_turn(LiveWorld *world, bool is_inline) {
    assert(world->turn_state == (is_inline ? TURN_IDLE : TURN_SCHEDULED));
    world->turn_state = TURN_RUNNING;
    world->is_woken = false;
    atomic_store_explicit(&world->is_load_cancelled, false, memory_order_relaxed);
    job_list_append(&world->waiting, job_list_take(&world->mailbox));
    pthread_mutex_unlock(&world->lock);

    int64_t next = take_turn(world, is_inline);

    pthread_mutex_lock(&world->lock);
    if (world->mailbox.first || world->is_woken || atomic_load(&world->has_write_returned)) next = 0;
    world->turn_state = next == NEVER ? TURN_IDLE : TURN_SCHEDULED;
    world->allows_inline_jobs = next == NEVER && is_small_and_idle(world);
    if (next != NEVER) scheduler_post_at(world->worlds->scheduler, &world->task, next);
    pthread_mutex_unlock(&world->lock);
    if (next == NEVER) live_world_release(world);
}

static void run_scheduled_turn(Task *task) {
    LiveWorld *world = CONTAINER_OF(task, LiveWorld, task);
    pthread_mutex_lock(&world->lock);
    run_turn(world, false);
}

/* Makes a turn due now. A turn that is running needs nothing, because it looks at the mailbox when it ends. */
static void schedule(LiveWorld *world) {
    if (world->turn_state == TURN_SCHEDULED) scheduler_run_now(world->worlds->scheduler, &world->task);
    if (world->turn_state != TURN_IDLE) return;
    world->turn_state = TURN_SCHEDULED;
    scheduler_post(world->worlds->scheduler, &live_world_hold(world)->task);
}

void live_world_wake(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    world->is_woken = true;
    schedule(world);
    pthread_mutex_unlock(&world->lock);
}

void live_world_post(LiveWorld *world, Job *job) {
    bool reads_disk = job->request_id[0] && world->is_durable;
    pthread_mutex_lock(&world->lock);
    job_list_push(&world->mailbox, job);
    if (ends_world(job)) atomic_store(&world->is_load_cancelled, true);
    if (world->turn_state == TURN_IDLE && world->allows_inline_jobs && job->type->may_run_inline && !reads_disk) {
        run_turn(live_world_hold(world), true);
        return;
    }
    schedule(world);
    pthread_mutex_unlock(&world->lock);
}

LiveWorld *live_world_allocate(Worlds *worlds, const WorldRecord *record, Store *store, Job *creator) {
    LiveWorld *world = malloc(sizeof *world);
    EventBuffer *event_buffer =
        event_buffer_create((size_t)worlds->limits.event_buffer_mib << 20, worlds->limits.retain_epochs);
    Store *own_store = world && event_buffer && !store ? memory_store_open() : NULL;
    if (!world || !event_buffer || !(store || own_store)) {
        event_buffer_destroy(event_buffer);
        free(world);
        return NULL;
    }
    *world = (LiveWorld){
        .worlds = worlds,
        .store = store ? store : own_store,
        .event_buffer = event_buffer,
        .key = record->key,
        .is_durable = store,
        .ref_count = 1,
        .view.is_loading = !creator,
        .task.run = run_scheduled_turn,
        .lifecycle = creator ? WORLD_CREATING : WORLD_UNLOADED,
        .record = {.key = record->key, .speed = 1},
        .is_open = creator,
        .is_announced = creator,
        .loading.due_nanoseconds = NEVER,
        .advancing = creator,
    };
    memcpy(world->id, record->id, sizeof world->id);
    memcpy(world->record.id, record->id, sizeof world->id);
    pthread_mutex_init(&world->lock, NULL);
    ring_init(&world->eviction_listeners);
    metadata_init(&world->metadata);
    memory_account_init(&world->memory, worlds->budget);
    return world;
}

LiveWorld *live_world_hold(LiveWorld *world) {
    atomic_fetch_add(&world->ref_count, 1);
    return world;
}

void live_world_release(LiveWorld *world) {
    if (!world || atomic_fetch_sub(&world->ref_count, 1) > 1) return;
    Worlds *worlds = world->worlds;
    assert(!world->mailbox.first && !world->waiting.first && !world->advancing);
    drop_state(world, WORLD_STOPPED);
    memory_account_close(&world->memory);
    blob_release(world->loading.halt.reason);
    world_record_free(&world->record);
    world_record_free(&world->view.record);
    json_decref(world->view.follow);
    event_buffer_destroy(world->event_buffer);
    metadata_free(&world->metadata);
    if (!world->is_durable) world->store->methods->close(world->store);
    memory_budget_give_back(worlds->budget, world->charged_bytes);
    pthread_mutex_destroy(&world->lock);
    free(world);

    pthread_mutex_lock(&worlds->lock);
    worlds->unfreed_count--;
    pthread_cond_broadcast(&worlds->changed);
    pthread_mutex_unlock(&worlds->lock);
}

void live_world_publish(LiveWorld *world) {
    assert(is_committed(world) && world->now.tick <= world->commits.stored_tick);
    assert(moment_compare(world->shown, world->now) <= 0 || world->worlds->lease_provider);
    world->shown = world->now;
    const MusterScenario *scenario = muster_world_scenario(world->state);
    MusterSummary summary = muster_world_summary(world->state);
    WorldRecord record;
    /* When there is no memory to copy the record's texts, the view goes without them until the next publication. */
    if (!world_record_copy(&record, &world->record)) {
        record = world->record;
        record.description = record.leader = NULL;
    }
    pthread_mutex_lock(&world->lock);
    WorldView *view = &world->view;
    world_record_free(&view->record);
    view->record = record;
    view->scenario = (MusterScenario){.rules = scenario->rules,
                                      .tick_rate = scenario->tick_rate,
                                      .seed = scenario->seed,
                                      .size = {scenario->size[0], scenario->size[1]}};
    view->summary = summary;
    view->actual_speed = world->pace.actual_speed;
    view->is_loading = false;
    view->load_error[0] = '\0';
    pthread_mutex_unlock(&world->lock);

    set_load(world, 1 + summary.agents.active / 1000 + core_thousandths(world));
    event_buffer_publish(world->event_buffer,
                         (EpochRecord){world->now.epoch, world->record.first_tick, world->now.tick});
    atomic_store(&world->is_listed, true);
}

void live_world_publish_absence(LiveWorld *world, const char *load_error) {
    pthread_mutex_lock(&world->lock);
    WorldView *view = &world->view;
    view->is_loading = !load_error;
    snprintf(view->load_error, sizeof view->load_error, "%s", load_error ? load_error : "");
    replace_invalid_utf8(view->load_error);
    pthread_mutex_unlock(&world->lock);
    atomic_store(&world->is_listed, true);
}

bool live_world_is_loading(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    bool is_loading = world->view.is_loading;
    pthread_mutex_unlock(&world->lock);
    return is_loading;
}

/* The caller holds the world's lock. */
static json_t *describe(const LiveWorld *world, const WorldRecord *record, const MusterScenario *scenario,
                        const MusterSummary *summary) {
    ApiWorldStatus status = {world->id, record->description, record->epoch, record->running, record->speed};
    json_t *json = api_json_set(api_view_world(&status, scenario, summary), "durable", json_boolean(world->is_durable));
    bool is_slow = world->view.actual_speed > 0 && record->running && record->speed == world->view.record.speed;
    if (is_slow) json = api_json_set(json, "actualSpeed", json_real(world->view.actual_speed));
    return world->view.follow ? api_json_set(json, "follow", json_deep_copy(world->view.follow)) : json;
}

json_t *live_world_view(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    const WorldView *view = &world->view;
    const char *error = view->record.epoch == 0 && view->is_loading ? "it is still being loaded" : view->load_error;
    json_t *json = error[0] ? json_pack("{ss ss}", "id", world->id, "error", error)
                            : describe(world, &view->record, &view->scenario, &view->summary);
    if (!error[0] && !view->record.running)
        json = add_committed_pause_reason(json, world, (Moment){view->record.epoch, view->summary.tick, 0});
    pthread_mutex_unlock(&world->lock);
    return json;
}

json_t *live_world_describe(LiveWorld *world) {
    MusterSummary summary = muster_world_summary(world->state);
    pthread_mutex_lock(&world->lock);
    json_t *json = describe(world, &world->record, muster_world_scenario(world->state), &summary);
    pthread_mutex_unlock(&world->lock);
    if (summary.has_game) json = api_add_game_to_teams(json, world->state);
    if (summary.has_match) json = api_json_set(json, "match", api_view_match(world->state));
    return world->record.running ? json : add_pause_reason(json, world, world->now);
}

bool live_world_view_is_whole(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    bool is_whole = !world->view.summary.has_game && !world->view.summary.has_match;
    pthread_mutex_unlock(&world->lock);
    return is_whole;
}

WorldCensus live_world_census(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    const WorldView *view = &world->view;
    const MusterSummary *summary = &view->summary;
    WorldCensus census = {
        .is_running = view->record.running,
        .agents = summary->living_count,
        .projectiles = summary->projectile_count,
        .fx_hosts = summary->networked_fx_hosts.active + summary->local_fx_hosts.active,
        .memory_bytes = summary->memory_bytes,
        .due_ticks_per_second = view->record.running ? view->scenario.tick_rate * view->record.speed : 0,
    };
    if (view->load_error[0]) census = (WorldCensus){.is_broken = true};
    pthread_mutex_unlock(&world->lock);
    return census;
}

bool live_world_check_health(LiveWorld *world, Reply *reply) {
    pthread_mutex_lock(&world->lock);
    bool is_healthy = !world->view.load_error[0];
    if (!is_healthy) {
        reply_fail(reply, STATUS_UNAVAILABLE, "", "world %s cannot be loaded: %s", world->id, world->view.load_error);
    }
    pthread_mutex_unlock(&world->lock);
    return is_healthy;
}

void live_world_show_follow(LiveWorld *world, json_t *follow) {
    if (!follow) return;
    pthread_mutex_lock(&world->lock);
    json_decref(world->view.follow);
    world->view.follow = follow;
    pthread_mutex_unlock(&world->lock);
}
