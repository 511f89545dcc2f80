/* The threads on which worlds take turns, and on which all else runs that is too slow for an HTTP thread. */
#pragma once

#include "muster/base.h"

typedef struct Task Task;

/* Set `run` and leave the rest zero. A task may be posted again, or freed, as soon as it has begun to run. */
struct Task {
    void (*run)(Task *task);
    int64_t due_nanoseconds;
    Task *child, *sibling, *before; /* Its place in a pairing heap, which needs no memory of its own. */
    bool is_waiting;
};

typedef struct Scheduler Scheduler;

Scheduler *scheduler_create(int32_t thread_count, MusterError *error);
/* Runs the tasks that are left, without waiting for their times. */
void scheduler_destroy(Scheduler *scheduler);

/* Tasks run in the order of their times, so one that posts itself again goes behind those that are due. */
void scheduler_post(Scheduler *scheduler, Task *task);
void scheduler_post_at(Scheduler *scheduler, Task *task, int64_t due_nanoseconds);
/* Makes a waiting task due now. Does nothing to any other. */
void scheduler_hasten(Scheduler *scheduler, Task *task);
