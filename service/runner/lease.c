/* Handles a world's side of its lease in a cluster: claiming a lease for a new world, and evicting the world when its
 * lease is over or it moves to another replica. */
#include "service/collections/container_of.h"
#include "service/runner/turn.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

bool claim_lease(LiveWorld *world, Job *creator) {
    LeaseProvider *lease_provider = world->worlds->lease_provider;
    if (!lease_provider || atomic_load(&world->fence) || lease_provider->claim(lease_provider, world, &creator->reply))
        return true;
    creator->is_misplaced = creator->reply.status == STATUS_ALREADY_EXISTS;
    return false;
}

WorldLease live_world_lease(const LiveWorld *world) {
    return (WorldLease){atomic_load(&world->fence), atomic_load(&world->is_deleting), atomic_load(&world->is_evicted)};
}

void live_world_set_fence(LiveWorld *world, int64_t fence) {
    atomic_store(&world->fence, fence);
}

void set_load(LiveWorld *world, int64_t load) {
    int64_t change = load - atomic_load(&world->load);
    if (change == 0) return;
    atomic_fetch_add(&world->worlds->load, change);
    atomic_store(&world->load, load);
}

WorldWeight live_world_weight(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    WorldWeight weight = {atomic_load(&world->load), world->view.summary.memory_bytes};
    pthread_mutex_unlock(&world->lock);
    return weight;
}

bool live_world_add_eviction_listener(LiveWorld *world, EvictionListener *listener) {
    pthread_mutex_lock(&world->lock);
    bool is_here = !atomic_load(&world->is_evicted);
    if (is_here) ring_append(&world->eviction_listeners, &listener->link);
    pthread_mutex_unlock(&world->lock);
    return is_here;
}

void live_world_remove_eviction_listener(LiveWorld *world, EvictionListener *listener) {
    pthread_mutex_lock(&world->lock);
    ring_remove(&listener->link);
    pthread_mutex_unlock(&world->lock);
}

static void notify_listeners(LiveWorld *world) {
    for (Ring *link = world->eviction_listeners.next; link != &world->eviction_listeners; link = link->next) {
        EvictionListener *listener = CONTAINER_OF(link, EvictionListener, link);
        listener->on_eviction(listener);
    }
}

void live_world_notify_eviction_listeners(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    notify_listeners(world);
    pthread_mutex_unlock(&world->lock);
}

/* Returns whether the world was here until now. The listeners close their streams first, so that no stream takes the
 * end of the event buffer for a deletion. */
static bool give_up(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    bool was_here = !atomic_load(&world->is_evicted);
    notify_listeners(world);
    atomic_store(&world->is_evicted, true);
    pthread_mutex_unlock(&world->lock);
    if (!was_here) return false;
    worlds_forget(world->worlds, world);
    live_world_wake(world);
    return true;
}

void live_world_evict(LiveWorld *world, const char *reason) {
    if (!give_up(world)) return;
    meter_add(METER_LEASES_LOST, 1);
    log_line(LOG_WARNING, "world %s leaves this replica: %s", world->id, reason);
}

void live_world_hand_over(LiveWorld *world) {
    give_up(world);
}

bool live_world_stop_if_idle(LiveWorld *world) {
    for (const Job *job = world->waiting.first; job; job = job->next) {
        if (job->waits_at.epoch > 0) return false;
    }
    if (world->advancing) return false;
    live_world_stop(world);
    return true;
}

bool reply_in_transit(Reply *reply, const char *id) {
    return reply_fail(reply, STATUS_UNAVAILABLE, "", "world %s is moving between replicas; try again", id);
}

bool refuse_as_stopped(const LiveWorld *world, Job *job) {
    job->is_misplaced = job->waits_at.epoch == 0;
    return world->worlds->lease_provider ? reply_in_transit(&job->reply, world->id) : reply_shutting_down(&job->reply);
}

void stop_if_evicted(LiveWorld *world) {
    if (!atomic_load(&world->is_evicted) || is_writing(world) || event_buffer_has_ended(world->event_buffer)) return;
    JobList undone = job_list_take(&world->commits.gathered_jobs);
    if (world->advancing) job_list_push(&undone, world->advancing);
    world->advancing = NULL;
    drop_state(world, WORLD_STOPPED);
    event_buffer_end(world->event_buffer);
    for (Job *job = job_list_pop(&undone); job; job = job_list_pop(&undone)) {
        reply_in_transit(&job->reply, world->id);
        job->finish(job);
    }
}
