/* Injects crashes, failed allocations, a budget that others have filled, and ticks that are slow or time out. The
 * linker sends the server's calls of each `__wrap_` function here. */
#include "simulator.h"

#include <stdlib.h>
#include <unistd.h>

/* Each of these strikes once in so many chances, or never when it is 0. */
static struct { int64_t crash, allocation, slow_tick, time_out; } odds;

static MemoryBudget *budget;
static size_t squeezed_bytes;
static bool may_squeeze;

static int32_t *furthest_ticks; /* For each world, the highest tick that any life has run. */
static int64_t clock_jump;      /* How long passes between two looks at the clock in the present tick. */

_Noreturn void crash(void) {
    _exit(CRASH_STATUS);
}

void maybe_crash(void) {
    if (is_in_server() && one_in(odds.crash)) crash();
}

static void relax(void) {
    memory_budget_give_back(budget, squeezed_bytes);
    squeezed_bytes = 0;
}

static void squeeze_or_relax(Task *task) {
    size_t used = memory_budget_used_bytes(budget), room = used < budget->limit_bytes ? budget->limit_bytes - used : 0;
    if (squeezed_bytes > 0) {
        relax();
    } else if (may_squeeze && memory_budget_take(budget, room)) {
        squeezed_bytes = room;
    }
    if (may_squeeze) run_after(task, roll(1, 1500) * MILLISECOND);
}

static int64_t roll_odds(int64_t lowest) {
    return one_in(2) ? 0 : lowest << roll(0, 6);
}

void faults_begin_seed(void) {
    furthest_ticks = share_memory_between_lives(WORLD_COUNT * sizeof *furthest_ticks);
}

void faults_begin_life(MemoryBudget *life_budget) {
    static Task squeeze = {.run = squeeze_or_relax};
    odds.crash = roll_odds(500);
    odds.allocation = roll_odds(200);
    odds.slow_tick = roll_odds(4);
    odds.time_out = roll_odds(10);
    budget = life_budget;
    may_squeeze = one_in(4);
    run_after(&squeeze, roll(0, 1000) * MILLISECOND);
    disk_begin_faults();
}

void faults_end(void) {
    odds = (__typeof__(odds)){0};
    may_squeeze = false;
    if (budget) relax();
    disk_end_faults();
}

static bool lacks_memory(void) {
    maybe_crash();
    return is_in_server() && one_in(odds.allocation);
}

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    return lacks_memory() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return lacks_memory() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return lacks_memory() ? NULL : __real_realloc(block, size);
}

int64_t scheduler_fair_nanoseconds(const Scheduler *scheduler) {
    (void)scheduler;
    static int64_t fair_clock;
    if (clock_jump > 0 && odds.crash > 0 && one_in(4)) crash();
    return fair_clock += clock_jump;
}

const MusterEvents *__real_muster_world_step(MusterWorld *world, MusterError *error);
const MusterEvents *__wrap_muster_world_step(MusterWorld *world, MusterError *error);

/* A scenario's seed is its WorldIndex. A tick times out by chance only the first time that it is run, because recovery
 * counts on a quick tick being quick again. */
const MusterEvents *__wrap_muster_world_step(MusterWorld *world, MusterError *error) {
    WorldIndex index = (WorldIndex)muster_world_scenario(world)->seed;
    int32_t tick = muster_world_tick(world) + 1;
    bool is_endless = index == AMBUSH && tick == AMBUSH_TICK;
    if (is_endless || (tick > furthest_ticks[index] && one_in(odds.time_out))) clock_jump = 2 * TICK_LIMIT_NANOSECONDS;
    pass_time(clock_jump > 0 ? TICK_LIMIT_NANOSECONDS : one_in(odds.slow_tick) ? 200 * MILLISECOND : 300 * MICROSECOND);
    const MusterEvents *events = __real_muster_world_step(world, error);
    clock_jump = 0;
    CHECK(!(events && is_endless), "the endless tick was run without a time limit");
    if (events && tick > furthest_ticks[index]) furthest_ticks[index] = tick;
    return events;
}
