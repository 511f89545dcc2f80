#include "service/base/meters.h"

#include <stdatomic.h>

static _Atomic int64_t meters[METER_COUNT], timing_sums[TIMING_COUNT];

void meter_add(Meter meter, int64_t amount) {
    atomic_fetch_add_explicit(&meters[meter], amount, memory_order_relaxed);
}

void timing_record(Timing timing, int64_t nanoseconds) {
    atomic_fetch_add_explicit(&timing_sums[timing], nanoseconds, memory_order_relaxed);
}
