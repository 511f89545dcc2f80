/* A scheduler is a pool of threads that run tasks at their due times. Worlds take their turns on one, and other work
 * that is too slow for an HTTP thread runs on one too. */
#pragma once

#include "muster/base.h"

typedef struct Task Task;

/* A function to run on a scheduler. Set `run` and leave the rest zero. A task may be posted again, or freed, as soon as
 * it has begun to run. */
struct Task {
    void (*run)(Task *task);
    int64_t due_nanoseconds;
    Task *child, *sibling, *before; /* The task's links in the heap, so that posting allocates nothing. */
    bool is_waiting;
};

typedef struct Scheduler Scheduler;

Scheduler *scheduler_create(int32_t thread_count, MusterError *error);
/* Runs the tasks that are left without waiting for their due times, and then stops the threads. */
void scheduler_destroy(Scheduler *scheduler);

/* Tasks run in the order of their due times, so a task that posts itself again goes behind those that are due
 * already. */
void scheduler_post(Scheduler *scheduler, Task *task);
void scheduler_post_at(Scheduler *scheduler, Task *task, int64_t due_nanoseconds);
/* Makes a waiting task due now, and does nothing to a task that is not waiting. */
void scheduler_run_now(Scheduler *scheduler, Task *task);
