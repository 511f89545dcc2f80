#include "support/patience.h"

void patience_renew(Patience *patience) {
    const MusterTimeLimit *limit = &patience->limit;
    patience->has_run_out = false;
    if (limit->now_nanoseconds) patience->end_nanoseconds = limit->now_nanoseconds() + limit->nanoseconds;
}

bool patience_is_over(Patience *patience, Memory *memory) {
    if (patience->limit.now_nanoseconds && patience->limit.now_nanoseconds() > patience->end_nanoseconds)
        memory->has_run_out = patience->has_run_out = true;
    return memory->has_run_out;
}

bool patience_fail(const Patience *patience, MusterError *error) {
    if (!patience->has_run_out) return muster_fail_memory(error);
    return muster_fail(error, MUSTER_OUT_OF_MEMORY, "",
                       "the work was given up after %g s, and undone; use fewer or sparser agents, smaller radii or "
                       "fewer obstacles, or raise --max-tick-seconds",
                       (double)patience->limit.nanoseconds / 1e9);
}
