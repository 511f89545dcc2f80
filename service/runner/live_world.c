/* Posts jobs to a live world, schedules its turns, and counts its references. */
#include "service/collections/container_of.h"
#include "service/runner/turn.h"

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
