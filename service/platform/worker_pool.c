/* Runs parallel loops. The caller posts its loop, works on it itself, and then waits for the workers that joined in. So
 * a loop never waits for a worker to become free or to wake, and a busy machine costs speed but never progress.
 *
 * Each thread begins with the same share of every loop, and helps with the other shares when its own is done. The
 * phases of a tick cut the agents alike, so a thread mostly finds its part of them in its own cache. */
#include "service/platform/worker_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "service/platform/clock.h"
#include "service/platform/machine.h"

/* A worker spins for longer than the serial stretches between the phases of a large tick, but for far less than the
 * pause between ticks. */
enum { SPIN_NANOSECONDS = 200000, PAUSES_PER_YIELD = 64 };

enum { MOST_SHARES = 64, CACHE_LINE_BYTES = 64 };

typedef struct {
    _Alignas(CACHE_LINE_BYTES) atomic_llong next_index;
    long long end;
} Share;

typedef struct ParallelLoop {
    MusterTask *task;
    void *argument;
    int32_t share_count;
    Share *shares;
    atomic_bool is_handed_out; /* Every index has been taken. */
    /* How many workers are running this loop. It changes under the lock, and the loop stays on its caller's stack until
     * it is 0. */
    atomic_uint helper_count;
    struct ParallelLoop *next;
} ParallelLoop;

struct WorkerPool {
    pthread_mutex_t lock;
    pthread_cond_t loop_posted, helper_left;
    ParallelLoop *loops;
    /* Rises with each loop that is posted. It changes under the lock, and spinning workers read it without. */
    atomic_uint post_count;
    bool is_stopping;
    int32_t worker_count;
    atomic_int started_count; /* Each worker takes its number from this. A caller has the number 0. */
    pthread_t workers[WORKER_POOL_MAX_THREADS];
};

static void pause_briefly(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Spins briefly until the value changes, which is much quicker than to sleep and be woken. The thread yields as it
 * spins, in case the thread that it waits for needs this very core. */
static bool spin_until_changed(const atomic_uint *watched, unsigned seen) {
    int64_t deadline = clock_now_nanoseconds() + SPIN_NANOSECONDS;
    do {
        for (int i = 0; i < PAUSES_PER_YIELD; i++) {
            if (atomic_load(watched) != seen) return true;
            pause_briefly();
        }
        sched_yield();
    } while (clock_now_nanoseconds() < deadline);
    return false;
}

/* The lock is held for a few instructions at a time, so it is worth trying again before going to sleep on it. */
static void lock(WorkerPool *pool) {
    for (int i = 0; i < PAUSES_PER_YIELD; i++) {
        if (pthread_mutex_trylock(&pool->lock) == 0) return;
        pause_briefly();
    }
    pthread_mutex_lock(&pool->lock);
}

static void unlock(WorkerPool *pool) {
    pthread_mutex_unlock(&pool->lock);
}

static void work_on(ParallelLoop *loop, int32_t thread_number) {
    for (int32_t i = 0; i < loop->share_count && !loop->is_handed_out; i++) {
        Share *share = &loop->shares[(thread_number + i) % loop->share_count];
        for (long long index; (index = atomic_fetch_add(&share->next_index, 1)) < share->end;)
            loop->task(loop->argument, (int32_t)index);
    }
    loop->is_handed_out = true;
}

static ParallelLoop *find_open_loop(const WorkerPool *pool) {
    ParallelLoop *loop = pool->loops;
    while (loop && loop->is_handed_out) loop = loop->next;
    return loop;
}

/* This function and wait_for_loop are entered and left with the lock held. */
static void help_with(WorkerPool *pool, ParallelLoop *loop, int32_t thread_number) {
    atomic_fetch_add(&loop->helper_count, 1);
    unlock(pool);
    work_on(loop, thread_number);
    lock(pool);
    if (atomic_fetch_sub(&loop->helper_count, 1) == 1) pthread_cond_broadcast(&pool->helper_left);
}

static void wait_for_loop(WorkerPool *pool) {
    unsigned seen = atomic_load(&pool->post_count);
    unlock(pool);
    spin_until_changed(&pool->post_count, seen);
    lock(pool);
    while (atomic_load(&pool->post_count) == seen) pthread_cond_wait(&pool->loop_posted, &pool->lock);
}

static void *worker_main(void *argument) {
    WorkerPool *pool = argument;
    int32_t number = ++pool->started_count;
    lock(pool);
    while (!pool->is_stopping) {
        ParallelLoop *loop = find_open_loop(pool);
        if (loop)
            help_with(pool, loop, number);
        else
            wait_for_loop(pool);
    }
    unlock(pool);
    return NULL;
}

static void post(WorkerPool *pool, ParallelLoop *loop, int32_t count) {
    lock(pool);
    loop->next = pool->loops;
    pool->loops = loop;
    atomic_fetch_add(&pool->post_count, 1);
    unlock(pool);
    for (int32_t i = 0; i < count - 1 && i < pool->worker_count; i++) pthread_cond_signal(&pool->loop_posted);
}

static void withdraw(WorkerPool *pool, const ParallelLoop *loop) {
    lock(pool);
    ParallelLoop **link = &pool->loops;
    while (*link != loop) link = &(*link)->next;
    *link = loop->next;
    unlock(pool);
}

static void wait_for_helpers(WorkerPool *pool, const ParallelLoop *loop) {
    unsigned helper_count = atomic_load(&loop->helper_count);
    while (helper_count > 0 && spin_until_changed(&loop->helper_count, helper_count))
        helper_count = atomic_load(&loop->helper_count);
    if (helper_count == 0) return;
    lock(pool);
    while (atomic_load(&loop->helper_count) > 0) pthread_cond_wait(&pool->helper_left, &pool->lock);
    unlock(pool);
}

static void run(void *context, int32_t count, MusterTask *task, void *argument) {
    WorkerPool *pool = context;
    if (count <= 1 || pool->worker_count == 0) {
        for (int32_t index = 0; index < count; index++) task(argument, index);
        return;
    }
    Share shares[MOST_SHARES];
    ParallelLoop loop = {task, argument, pool->worker_count < MOST_SHARES ? pool->worker_count + 1 : MOST_SHARES,
                         .shares = shares};
    for (long long i = 0; i < loop.share_count; i++) {
        atomic_init(&shares[i].next_index, i * count / loop.share_count);
        shares[i].end = (i + 1) * count / loop.share_count;
    }
    post(pool, &loop, count);
    work_on(&loop, 0);
    withdraw(pool, &loop);
    wait_for_helpers(pool, &loop);
}

/* A new thread inherits its creator's signal mask, and signals are for the program's own threads to handle. */
static bool start_workers(WorkerPool *pool, int32_t count) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->worker_count < count && !pthread_create(&pool->workers[pool->worker_count], NULL, worker_main, pool))
        pthread_setname_np(pool->workers[pool->worker_count++], "muster-worker");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pool->worker_count == count;
}

WorkerPool *worker_pool_create(int32_t thread_count, MusterError *error) {
    if (thread_count <= 0) thread_count = machine_core_count();
    if (thread_count > WORKER_POOL_MAX_THREADS) thread_count = WORKER_POOL_MAX_THREADS;
    WorkerPool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        muster_fail_memory(error);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->loop_posted, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    if (start_workers(pool, thread_count - 1)) return pool;
    worker_pool_destroy(pool);
    muster_fail(error, MUSTER_OUT_OF_MEMORY, "", "cannot start %d threads; ask for fewer", thread_count);
    return NULL;
}

void worker_pool_destroy(WorkerPool *pool) {
    if (!pool) return;
    lock(pool);
    pool->is_stopping = true;
    atomic_fetch_add(&pool->post_count, 1);
    pthread_cond_broadcast(&pool->loop_posted);
    unlock(pool);
    for (int32_t i = 0; i < pool->worker_count; i++) pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->loop_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int32_t worker_pool_thread_count(const WorkerPool *pool) {
    return pool->worker_count + 1;
}

MusterParallelFor worker_pool_parallel_for(WorkerPool *pool) {
    return (MusterParallelFor){.run = run, .context = pool};
}
