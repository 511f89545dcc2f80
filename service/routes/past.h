/* Which moment of a world a request means. From a job. */
#pragma once

#include "service/runner/live_world.h"

typedef struct {
    EpochRecord epoch;
    Moment at;   /* Its sequence is known only for the present. */
    bool is_now; /* The world's own state is the one that is meant. */
} Past;

/* Either number may be MUSTER_UNSET. False with the reason in `reply`. */
bool past_locate(const LiveWorld *world, int32_t epoch, int32_t tick, Past *past, Reply *reply);
