/* Runs the ticks of a running world in step with the clock. These ticks need no commit of their own: the world reserves
 * ticks by storing a high-water mark ahead of them, and recovery simulates up to that mark. */
#include "service/runner/turn.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#include <math.h>

#define SLICE_NANOSECONDS (5 * MILLISECOND)
/* A world that is further behind than this slows down, rather than hurry to catch up. */
#define MAX_LAG_NANOSECONDS (250 * MILLISECOND)
/* Ticks are reserved this far ahead. After a crash the world jumps ahead by at most this much of its clock, which takes
 * at most half as long to simulate. */
#define RESERVE_NANOSECONDS (2 * SECOND)
#define PACE_SPAN_NANOSECONDS SECOND
/* A world must have kept up for this long before the log says again that it is slow. */
#define QUIET_NANOSECONDS (60 * SECOND)

static int64_t tick_interval_nanoseconds(const LiveWorld *world) {
    return llround(SECOND / (muster_world_scenario(world->state)->tick_rate * world->record.speed));
}

int32_t ticks_to_reserve(const LiveWorld *world) {
    int64_t cost = world->tick_cost_nanoseconds > 0 ? world->tick_cost_nanoseconds : 100 * MILLISECOND;
    int64_t ticks = min_int64(RESERVE_NANOSECONDS / tick_interval_nanoseconds(world), RESERVE_NANOSECONDS / 2 / cost);
    return (int32_t)min_int64(ticks > 2 ? ticks : 2, MUSTER_LAST_TICK - world->now.tick);
}

bool needs_more_ticks(const LiveWorld *world) {
    return world->lifecycle == WORLD_READY && world->record.running &&
           world->commits.stored_tick - world->now.tick <= ticks_to_reserve(world) / 2;
}

int64_t core_thousandths(const LiveWorld *world) {
    if (!world->record.running) return 0;
    return min_int64(1000 * world->tick_cost_nanoseconds / tick_interval_nanoseconds(world), 1000);
}

void restart_pace_meter(LiveWorld *world) {
    world->pace = (PaceMeter){.start_nanoseconds = clock_now_nanoseconds(),
                              .quiet_until_nanoseconds = world->pace.quiet_until_nanoseconds};
}

/* Returns the speed that the world reached, rounded to three significant digits. */
static double speed_of(const LiveWorld *world, int32_t ticks, int64_t nanoseconds) {
    double speed = ticks * (double)SECOND / (double)nanoseconds / muster_world_scenario(world->state)->tick_rate;
    double scale = pow(10, 2 - floor(log10(speed)));
    return round(speed * scale) / scale;
}

static void measure_pace(LiveWorld *world, int32_t ticks) {
    PaceMeter *pace = &world->pace;
    int64_t now = clock_now_nanoseconds(), span = now - pace->start_nanoseconds;
    pace->ticks += ticks;
    if (span < PACE_SPAN_NANOSECONDS) return;
    double speed = pace->has_lost_time ? speed_of(world, pace->ticks, span) : world->record.speed;
    restart_pace_meter(world);
    if (speed >= world->record.speed) return;
    if (now >= pace->quiet_until_nanoseconds) {
        log_line(LOG_WARNING, "world %s cannot keep up, and runs at speed %g in place of %g", world->id, speed,
                 world->record.speed);
    }
    pace->actual_speed = speed;
    pace->quiet_until_nanoseconds = now + QUIET_NANOSECONDS;
}

void run_due_ticks(LiveWorld *world) {
    if (!world->record.running) return;
    int64_t now = clock_now_nanoseconds(), interval = tick_interval_nanoseconds(world);
    if (world->next_tick_nanoseconds < now - MAX_LAG_NANOSECONDS) {
        world->pace.has_lost_time = true;
        world->next_tick_nanoseconds = now - MAX_LAG_NANOSECONDS;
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
    if (world->now.tick > first_tick) measure_pace(world, world->now.tick - first_tick);
    /* A tick whose wave was bound to a receiver is published later, with the commit of that binding. */
    if (world->now.tick > first_tick && !is_dirty(world)) live_world_publish(world);
    if (world->now.tick == MUSTER_LAST_TICK) pause_for(world, "that is the last tick; reset it");
}

int64_t next_pace_nanoseconds(const LiveWorld *world) {
    if (!world->record.running) return NEVER;
    int64_t next = world->now.tick < world->commits.stored_tick ? world->next_tick_nanoseconds : NEVER;
    return !is_writing(world) && needs_more_ticks(world) ? min_int64(next, world->commits.retry_nanoseconds) : next;
}

void live_world_set_running(LiveWorld *world, bool running) {
    if (running == world->record.running) return;
    world->record.running = running;
    restart_pace_meter(world);
    mark_dirty(world);
    if (!running) return;
    world->next_tick_nanoseconds = clock_now_nanoseconds() + tick_interval_nanoseconds(world);
    forget_pause_reason(world);
    owe_proof(world); /* From now on the high-water mark no longer shows how far the world has come. */
}

void live_world_set_speed(LiveWorld *world, double speed) {
    world->record.speed = speed;
    restart_pace_meter(world);
    mark_dirty(world);
    int64_t now = clock_now_nanoseconds(),
            next = min_int64(world->next_tick_nanoseconds, now + tick_interval_nanoseconds(world));
    world->next_tick_nanoseconds = next > now ? next : now;
}
