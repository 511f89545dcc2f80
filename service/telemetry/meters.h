/* Meters are the process-wide counters, gauges and histograms behind /metrics. Any thread may update them, and no call
 * blocks. */
#pragma once

#include "service/protocol/reply.h"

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
    METER_CONNECTIONS,
    METER_SLOW_CLIENTS,
    METER_ENV_STEPS,
    METER_COUNT,
} Meter;

typedef enum { TIMING_TICK, TIMING_TICK_LAG, TIMING_STORE_WRITE, TIMING_REQUEST, TIMING_COUNT } Timing;

void meter_add(Meter meter, int64_t amount);
void timing_record(Timing timing, int64_t nanoseconds);
void meter_count_answer(Status status);

int64_t meter_read(Meter meter);
int64_t meter_read_answers(Status status);

/* The last bucket has no upper bound. */
enum { TIMING_BUCKET_COUNT = 18 };
extern const int64_t timing_bounds_nanoseconds[TIMING_BUCKET_COUNT - 1];

typedef struct {
    /* Each count is of the samples that took at most that bucket's bound, so the last is the total. */
    int64_t counts[TIMING_BUCKET_COUNT];
    double sum_seconds;
} Histogram;

Histogram timing_read(Timing timing);
