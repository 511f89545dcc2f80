/* Keeps the registry as an array sorted by id, and creates, loads and stops its worlds. */
#include "service/runner/worlds.h"

#include "muster/bisect.h"
#include "service/collections/container_of.h"
#include "service/runner/turn.h"

#include <semaphore.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTLING_NANOSECONDS (2 * SECOND)

/* Returns the index of the first world whose id is not below `id`. */
static int32_t lower_bound(const LiveWorlds *list, const char *id) {
    return MUSTER_BISECT(i, 0, list->count, strcmp(list->items[i]->id, id) < 0);
}

static LiveWorld *look_up(const LiveWorlds *list, const char *id) {
    int32_t index = lower_bound(list, id);
    return index < list->count && strcmp(list->items[index]->id, id) == 0 ? list->items[index] : NULL;
}

static LiveWorld *add(Worlds *worlds, const WorldRecord *record, Store *store, Job *creator) {
    LiveWorlds *list = &worlds->by_id;
    LiveWorld *world = ARRAY_RESERVE_MORE(list, 1) ? live_world_allocate(worlds, record, store, creator) : NULL;
    if (!world) return NULL;
    int32_t index = lower_bound(list, world->id);
    memmove(&list->items[index + 1], &list->items[index], (size_t)(list->count++ - index) * sizeof(LiveWorld *));
    list->items[index] = world;
    worlds->unfreed_count++;
    return world;
}

typedef struct {
    Job job;
    sem_t *finished;
} WorldVisit;

static void finish_visit(Job *job) {
    reply_free(&job->reply);
    sem_post(CONTAINER_OF(job, WorldVisit, job)->finished);
}

/* Runs a job of this type on every world, and waits for them all. It takes a bounded number at a time, so that it works
 * even when the server is out of memory. */
static void visit_all(Worlds *worlds, const JobType *type) {
    enum { GROUP_SIZE = 64 };
    char after_id[WORLD_ID_SIZE] = "";
    sem_t finished;
    sem_init(&finished, 0, 0);
    for (int32_t count = GROUP_SIZE; count == GROUP_SIZE;) {
        LiveWorld *group[GROUP_SIZE];
        WorldVisit visits[GROUP_SIZE];
        count = 0;
        pthread_mutex_lock(&worlds->lock);
        for (int32_t i = lower_bound(&worlds->by_id, after_id); i < worlds->by_id.count && count < GROUP_SIZE; i++) {
            if (strcmp(worlds->by_id.items[i]->id, after_id) > 0)
                group[count++] = live_world_hold(worlds->by_id.items[i]);
        }
        pthread_mutex_unlock(&worlds->lock);
        for (int32_t i = 0; i < count; i++) {
            visits[i] = (WorldVisit){.job = {.type = type, .finish = finish_visit}, .finished = &finished};
            memcpy(after_id, group[i]->id, sizeof after_id);
            live_world_post(group[i], &visits[i].job);
            live_world_release(group[i]);
        }
        for (int32_t left = count; left > 0;) left -= sem_wait(&finished) == 0;
    }
    sem_destroy(&finished);
}

bool worlds_open(Worlds *worlds, MusterError *error) {
    pthread_mutex_init(&worlds->lock, NULL);
    pthread_cond_init(&worlds->changed, NULL);
    load_queue_init(&worlds->load_queue, worlds->scheduler, worlds->load_count);
    if (!worlds->store || worlds->lease_provider) return true;
    WorldRecords records = {0};
    bool ok = worlds->store->methods->read_worlds(worlds->store, 0, &records, error);
    for (int32_t i = 0; ok && i < records.count; i++) {
        LiveWorld *world = add(worlds, &records.items[i], worlds->store, NULL);
        if (world) open_unloaded(world); /* No other thread knows the world yet, so this is as good as its turn. */
        ok = world || muster_fail_memory(error);
    }
    world_records_free(&records);
    return ok;
}

bool worlds_start_loading(Worlds *worlds) {
    LiveWorlds all = {0};
    bool ok = worlds_list_all(worlds, &all);
    for (int32_t i = 0, running_count = 0; i < all.count; i++) {
        LiveWorld *world = all.items[i];
        if (!world->record.running) continue;
        all.items[i] = all.items[running_count];
        all.items[running_count++] = world;
    }
    for (int32_t i = 0; ok && i < all.count; i++) ok = load_queue_add(&worlds->load_queue, all.items[i]);
    live_worlds_release(&all);
    return ok;
}

bool worlds_are_settling(Worlds *worlds) {
    int64_t since = load_queue_busy_since(&worlds->load_queue);
    return since != NEVER && clock_now_nanoseconds() - since < SETTLING_NANOSECONDS;
}

static JobProgress stop_world(Job *job, LiveWorld *world) {
    (void)job;
    live_world_stop(world);
    return JOB_DONE;
}

void worlds_stop(Worlds *worlds) {
    static const JobType stop = {.kind = JOB_REPLACES, .needs_no_state = true, .run = stop_world};
    atomic_store(&worlds->is_stopping, true);
    visit_all(worlds, &stop);
}

void worlds_close(Worlds *worlds) {
    pthread_mutex_lock(&worlds->lock);
    LiveWorlds all = worlds->by_id;
    worlds->by_id = (LiveWorlds){0};
    pthread_mutex_unlock(&worlds->lock);
    live_worlds_release(&all);
    pthread_mutex_lock(&worlds->lock);
    while (worlds->unfreed_count > 0) pthread_cond_wait(&worlds->changed, &worlds->lock);
    pthread_mutex_unlock(&worlds->lock);
    pthread_cond_destroy(&worlds->changed);
    pthread_mutex_destroy(&worlds->lock);
}

LiveWorld *worlds_find(Worlds *worlds, const char *id) {
    pthread_mutex_lock(&worlds->lock);
    LiveWorld *world = look_up(&worlds->by_id, id);
    world = world && atomic_load(&world->is_listed) ? live_world_hold(world) : NULL;
    pthread_mutex_unlock(&worlds->lock);
    return world;
}

bool worlds_list(Worlds *worlds, const char *after_id, int32_t limit, LiveWorlds *found) {
    pthread_mutex_lock(&worlds->lock);
    const LiveWorlds *all = &worlds->by_id;
    bool ok = ARRAY_RESERVE_MORE(found, limit < all->count ? limit : all->count);
    for (int32_t i = lower_bound(all, after_id); ok && limit > 0 && i < all->count; i++) {
        if (strcmp(all->items[i]->id, after_id) == 0 || !atomic_load(&all->items[i]->is_listed)) continue;
        found->items[found->count++] = live_world_hold(all->items[i]);
        limit--;
    }
    pthread_mutex_unlock(&worlds->lock);
    return ok;
}

bool worlds_list_all(Worlds *worlds, LiveWorlds *found) {
    pthread_mutex_lock(&worlds->lock);
    const LiveWorlds *all = &worlds->by_id;
    bool ok = ARRAY_RESERVE_MORE(found, all->count);
    for (int32_t i = 0; ok && i < all->count; i++) found->items[found->count++] = live_world_hold(all->items[i]);
    pthread_mutex_unlock(&worlds->lock);
    return ok;
}

int64_t worlds_key_of(Worlds *worlds, const char *id) {
    pthread_mutex_lock(&worlds->lock);
    const LiveWorld *world = look_up(&worlds->by_id, id);
    int64_t key = world ? world->key : 0;
    pthread_mutex_unlock(&worlds->lock);
    return key;
}

int32_t worlds_room(Worlds *worlds) {
    pthread_mutex_lock(&worlds->lock);
    int32_t room = worlds->limits.max_worlds - worlds->by_id.count;
    pthread_mutex_unlock(&worlds->lock);
    return room;
}

bool worlds_adopt(Worlds *worlds, const WorldRecord *record, int64_t fence) {
    pthread_mutex_lock(&worlds->lock);
    LiveWorld *world = look_up(&worlds->by_id, record->id) ? NULL : add(worlds, record, worlds->store, NULL);
    if (world) atomic_store(&live_world_hold(world)->fence, fence);
    pthread_mutex_unlock(&worlds->lock);
    bool is_queued = world && load_queue_add(&worlds->load_queue, world);
    if (world && !is_queued) live_world_evict(world, "there is no memory to load it");
    live_world_release(world);
    return is_queued;
}

bool worlds_open_adopted(Worlds *worlds) {
    LiveWorlds all = {0};
    bool has_unlisted = !worlds_list_all(worlds, &all);
    for (int32_t i = 0; i < all.count; i++) {
        if (atomic_load(&all.items[i]->is_listed)) continue;
        has_unlisted = true;
        live_world_wake(all.items[i]);
    }
    live_worlds_release(&all);
    return has_unlisted;
}

void live_worlds_release(LiveWorlds *list) {
    for (int32_t i = 0; i < list->count; i++) live_world_release(list->items[i]);
    free(list->items);
    *list = (LiveWorlds){0};
}

static LiveWorld *add_new(Worlds *worlds, const char *id, bool durable, Job *job) {
    if (atomic_load(&worlds->is_stopping)) {
        reply_shutting_down(&job->reply);
        return NULL;
    }
    if (worlds->by_id.count >= worlds->limits.max_worlds) {
        reply_fail(&job->reply, STATUS_EXHAUSTED, "", "the server has its limit of %d worlds; delete one, or raise %s",
                   worlds->limits.max_worlds, "--max-worlds");
        return NULL;
    }
    WorldRecord record = {.speed = 1};
    snprintf(record.id, sizeof record.id, "%s", id);
    randombytes_buf(&record.key, sizeof record.key);
    record.key = (record.key & INT64_MAX) | 1;
    LiveWorld *world = add(worlds, &record, durable ? worlds->store : NULL, job);
    if (!world) reply_no_memory(&job->reply);
    return world;
}

void worlds_create(Worlds *worlds, const char *id, bool durable, Job *job) {
    pthread_mutex_lock(&worlds->lock);
    LiveWorld *taken = look_up(&worlds->by_id, id);
    LiveWorld *world = taken ? taken : add_new(worlds, id, durable, job);
    if (world) live_world_hold(world);
    pthread_mutex_unlock(&worlds->lock);
    if (!world) {
        job->finish(job);
        return;
    }
    if (taken) {
        live_world_post(world, job);
    } else {
        live_world_wake(world);
    }
    live_world_release(world);
}

void worlds_forget(Worlds *worlds, LiveWorld *world) {
    pthread_mutex_lock(&worlds->lock);
    bool is_known = look_up(&worlds->by_id, world->id) == world;
    if (is_known) ARRAY_REMOVE(&worlds->by_id, lower_bound(&worlds->by_id, world->id), 1);
    pthread_mutex_unlock(&worlds->lock);
    if (!is_known) return;
    if (worlds->lease_provider) worlds->lease_provider->on_world_removed(worlds->lease_provider);
    live_world_release(world);
}
