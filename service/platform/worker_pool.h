/* The worker pool is the set of threads that run the core's parallel loops (MusterParallelFor). All worlds share it. */
#pragma once

#include "muster/base.h"

enum { WORKER_POOL_MAX_THREADS = 256 };

typedef struct WorkerPool WorkerPool;

/* Starts a pool, or returns NULL. `thread_count` includes the thread that calls `run`, so 1 starts no workers, and 0
 * means one thread for each core that this process may use. Workers block all signals. */
WorkerPool *worker_pool_create(int32_t thread_count, MusterError *error);
/* Stops the workers. No call of `run` may be under way. */
void worker_pool_destroy(WorkerPool *pool);

int32_t worker_pool_thread_count(const WorkerPool *pool);

/* Returns the pool as the core takes it. Several threads may call its `run` at once, and calls may be nested. */
MusterParallelFor worker_pool_parallel_for(WorkerPool *pool);
