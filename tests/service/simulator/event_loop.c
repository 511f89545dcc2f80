/* Stands in for the clock, the schedulers and the source of randomness. All tasks wait in one list, and chance decides
 * which of those that are due runs next. */
#include "simulator.h"

#include <semaphore.h>
#include <sodium.h>
#include <stdlib.h>

enum { MOST_TASKS = 1024, MOST_SCHEDULERS = 8 };

struct Scheduler {
    char unused;
};

typedef struct {
    Task *task;
    const Scheduler *scheduler; /* NULL for a task of the simulator's own. */
    int64_t due;
} Waiting;

static struct {
    uint64_t dice;
    atomic_int_least64_t now;
} * shared;

static Waiting waiting[MOST_TASKS];
static int waiting_count;
static _Thread_local bool is_loop_thread, runs_server_code;

int64_t roll(int64_t low, int64_t high) {
    shared->dice = shared->dice * 6364136223846793005U + 1442695040888963407U;
    return low + (int64_t)((shared->dice >> 24) % (uint64_t)(high - low + 1));
}

bool one_in(int64_t odds) {
    return odds > 0 && roll(1, odds) == 1;
}

static uint32_t random_word(void) {
    return (uint32_t)roll(0, UINT32_MAX);
}

static void random_bytes(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)roll(0, UINT8_MAX);
}

void event_loop_begin_seed(uint64_t seed) {
    static randombytes_implementation seeded = {.random = random_word, .buf = random_bytes};
    randombytes_set_implementation(&seeded);
    shared = share_memory_between_lives(sizeof *shared);
    shared->dice = seed;
    shared->now = 1000 * SECOND;
    is_loop_thread = true;
}

int64_t clock_now_nanoseconds(void) {
    return shared->now;
}

double clock_now_seconds(void) {
    return (double)shared->now / SECOND;
}

double clock_cpu_seconds(void) {
    return clock_now_seconds();
}

void pass_time(int64_t nanoseconds) {
    shared->now += nanoseconds;
}

bool set_in_server(bool is_in_server) {
    bool was_in_server = runs_server_code;
    runs_server_code = is_in_server;
    return was_in_server;
}

bool is_in_server(void) {
    return runs_server_code;
}

static Waiting *find(const Task *task) {
    for (int i = 0; i < waiting_count; i++) {
        if (waiting[i].task == task) return &waiting[i];
    }
    return NULL;
}

void scheduler_post_at(Scheduler *scheduler, Task *task, int64_t due_nanoseconds) {
    CHECK(!find(task), "a task was posted twice");
    CHECK(waiting_count < MOST_TASKS, "tasks pile up");
    waiting[waiting_count++] = (Waiting){task, scheduler, due_nanoseconds};
}

void scheduler_post(Scheduler *scheduler, Task *task) {
    scheduler_post_at(scheduler, task, 0);
}

void scheduler_run_now(Scheduler *scheduler, Task *task) {
    (void)scheduler;
    if (find(task)) find(task)->due = 0;
}

void run_after(Task *task, int64_t nanoseconds) {
    if (!find(task)) scheduler_post(NULL, task);
    find(task)->due = shared->now + nanoseconds;
}

static void run(Waiting *chosen) {
    Waiting taken = *chosen;
    *chosen = waiting[--waiting_count];
    pass_time(roll(1, 200) * MICROSECOND);
    bool was_in_server = set_in_server(taken.scheduler);
    maybe_crash();
    taken.task->run(taken.task);
    set_in_server(was_in_server);
}

void run_one_task(void) {
    int64_t first_due = shared->now + SECOND;
    for (int i = 0; i < waiting_count; i++) first_due = min_int64(first_due, waiting[i].due);
    if (first_due > shared->now) shared->now = first_due;
    Waiting *chosen = NULL;
    for (int i = 0, due_count = 0; i < waiting_count; i++) {
        if (waiting[i].due <= shared->now && one_in(++due_count)) chosen = &waiting[i];
    }
    if (chosen) run(chosen);
}

void run_for(int64_t nanoseconds) {
    for (int64_t end = shared->now + nanoseconds; shared->now < end;) run_one_task();
}

Scheduler *scheduler_create(int32_t thread_count, MusterError *error) {
    (void)thread_count, (void)error;
    static Scheduler schedulers[MOST_SCHEDULERS];
    static int count;
    CHECK(count < MOST_SCHEDULERS, "there are more schedulers than expected");
    return &schedulers[count++];
}

Scheduler *scheduler_create_elastic(SchedulerSize size, MusterError *error) {
    return scheduler_create(size.thread_count, error);
}

void scheduler_destroy(Scheduler *scheduler) {
    for (int i = 0; i < waiting_count; i++) {
        if (waiting[i].scheduler != scheduler) continue;
        run(&waiting[i]);
        i = -1;
    }
}

/* Where the server would wait for another thread, the loop runs that thread's tasks. */
int __wrap_sem_wait(sem_t *semaphore);
int __wrap_sem_wait(sem_t *semaphore) {
    RUN_UNTIL(sem_trywait(semaphore) == 0, "the server waits for a semaphore for good");
    return 0;
}

bool run_in_place_of_waiting(pthread_mutex_t *lock) {
    if (!is_loop_thread) return false;
    static int64_t first_wait;
    if (!first_wait) first_wait = shared->now;
    CHECK(shared->now < first_wait + 600 * SECOND, "the server waits for a condition for good");
    pthread_mutex_unlock(lock);
    run_one_task();
    pthread_mutex_lock(lock);
    return true;
}
