/* The order in which the scheduler runs tasks, and how an elastic one grows and shrinks. */
#include "harness/harness.h"
#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/runner/scheduler.h"

#include <glob.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { TASK_COUNT = 500 };

typedef struct {
    Task task;
    int *run_count, turn;
    sem_t *ran;
} Probe;

static void note_turn(Task *task) {
    Probe *probe = CONTAINER_OF(task, Probe, task);
    probe->turn = ++*probe->run_count;
    sem_post(probe->ran);
}

static void tasks_made_due_run_at_once_and_the_rest_by_their_times(void **state) {
    (void)state;
    Scheduler *scheduler = scheduler_create(1, &(MusterError){0});
    sem_t ran;
    sem_init(&ran, 0, 0);
    Probe probes[TASK_COUNT];
    int run_count = 0, made_due_count = 0;
    unsigned seed = 1;
    int64_t far = clock_now_nanoseconds() + 100000 * SECOND;
    for (int i = 0; i < TASK_COUNT; i++) {
        probes[i] = (Probe){.task.run = note_turn, .run_count = &run_count, .ran = &ran};
        scheduler_post_at(scheduler, &probes[i].task, far + rand_r(&seed) % 1000);
        Probe *chosen = &probes[rand_r(&seed) % (i + 1)];
        if (i % 2 == 0 || chosen->turn > 0) continue;
        scheduler_run_now(scheduler, &chosen->task);
        sem_wait(&ran);
        assert_int_equal(chosen->turn, ++made_due_count);
        scheduler_run_now(scheduler, &chosen->task); /* It has run, so this does nothing. */
    }
    scheduler_destroy(scheduler);

    assert_int_equal(run_count, TASK_COUNT);
    for (int i = 0; i < TASK_COUNT; i++) {
        for (int j = 0; j < TASK_COUNT; j++) {
            if (probes[i].task.due_nanoseconds < probes[j].task.due_nanoseconds)
                assert_true(probes[i].turn < probes[j].turn);
        }
    }
    sem_destroy(&ran);
}

typedef struct {
    Task task;
    atomic_int *begun_count;
    sem_t *gate;
} Blocker;

static void block(Task *task) {
    Blocker *blocker = CONTAINER_OF(task, Blocker, task);
    atomic_fetch_add(blocker->begun_count, 1);
    sem_wait(blocker->gate);
}

static size_t count_threads(void) {
    glob_t threads;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &threads), 0);
    size_t count = threads.gl_pathc;
    globfree(&threads);
    return count;
}

static void slow_tasks_get_threads_up_to_the_cap_and_give_them_back(void **state) {
    (void)state;
    enum { USUAL = 2, CAP = 60, BLOCKER_COUNT = 70 };
    Scheduler *scheduler = scheduler_create_elastic((SchedulerSize){USUAL, CAP, MILLISECOND}, &(MusterError){0});
    size_t usual_count = count_threads();
    sem_t gate;
    sem_init(&gate, 0, 0);
    atomic_int begun_count = 0;
    Blocker blockers[BLOCKER_COUNT];
    for (int i = 0; i < BLOCKER_COUNT; i++) {
        blockers[i] = (Blocker){{.run = block}, &begun_count, &gate};
        scheduler_post(scheduler, &blockers[i].task);
    }
    AWAIT(atomic_load(&begun_count) >= CAP);
    AWAIT(clock_coarse_nanoseconds() - scheduler_fair_nanoseconds(scheduler) > 50 * MILLISECOND);
    assert_int_equal(atomic_load(&begun_count), CAP);

    for (int i = 0; i < BLOCKER_COUNT; i++) sem_post(&gate);
    AWAIT(atomic_load(&begun_count) == BLOCKER_COUNT && count_threads() == usual_count);
    scheduler_destroy(scheduler);
    sem_destroy(&gate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_made_due_run_at_once_and_the_rest_by_their_times),
        cmocka_unit_test(slow_tasks_get_threads_up_to_the_cap_and_give_them_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
