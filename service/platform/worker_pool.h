/* The threads behind MusterParallelFor, shared by all worlds. */
#pragma once

#include "muster/base.h"

enum { WORKER_POOL_MAX_THREADS = 256 };

typedef struct WorkerPool WorkerPool;

/* `thread_count` includes the thread that calls `run`, so 1 starts none. 0 is one for each core that this process may
 * use. Workers block all signals. NULL on failure. */
WorkerPool *worker_pool_create(int32_t thread_count, MusterError *error);
/* No `run` may be under way. */
void worker_pool_destroy(WorkerPool *pool);

int32_t worker_pool_thread_count(const WorkerPool *pool);

/* Several threads may call its `run` at once, and so may a task. */
MusterParallelFor worker_pool_parallel_for(WorkerPool *pool);
