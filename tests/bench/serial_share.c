/* Prints the percentage of a run that lies outside the parallel-for, which no more threads could shorten. */
#include <stdio.h>
#include <stdlib.h>

#include "muster/world.h"
#include "service/platform/clock.h"
#include "service/platform/memory_budget.h"
#include "tests/bench/scenario.h"

static void run_timed(void *parallel_nanoseconds, int32_t count, MusterTask *task, void *argument) {
    int64_t began = clock_now_nanoseconds();
    for (int32_t index = 0; index < count; index++) task(argument, index);
    *(int64_t *)parallel_nanoseconds += clock_now_nanoseconds() - began;
}

int main(int argc, char **argv) {
    MusterError error = {.message = "usage: serial_share SCENARIO TICKS"};
    MusterScenario scenario;
    MemoryBudget budget;
    memory_budget_init(&budget, 0);
    int64_t parallel = 0;
    MusterRuntime runtime = {.allocator = memory_budget_allocator(&budget), .parallel_for = {run_timed, &parallel}};
    MusterWorld *world = argc == 3 && read_scenario(argv[1], &scenario, &error)
                             ? muster_world_create(&scenario, &runtime, &error)
                             : NULL;
    bool ok = world;
    parallel = 0;
    int64_t began = clock_now_nanoseconds();
    while (ok && muster_world_tick(world) < strtol(argv[2], NULL, 10)) ok = muster_world_step(world, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%.2f\n", 100 - 100 * (double)parallel / (double)(clock_now_nanoseconds() - began));
    return 0;
}
