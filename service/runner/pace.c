/* Runs the ticks of a running world in step with the clock. These ticks need no commit of their own: the world reserves
 * ticks by storing a high-water mark ahead of them, and recovery simulates up to that mark. */
#include "service/runner/turn.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#include <math.h>

#define SLICE_NANOSECONDS (5 * MILLISECOND)
/* A world that is further behind than this slows down, rather than hurry to catch up. */
#define MOST_LAG_NANOSECONDS (250 * MILLISECOND)
/* Ticks are reserved this far ahead. After a crash the world jumps ahead by at most this much of its clock, which takes
 * at most half as long to simulate. */
#define RESERVE_NANOSECONDS (2 * SECOND)
#define STRIDE_NANOSECONDS SECOND
/* A world must have kept up for this long before the log says again that it is slow. */
#define QUIET_NANOSECONDS (60 * SECOND)

static int64_t tick_interval_nanoseconds(const LiveWorld *world) {
    return llround(SECOND / (muster_world_scenario(world->state)->tick_rate * world->record.speed));
}

int32_t ticks_to_reserve(const LiveWorld *world) {
    int64_t cost = world->tick_cost_nanoseconds > 0 ? world->tick_cost_nanoseconds : 100 * MILLISECOND;
    int64_t ticks = sooner(RESERVE_NANOSECONDS / tick_interval_nanoseconds(world), RESERVE_NANOSECONDS / 2 / cost);
    return (int32_t)sooner(ticks > 2 ? ticks : 2, MUSTER_LAST_TICK - world->now.tick);
}

bool needs_more_ticks(const LiveWorld *world) {
    return world->life == WORLD_READY && world->record.running &&
           world->commits.stored_tick - world->now.tick <= ticks_to_reserve(world) / 2;
}

int64_t core_thousandths(const LiveWorld *world) {
    if (!world->record.running) return 0;
    return sooner(1000 * world->tick_cost_nanoseconds / tick_interval_nanoseconds(world), 1000);
}

void restart_stride(LiveWorld *world) {
    world->stride = (Stride){.start_nanoseconds = clock_now_nanoseconds(),
                             .quiet_until_nanoseconds = world->stride.quiet_until_nanoseconds};
}

/* Returns the speed that the world reached, rounded to three significant digits. */
static double speed_of(const LiveWorld *world, int32_t ticks, int64_t nanoseconds) {
    double speed = ticks * (double)SECOND / (double)nanoseconds / muster_world_scenario(world->state)->tick_rate;
    double scale = pow(10, 2 - floor(log10(speed)));
    return round(speed * scale) / scale;
}

static void count_stride(LiveWorld *world, int32_t ticks) {
    Stride *stride = &world->stride;
    int64_t now = clock_now_nanoseconds(), span = now - stride->start_nanoseconds;
    stride->ticks += ticks;
    if (span < STRIDE_NANOSECONDS) return;
    double speed = stride->has_lost_time ? speed_of(world, stride->ticks, span) : world->record.speed;
    restart_stride(world);
    if (speed >= world->record.speed) return;
    if (now >= stride->quiet_until_nanoseconds) {
        log_line(LOG_WARNING, "world %s cannot keep up, and runs at speed %g in place of %g", world->id, speed,
                 world->record.speed);
    }
    stride->actual_speed = speed;
    stride->quiet_until_nanoseconds = now + QUIET_NANOSECONDS;
}

static void pause_for(LiveWorld *world, const char *reason) {
    log_line(LOG_ERROR, "world %s is paused at tick %d: %s", world->id, world->now.tick, reason);
    live_world_set_running(world, false);
}

void run_due_ticks(LiveWorld *world) {
    if (!world->record.running) return;
    int64_t now = clock_now_nanoseconds(), interval = tick_interval_nanoseconds(world);
    if (world->next_tick_nanoseconds < now - MOST_LAG_NANOSECONDS) {
        world->stride.has_lost_time = true;
        world->next_tick_nanoseconds = now - MOST_LAG_NANOSECONDS;
        meter_add(METER_SLOWED_TURNS, 1);
    }
    world->slice_end_nanoseconds = now + SLICE_NANOSECONDS;
    int32_t first_tick = world->now.tick;
    while (world->next_tick_nanoseconds <= now && world->now.tick < world->commits.stored_tick) {
        MusterError error;
        timing_record(TIMING_TICK_LAG, now - world->next_tick_nanoseconds);
        if (!live_world_tick(world, &error)) {
            pause_for(world, error.message);
            return;
        }
        world->next_tick_nanoseconds += interval;
        if (live_world_should_yield(world)) break;
    }
    if (world->now.tick > first_tick) count_stride(world, world->now.tick - first_tick);
    /* A tick whose wave was bound to a receiver is published later, with the commit of that binding. */
    if (world->now.tick > first_tick && !world->commits.is_dirty) live_world_publish(world);
    if (world->now.tick == MUSTER_LAST_TICK) pause_for(world, "that is the last tick; reset it");
}

int64_t next_pace_nanoseconds(const LiveWorld *world) {
    if (!world->record.running) return NEVER;
    int64_t next = world->now.tick < world->commits.stored_tick ? world->next_tick_nanoseconds : NEVER;
    return !world->commits.is_writing && needs_more_ticks(world) ? sooner(next, world->retry_nanoseconds) : next;
}

void live_world_set_running(LiveWorld *world, bool running) {
    if (running == world->record.running) return;
    world->record.running = running;
    restart_stride(world);
    world->commits.is_dirty = true;
    if (running) world->next_tick_nanoseconds = clock_now_nanoseconds() + tick_interval_nanoseconds(world);
}

void live_world_set_speed(LiveWorld *world, double speed) {
    world->record.speed = speed;
    restart_stride(world);
    world->commits.is_dirty = true;
    int64_t now = clock_now_nanoseconds(),
            next = sooner(world->next_tick_nanoseconds, now + tick_interval_nanoseconds(world));
    world->next_tick_nanoseconds = next > now ? next : now;
}
