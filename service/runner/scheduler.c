/* Keeps the waiting tasks in a pairing heap, ordered by due time. One idle thread sleeps until the first task is due,
 * and the others sleep until they are signalled. */
#include "service/runner/scheduler.h"

#include "service/platform/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct Scheduler {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Task *first;
    int64_t watched_nanoseconds; /* When the one thread that sleeps with a timeout will wake, or NEVER. */
    bool is_stopping;
    int32_t thread_count;
    pthread_t threads[];
};

static Task *meld(Task *left, Task *right) {
    if (!left || !right) return left ? left : right;
    Task *parent = right->due_nanoseconds < left->due_nanoseconds ? right : left;
    Task *child = parent == left ? right : left;
    child->sibling = parent->child;
    if (child->sibling) child->sibling->before = child;
    child->before = parent;
    parent->child = child;
    return parent;
}

static Task *detach_first(Task **list) {
    Task *task = *list;
    if (!task) return NULL;
    *list = task->sibling;
    task->sibling = task->before = NULL;
    return task;
}

static Task *meld_siblings(Task *list) {
    Task *pairs = NULL, *root = NULL;
    while (list) {
        Task *left = detach_first(&list);
        Task *pair = meld(left, detach_first(&list));
        pair->sibling = pairs;
        pairs = pair;
    }
    while (pairs) root = meld(root, detach_first(&pairs));
    return root;
}

static void cut_from_parent(Task *task) {
    *(task->before->child == task ? &task->before->child : &task->before->sibling) = task->sibling;
    if (task->sibling) task->sibling->before = task->before;
    task->sibling = task->before = NULL;
}

static bool needs_a_thread(const Scheduler *scheduler) {
    const Task *first = scheduler->first;
    return first && (first->due_nanoseconds < scheduler->watched_nanoseconds ||
                     first->due_nanoseconds <= clock_now_nanoseconds());
}

static void sleep_until_needed(Scheduler *scheduler) {
    if (!scheduler->first || scheduler->first->due_nanoseconds >= scheduler->watched_nanoseconds) {
        pthread_cond_wait(&scheduler->changed, &scheduler->lock);
        return;
    }
    int64_t due = scheduler->watched_nanoseconds = scheduler->first->due_nanoseconds;
    pthread_cond_timedwait(&scheduler->changed, &scheduler->lock, &(struct timespec){due / SECOND, due % SECOND});
    if (scheduler->watched_nanoseconds == due) scheduler->watched_nanoseconds = NEVER;
}

static void *work(void *argument) {
    Scheduler *scheduler = argument;
    pthread_mutex_lock(&scheduler->lock);
    while (scheduler->first || !scheduler->is_stopping) {
        Task *task = scheduler->first;
        if (!task || (!scheduler->is_stopping && task->due_nanoseconds > clock_now_nanoseconds())) {
            sleep_until_needed(scheduler);
            continue;
        }
        scheduler->first = meld_siblings(task->child);
        task->is_waiting = false;
        if (needs_a_thread(scheduler)) pthread_cond_signal(&scheduler->changed);
        pthread_mutex_unlock(&scheduler->lock);
        task->run(task);
        pthread_mutex_lock(&scheduler->lock);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

Scheduler *scheduler_create(int32_t thread_count, MusterError *error) {
    Scheduler *scheduler = calloc(1, sizeof *scheduler + (size_t)thread_count * sizeof(pthread_t));
    if (!scheduler) {
        muster_fail_memory(error);
        return NULL;
    }
    scheduler->watched_nanoseconds = NEVER;
    pthread_mutex_init(&scheduler->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&scheduler->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    for (; scheduler->thread_count < thread_count; scheduler->thread_count++) {
        if (pthread_create(&scheduler->threads[scheduler->thread_count], NULL, work, scheduler) == 0) continue;
        scheduler_destroy(scheduler);
        muster_fail(error, MUSTER_OUT_OF_MEMORY, "", "cannot start %d threads; lower --threads", thread_count);
        return NULL;
    }
    return scheduler;
}

void scheduler_destroy(Scheduler *scheduler) {
    pthread_mutex_lock(&scheduler->lock);
    scheduler->is_stopping = true;
    pthread_cond_broadcast(&scheduler->changed);
    pthread_mutex_unlock(&scheduler->lock);
    for (int32_t i = 0; i < scheduler->thread_count; i++) pthread_join(scheduler->threads[i], NULL);
    pthread_cond_destroy(&scheduler->changed);
    pthread_mutex_destroy(&scheduler->lock);
    free(scheduler);
}

void scheduler_post(Scheduler *scheduler, Task *task) {
    scheduler_post_at(scheduler, task, 0);
}

void scheduler_post_at(Scheduler *scheduler, Task *task, int64_t due_nanoseconds) {
    int64_t now = clock_now_nanoseconds();
    pthread_mutex_lock(&scheduler->lock);
    *task =
        (Task){.run = task->run, .due_nanoseconds = due_nanoseconds > now ? due_nanoseconds : now, .is_waiting = true};
    scheduler->first = meld(scheduler->first, task);
    if (needs_a_thread(scheduler)) pthread_cond_signal(&scheduler->changed);
    pthread_mutex_unlock(&scheduler->lock);
}

void scheduler_run_now(Scheduler *scheduler, Task *task) {
    int64_t now = clock_now_nanoseconds();
    pthread_mutex_lock(&scheduler->lock);
    if (task->is_waiting && task->due_nanoseconds > now) {
        task->due_nanoseconds = now;
        if (task != scheduler->first) {
            cut_from_parent(task);
            scheduler->first = meld(scheduler->first, task);
        }
        pthread_cond_signal(&scheduler->changed);
    }
    pthread_mutex_unlock(&scheduler->lock);
}
