/* What the process counts and times for /metrics. Any thread may call, and none waits. */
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
    METER_COUNT,
} Meter;

typedef enum { TIMING_TICK, TIMING_TICK_LAG, TIMING_STORE_WRITE, TIMING_REQUEST, TIMING_COUNT } Timing;

void meter_add(Meter meter, int64_t amount);
void timing_record(Timing timing, int64_t nanoseconds);
void meter_count_answer(Status status);

int64_t meter_read(Meter meter);
int64_t meter_read_answers(Status status);

/* The last bucket has no bound. */
enum { TIMING_BUCKET_COUNT = 18 };
extern const int64_t timing_bounds_nanoseconds[TIMING_BUCKET_COUNT - 1];

typedef struct {
    int64_t counts[TIMING_BUCKET_COUNT]; /* Each is of those that took at most its bound, so the last is of all. */
    double sum_seconds;
} Histogram;

Histogram timing_read(Timing timing);
