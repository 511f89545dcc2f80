/* A scheduler is a pool of threads that run tasks at their due times. Worlds take their turns on one, and other work
 * that is too slow for an HTTP thread runs on one too. */
#pragma once

#include "service/runner/task_heap.h"

typedef struct Scheduler Scheduler;

/* Creates a scheduler with a fixed number of threads. */
Scheduler *scheduler_create(int32_t thread_count, MusterError *error);

/* An elastic scheduler keeps slow tasks from holding up the others. When tasks are overdue, it replaces each thread
 * that has been in one task for `slow_nanoseconds`, and it ends the extra threads when they are no longer needed. */
typedef struct {
    int32_t thread_count, max_thread_count;
    int64_t slow_nanoseconds;
} SchedulerSize;

Scheduler *scheduler_create_elastic(SchedulerSize size, MusterError *error);
/* Runs the tasks that are left without waiting for their due times, and then stops the threads. */
void scheduler_destroy(Scheduler *scheduler);

/* Tasks run in the order of their due times, so a task that posts itself again goes behind those that are due
 * already. */
void scheduler_post(Scheduler *scheduler, Task *task);
void scheduler_post_at(Scheduler *scheduler, Task *task, int64_t due_nanoseconds);
/* Makes a waiting task due now, and does nothing to a task that is not waiting. */
void scheduler_run_now(Scheduler *scheduler, Task *task);

/* Reads a coarse clock that slows down in proportion while extra threads share the CPU. So a time limit on this clock
 * allows a task as much work as if it had waited for one of the usual threads. Any thread may read it, cheaply. */
int64_t scheduler_fair_nanoseconds(const Scheduler *scheduler);
