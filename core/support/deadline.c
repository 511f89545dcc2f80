/* Checking a deadline against the clock that the runtime lends to the world. */
#include "support/deadline.h"

void deadline_restart(Deadline *deadline) {
    const MusterTimeLimit *limit = &deadline->limit;
    deadline->has_expired = false;
    if (limit->now_nanoseconds) deadline->end_nanoseconds = limit->now_nanoseconds(limit->context) + limit->nanoseconds;
}

bool deadline_should_abort(Deadline *deadline, Memory *memory) {
    const MusterTimeLimit *limit = &deadline->limit;
    if (limit->now_nanoseconds && limit->now_nanoseconds(limit->context) > deadline->end_nanoseconds)
        memory->has_run_out = deadline->has_expired = true;
    return memory->has_run_out;
}

bool deadline_fail(const Deadline *deadline, MusterError *error) {
    if (!deadline->has_expired) return muster_fail_memory(error);
    return muster_fail(error, MUSTER_TIMED_OUT, "",
                       "the work was given up after %g s, and undone; use fewer or sparser agents, smaller radii or "
                       "fewer obstacles, or raise --max-tick-seconds",
                       (double)deadline->limit.nanoseconds / 1e9);
}
