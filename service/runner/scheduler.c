/* Runs the scheduler's threads. One idle worker sleeps until the first task is due, and the others sleep until they are
 * signalled. An elastic scheduler also has a monitor, which is awake only while no worker is to spare. */
#include "service/runner/scheduler.h"

#include "service/collections/container_of.h"
#include "service/collections/ring.h"
#include "service/platform/clock.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    Scheduler *scheduler;
    Task *task; /* The task that the worker runs, or NULL. */
    int64_t began_nanoseconds;
    bool is_slow; /* The monitor has found that the task is slow. */
    Ring link;    /* In `busy_workers`, while the worker has a task. */
} Worker;

struct Scheduler {
    SchedulerSize size;
    atomic_int_least64_t lost_nanoseconds; /* How far the fair clock is behind the real one. */
    pthread_t monitor;
    bool has_monitor;

    pthread_mutex_t lock; /* Guards the members below. */
    pthread_cond_t has_work, is_saturated, has_no_workers;
    Task *first;
    int64_t watched_nanoseconds; /* When the one worker that sleeps with a timeout will wake, or NEVER. */
    int32_t worker_count, busy_count, slow_count;
    Ring busy_workers;
    pthread_t last_ended; /* Each worker that ends joins the one before it, and scheduler_destroy joins the last. */
    bool has_last_ended, is_monitor_asleep, is_stopping;
};

static void wait_until(Scheduler *scheduler, pthread_cond_t *condition, int64_t nanoseconds) {
    pthread_cond_timedwait(condition, &scheduler->lock, &(struct timespec){nanoseconds / SECOND, nanoseconds % SECOND});
}

static bool needs_a_worker(const Scheduler *scheduler) {
    const Task *first = scheduler->first;
    return first && (first->due_nanoseconds < scheduler->watched_nanoseconds ||
                     first->due_nanoseconds <= clock_now_nanoseconds());
}

static void sleep_until_needed(Scheduler *scheduler) {
    if (!scheduler->first || scheduler->first->due_nanoseconds >= scheduler->watched_nanoseconds) {
        pthread_cond_wait(&scheduler->has_work, &scheduler->lock);
        return;
    }
    int64_t due = scheduler->watched_nanoseconds = scheduler->first->due_nanoseconds;
    wait_until(scheduler, &scheduler->has_work, due);
    if (scheduler->watched_nanoseconds == due) scheduler->watched_nanoseconds = NEVER;
}

static void assign_first_task(Scheduler *scheduler, Worker *worker, int64_t now) {
    worker->task = task_heap_pop(&scheduler->first);
    worker->began_nanoseconds = now;
    ring_append(&scheduler->busy_workers, &worker->link);
    if (++scheduler->busy_count >= scheduler->size.thread_count && scheduler->is_monitor_asleep)
        pthread_cond_signal(&scheduler->is_saturated);
    if (needs_a_worker(scheduler)) pthread_cond_signal(&scheduler->has_work);
}

/* Returns whether the task was slow. */
static bool run_task(Scheduler *scheduler, Worker *worker) {
    pthread_mutex_unlock(&scheduler->lock);
    worker->task->run(worker->task);
    pthread_mutex_lock(&scheduler->lock);
    bool was_slow = worker->is_slow;
    ring_remove(&worker->link);
    scheduler->busy_count--;
    scheduler->slow_count -= was_slow;
    assert(scheduler->slow_count >= 0 && scheduler->slow_count <= scheduler->busy_count);
    *worker = (Worker){.scheduler = scheduler};
    return was_slow;
}

static int32_t nimble_count(const Scheduler *scheduler) {
    return scheduler->worker_count - scheduler->slow_count;
}

/* A worker that is one too many ends. After a slow task it first takes one that is due, which is likely to be slow
 * too. */
static void run_tasks(Scheduler *scheduler, Worker *worker) {
    bool was_slow = worker->task && run_task(scheduler, worker);
    while (scheduler->first || !scheduler->is_stopping) {
        int64_t now = clock_now_nanoseconds();
        bool is_due = scheduler->first && (scheduler->is_stopping || scheduler->first->due_nanoseconds <= now);
        if (nimble_count(scheduler) > scheduler->size.thread_count && !(is_due && was_slow)) return;
        if (is_due) assign_first_task(scheduler, worker, now);
        if (!is_due) sleep_until_needed(scheduler);
        was_slow = is_due && run_task(scheduler, worker);
    }
}

static void *work(void *argument) {
    Worker *worker = argument;
    Scheduler *scheduler = worker->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    run_tasks(scheduler, worker);
    if (needs_a_worker(scheduler)) pthread_cond_signal(&scheduler->has_work);
    pthread_t before = scheduler->last_ended;
    bool has_before = scheduler->has_last_ended;
    scheduler->last_ended = pthread_self();
    scheduler->has_last_ended = true;
    if (--scheduler->worker_count == 0) pthread_cond_signal(&scheduler->has_no_workers);
    pthread_mutex_unlock(&scheduler->lock);
    free(worker);
    if (has_before) pthread_join(before, NULL);
    return NULL;
}

/* The caller holds the lock, so the worker does nothing yet. Returns NULL when no thread can be had. */
static Worker *start_worker(Scheduler *scheduler) {
    Worker *worker = malloc(sizeof *worker);
    if (!worker) return NULL;
    *worker = (Worker){.scheduler = scheduler};
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, worker) != 0) {
        free(worker);
        return NULL;
    }
    scheduler->worker_count++;
    return worker;
}

static void find_slow_workers(Scheduler *scheduler, int64_t now) {
    for (Ring *link = scheduler->busy_workers.previous; link != &scheduler->busy_workers; link = link->previous) {
        Worker *worker = CONTAINER_OF(link, Worker, link);
        if (worker->is_slow) break; /* The list is in the order of beginning, so all before it are slow too. */
        worker->is_slow = now - worker->began_nanoseconds >= scheduler->size.slow_nanoseconds;
        scheduler->slow_count += worker->is_slow;
    }
}

/* The more workers are slow, the more are added at once, so that a long queue of slow tasks is soon passed. */
static void replace_slow_workers(Scheduler *scheduler, int64_t now) {
    const SchedulerSize *size = &scheduler->size;
    int32_t wanted = scheduler->slow_count > size->thread_count ? scheduler->slow_count : size->thread_count;
    while (scheduler->first && scheduler->first->due_nanoseconds <= now && nimble_count(scheduler) < wanted &&
           scheduler->busy_count == scheduler->worker_count && scheduler->worker_count < size->max_thread_count) {
        Worker *worker = start_worker(scheduler);
        if (!worker) return;
        assign_first_task(scheduler, worker, now);
    }
}

static void slow_down_fair_clock(Scheduler *scheduler, int64_t elapsed) {
    int32_t extra_count = scheduler->busy_count - scheduler->size.thread_count;
    if (extra_count > 0) atomic_fetch_add(&scheduler->lost_nanoseconds, elapsed * extra_count / scheduler->busy_count);
}

static void *monitor(void *argument) {
    Scheduler *scheduler = argument;
    pthread_mutex_lock(&scheduler->lock);
    while (!scheduler->is_stopping) {
        scheduler->is_monitor_asleep = scheduler->busy_count < scheduler->size.thread_count;
        if (scheduler->is_monitor_asleep) pthread_cond_wait(&scheduler->is_saturated, &scheduler->lock);
        scheduler->is_monitor_asleep = false;
        int64_t before = clock_now_nanoseconds();
        if (!scheduler->is_stopping)
            wait_until(scheduler, &scheduler->is_saturated, before + scheduler->size.slow_nanoseconds / 2);
        int64_t now = clock_now_nanoseconds();
        slow_down_fair_clock(scheduler, now - before);
        find_slow_workers(scheduler, now);
        replace_slow_workers(scheduler, now);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

static bool start_threads(Scheduler *scheduler) {
    const SchedulerSize *size = &scheduler->size;
    pthread_mutex_lock(&scheduler->lock);
    while (scheduler->worker_count < size->thread_count && start_worker(scheduler)) continue;
    bool has_workers = scheduler->worker_count == size->thread_count;
    pthread_mutex_unlock(&scheduler->lock);
    if (!has_workers || size->max_thread_count == size->thread_count) return has_workers;
    return scheduler->has_monitor = pthread_create(&scheduler->monitor, NULL, monitor, scheduler) == 0;
}

Scheduler *scheduler_create_elastic(SchedulerSize size, MusterError *error) {
    assert(size.thread_count > 0 && size.max_thread_count >= size.thread_count);
    Scheduler *scheduler = malloc(sizeof *scheduler);
    if (!scheduler) {
        muster_fail_memory(error);
        return NULL;
    }
    *scheduler = (Scheduler){size, .lock = PTHREAD_MUTEX_INITIALIZER, .has_no_workers = PTHREAD_COND_INITIALIZER,
                             .watched_nanoseconds = NEVER};
    ring_init(&scheduler->busy_workers);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&scheduler->has_work, &attributes);
    pthread_cond_init(&scheduler->is_saturated, &attributes);
    pthread_condattr_destroy(&attributes);
    if (start_threads(scheduler)) return scheduler;
    scheduler_destroy(scheduler);
    muster_fail(error, MUSTER_OUT_OF_MEMORY, "", "cannot start %d threads; lower --threads", size.thread_count);
    return NULL;
}

Scheduler *scheduler_create(int32_t thread_count, MusterError *error) {
    return scheduler_create_elastic((SchedulerSize){thread_count, .max_thread_count = thread_count}, error);
}

void scheduler_destroy(Scheduler *scheduler) {
    pthread_mutex_lock(&scheduler->lock);
    scheduler->is_stopping = true;
    pthread_cond_broadcast(&scheduler->has_work);
    pthread_cond_signal(&scheduler->is_saturated);
    while (scheduler->worker_count > 0) pthread_cond_wait(&scheduler->has_no_workers, &scheduler->lock);
    pthread_mutex_unlock(&scheduler->lock);
    if (scheduler->has_monitor) pthread_join(scheduler->monitor, NULL);
    if (scheduler->has_last_ended) pthread_join(scheduler->last_ended, NULL);
    assert(!scheduler->first);
    pthread_cond_destroy(&scheduler->has_no_workers);
    pthread_cond_destroy(&scheduler->is_saturated);
    pthread_cond_destroy(&scheduler->has_work);
    pthread_mutex_destroy(&scheduler->lock);
    free(scheduler);
}

void scheduler_post(Scheduler *scheduler, Task *task) {
    scheduler_post_at(scheduler, task, 0);
}

void scheduler_post_at(Scheduler *scheduler, Task *task, int64_t due_nanoseconds) {
    int64_t now = clock_now_nanoseconds();
    pthread_mutex_lock(&scheduler->lock);
    task_heap_push(&scheduler->first, task, due_nanoseconds > now ? due_nanoseconds : now);
    if (needs_a_worker(scheduler)) pthread_cond_signal(&scheduler->has_work);
    pthread_mutex_unlock(&scheduler->lock);
}

void scheduler_run_now(Scheduler *scheduler, Task *task) {
    int64_t now = clock_now_nanoseconds();
    pthread_mutex_lock(&scheduler->lock);
    if (task_heap_bring_forward(&scheduler->first, task, now)) pthread_cond_signal(&scheduler->has_work);
    pthread_mutex_unlock(&scheduler->lock);
}

int64_t scheduler_fair_nanoseconds(const Scheduler *scheduler) {
    return clock_coarse_nanoseconds() - atomic_load_explicit(&scheduler->lost_nanoseconds, memory_order_relaxed);
}
