/* The order in which the scheduler runs tasks. */
#include "harness/harness.h"
#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/runner/scheduler.h"

#include <semaphore.h>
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tasks_made_due_run_at_once_and_the_rest_by_their_times)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
