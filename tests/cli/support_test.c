/* The worker pool, the memory budget and the machine's limits. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "program.h"
#include "service/platform/machine.h"
#include "service/platform/memory_budget.h"
#include "service/platform/worker_pool.h"

enum { THREADS = 4, ROUNDS = 2000, MOST_TASKS = 17 };

typedef struct {
    MusterParallelFor parallel;
    int counts[MOST_TASKS]; /* Plain, so that the thread sanitizer sees any gap in the pool's ordering. */
    int miscounts;
} Caller;

static void count(void *argument, int32_t index) {
    ((Caller *)argument)->counts[index]++;
}

static void *call_repeatedly(void *argument) {
    Caller *caller = argument;
    for (int round = 0; round < ROUNDS; round++) {
        int task_count = round % (MOST_TASKS + 1);
        memset(caller->counts, 0, sizeof caller->counts);
        caller->parallel.run(caller->parallel.context, task_count, count, caller);
        for (int i = 0; i < MOST_TASKS; i++) caller->miscounts += caller->counts[i] != (i < task_count);
    }
    return NULL;
}

static void call_from_task(void *callers, int32_t index) {
    call_repeatedly((Caller *)callers + index);
}

static void each_task_runs_once_whoever_calls(void **state) {
    (void)state;
    WorkerPool *pool = worker_pool_create(THREADS, &(MusterError){0});
    MusterParallelFor parallel = worker_pool_parallel_for(pool);
    Caller callers[3] = {{.parallel = parallel}, {.parallel = parallel}, {.parallel = parallel}};
    pthread_t outsider;
    assert_int_equal(pthread_create(&outsider, NULL, call_repeatedly, &callers[2]), 0);
    parallel.run(parallel.context, 2, call_from_task, callers);
    pthread_join(outsider, NULL);
    for (size_t i = 0; i < MUSTER_COUNT_OF(callers); i++) assert_int_equal(callers[i].miscounts, 0);
    worker_pool_destroy(pool);
}

static void meet(void *barrier, int32_t index) {
    (void)index;
    pthread_barrier_wait(barrier);
}

/* This ends only if all threads hold a task at once. */
static void every_thread_takes_part(void **state) {
    (void)state;
    WorkerPool *pool = worker_pool_create(THREADS, &(MusterError){0});
    assert_int_equal(worker_pool_thread_count(pool), THREADS);
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    MusterParallelFor parallel = worker_pool_parallel_for(pool);
    for (int round = 0; round < 200; round++) parallel.run(parallel.context, THREADS, meet, &barrier);
    worker_pool_destroy(pool);
    pthread_barrier_destroy(&barrier);
}

static void a_budget_refuses_and_recovers(void **state) {
    (void)state;
    MemoryBudget budget;
    memory_budget_init(&budget, 1000);
    MusterAllocator allocator = memory_budget_allocator(&budget);
    void *block = allocator.resize(allocator.context, NULL, 0, 600);
    assert_null(allocator.resize(allocator.context, NULL, 0, 401));
    assert_null(allocator.resize(allocator.context, block, 600, SIZE_MAX));
    block = allocator.resize(allocator.context, block, 600, 1000);
    assert_non_null(block);
    block = allocator.resize(allocator.context, block, 1000, 10);
    assert_int_equal(memory_budget_used_bytes(&budget), 10);
    allocator.resize(allocator.context, block, 10, 0);
    assert_int_equal(memory_budget_used_bytes(&budget), 0);
}

static CgroupLimits limits_after(Program *program, const char *command) {
    program_run(program, 0, command);
    char membership[64];
    snprintf(membership, sizeof membership, "%s/groups", program->folder);
    return machine_cgroup_limits(membership, program->folder);
}

static void the_tightest_cgroup_limit_counts(void **state) {
    CgroupLimits limits = limits_after(*state, "mkdir -p a/b; echo 0::/a/b >groups; echo max 100000 >a/b/cpu.max");
    assert_true(isinf(limits.cores) && isinf(limits.memory_bytes));
    limits = limits_after(*state, "echo 150000 100000 >a/cpu.max; echo 9000 >a/b/memory.max; echo 5000 >memory.max");
    assert_true(limits.cores == 1.5 && limits.memory_bytes == 5000);
    limits = limits_after(*state, "printf '4:memory:/box\\n3:cpu:/box\\n' >groups; mkdir memory cpu; rm memory.max;"
                                  "echo 7000 >memory/memory.limit_in_bytes;"
                                  "echo 50000 >cpu/cpu.cfs_quota_us; echo 100000 >cpu/cpu.cfs_period_us");
    assert_true(limits.cores == 0.5 && limits.memory_bytes == 7000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_whoever_calls),
        cmocka_unit_test(every_thread_takes_part),
        cmocka_unit_test(a_budget_refuses_and_recovers),
        cmocka_unit_test(the_tightest_cgroup_limit_counts),
    };
    return cmocka_run_group_tests(tests, program_set_up, program_tear_down);
}
