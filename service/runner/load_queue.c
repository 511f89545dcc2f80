/* Posts an empty job to each world in turn, since a world loads itself before its first job. */
#include "service/runner/load_queue.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/runner/live_world.h"

#include <stdlib.h>

/* When no load ends, another begins all the same, after this long for each that is under way. So slow worlds hold up
 * the others only briefly, and yet a great many of them do not all load at once. */
#define STAGGER_NANOSECONDS (10 * MILLISECOND)

typedef struct {
    Job job;
    LoadQueue *queue;
    LiveWorld *world;
} QueuedLoad;

/* Returns the next job, if its time has come. The caller holds the lock. */
static Job *take_due_job(LoadQueue *queue) {
    if (!queue->waiting.first) return NULL;
    int64_t now = clock_now_nanoseconds();
    int64_t due = queue->last_start_nanoseconds + queue->loading_count * STAGGER_NANOSECONDS;
    if (queue->loading_count < queue->usual_count || now >= due) {
        queue->loading_count++;
        queue->last_start_nanoseconds = now;
        return job_list_pop(&queue->waiting);
    }
    if (!queue->is_timer_posted) scheduler_post_at(queue->scheduler, &queue->timer, due);
    queue->is_timer_posted = true;
    return NULL;
}

/* The caller holds the lock, which this releases. */
static void start_due_loads(LoadQueue *queue) {
    JobList due = {0};
    for (Job *job = take_due_job(queue); job; job = take_due_job(queue)) job_list_push(&due, job);
    pthread_mutex_unlock(&queue->lock);
    for (Job *job = job_list_pop(&due); job; job = job_list_pop(&due)) {
        LiveWorld *world = CONTAINER_OF(job, QueuedLoad, job)->world;
        live_world_post(world, job);
        live_world_release(world);
    }
}

static void run_timer(Task *task) {
    LoadQueue *queue = CONTAINER_OF(task, LoadQueue, timer);
    pthread_mutex_lock(&queue->lock);
    queue->is_timer_posted = false;
    start_due_loads(queue);
}

static void finish_load(Job *job) {
    QueuedLoad *load = CONTAINER_OF(job, QueuedLoad, job);
    LoadQueue *queue = load->queue;
    reply_free(&job->reply);
    free(load);
    pthread_mutex_lock(&queue->lock);
    queue->loading_count--;
    start_due_loads(queue);
}

void load_queue_init(LoadQueue *queue, Scheduler *scheduler, int32_t usual_count) {
    *queue = (LoadQueue){scheduler, usual_count, PTHREAD_MUTEX_INITIALIZER, .timer.run = run_timer};
}

bool load_queue_add(LoadQueue *queue, LiveWorld *world) {
    QueuedLoad *load = malloc(sizeof *load);
    if (!load) return false;
    *load = (QueuedLoad){{.type = &await_load_job, .finish = finish_load}, queue, live_world_hold(world)};
    pthread_mutex_lock(&queue->lock);
    if (queue->loading_count == 0) queue->began_nanoseconds = clock_now_nanoseconds();
    job_list_push(&queue->waiting, &load->job);
    start_due_loads(queue);
    return true;
}

int64_t load_queue_busy_since(LoadQueue *queue) {
    pthread_mutex_lock(&queue->lock);
    int64_t since = queue->loading_count > 0 ? queue->began_nanoseconds : NEVER;
    pthread_mutex_unlock(&queue->lock);
    return since;
}
