/* Reads the kernel's monotonic and CPU clocks. */
#include "service/platform/clock.h"

#include <time.h>

static int64_t read_nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t clock_now_nanoseconds(void) {
    return read_nanoseconds(CLOCK_MONOTONIC);
}

int64_t clock_coarse_nanoseconds(void) {
    return read_nanoseconds(CLOCK_MONOTONIC_COARSE);
}

double clock_now_seconds(void) {
    return (double)clock_now_nanoseconds() / 1e9;
}

double clock_cpu_seconds(void) {
    return (double)read_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / 1e9;
}
