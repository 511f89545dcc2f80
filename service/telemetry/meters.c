/* Keeps the meters in atomic variables, so that updating one takes no lock. */
#include "service/telemetry/meters.h"

#include "service/platform/clock.h"

#include <stdatomic.h>

const int64_t timing_bounds_nanoseconds[] = {
    25 * MICROSECOND,   100 * MICROSECOND,
    250 * MICROSECOND,  500 * MICROSECOND,
    MILLISECOND,        2500 * MICROSECOND,
    5 * MILLISECOND,    10 * MILLISECOND,
    25 * MILLISECOND,   50 * MILLISECOND,
    100 * MILLISECOND,  250 * MILLISECOND,
    500 * MILLISECOND,  SECOND,
    2500 * MILLISECOND, 5 * SECOND,
    10 * SECOND,
};

static _Atomic int64_t meters[METER_COUNT], answers[STATUS_COUNT];

/* The sum is a double: the lag of many slow worlds would overflow whole nanoseconds within weeks. */
static struct {
    _Atomic int64_t counts[TIMING_BUCKET_COUNT];
    _Atomic double sum_seconds;
} timings[TIMING_COUNT];

void meter_add(Meter meter, int64_t amount) {
    atomic_fetch_add_explicit(&meters[meter], amount, memory_order_relaxed);
}

void timing_record(Timing timing, int64_t nanoseconds) {
    int bucket = 0;
    while (bucket < TIMING_BUCKET_COUNT - 1 && nanoseconds > timing_bounds_nanoseconds[bucket]) bucket++;
    atomic_fetch_add_explicit(&timings[timing].counts[bucket], 1, memory_order_relaxed);
    _Atomic double *sum = &timings[timing].sum_seconds;
    double before = atomic_load(sum);
    while (!atomic_compare_exchange_weak(sum, &before, before + (double)nanoseconds / SECOND)) continue;
}

void meter_count_answer(Status status) {
    atomic_fetch_add_explicit(&answers[status], 1, memory_order_relaxed);
}

int64_t meter_read(Meter meter) {
    return atomic_load(&meters[meter]);
}

int64_t meter_read_answers(Status status) {
    return atomic_load(&answers[status]);
}

Histogram timing_read(Timing timing) {
    Histogram histogram = {.sum_seconds = atomic_load(&timings[timing].sum_seconds)};
    int64_t count = 0;
    for (int i = 0; i < TIMING_BUCKET_COUNT; i++) {
        count += atomic_load(&timings[timing].counts[i]);
        histogram.counts[i] = count;
    }
    return histogram;
}
