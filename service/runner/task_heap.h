/* A task is a function that is due at some time. Waiting tasks are kept in a pairing heap, which is named by its first
 * task, or by NULL when it is empty. */
#pragma once

#include "muster/base.h"

typedef struct Task Task;

/* Set `run` and leave the rest zero. A task may be posted again, or freed, as soon as it has begun to run. */
struct Task {
    void (*run)(Task *task);
    int64_t due_nanoseconds;
    Task *child, *sibling, *before; /* The task's links in the heap, so that posting allocates nothing. */
    bool is_waiting;
};

void task_heap_push(Task **first, Task *task, int64_t due_nanoseconds);
/* Takes the first task out of a heap that is not empty. */
Task *task_heap_pop(Task **first);
/* Makes a waiting task due by this time, and tells whether that changed anything. */
bool task_heap_bring_forward(Task **first, Task *task, int64_t due_nanoseconds);
