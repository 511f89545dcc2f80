/* What the process counts and times for /metrics. Any thread may call, and none waits. */
#pragma once

#include <stdint.h>

typedef enum {
    METER_EVENTS,
    METER_COMMANDS,
    METER_SLOWED_TURNS,
    METER_SUBSCRIBERS,
    METER_STORE_FAILURES,
    METER_WEBHOOK_DELIVERIES,
    METER_WEBHOOK_FAILURES,
    METER_TAKEOVERS,
    METER_LEASES_LOST,
    METER_COUNT,
} Meter;

typedef enum { TIMING_TICK, TIMING_TICK_LAG, TIMING_STORE_WRITE, TIMING_COUNT } Timing;

void meter_add(Meter meter, int64_t amount);
void timing_record(Timing timing, int64_t nanoseconds);
