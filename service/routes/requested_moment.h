/* Resolves a request's `epoch` and `tick` to a moment in a world's history. Call it from a job. */
#pragma once

#include "service/runner/live_world.h"

typedef struct {
    EpochRecord epoch;
    Moment at;   /* The moment. Its sequence is known only when `is_now` is set. */
    bool is_now; /* The request means the world's current state. */
} RequestedMoment;

/* Either number may be MUSTER_UNSET, which means the latest. Returns false with the reason in `reply`. */
bool requested_moment_resolve(const LiveWorld *world, int32_t epoch, int32_t tick, RequestedMoment *requested,
                              Reply *reply);
