/* Checks a requested epoch and tick against the epochs that the world retains. */
#include "service/routes/past.h"

bool past_locate(const LiveWorld *world, int32_t epoch, int32_t tick, Past *past, Reply *reply) {
    if (epoch > world->now.epoch) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "epoch", "is yet to come; the world is in epoch %d",
                          world->now.epoch);
    }
    if (!feed_find_epoch(world->feed, epoch == MUSTER_UNSET ? 0 : epoch, &past->epoch)) {
        return reply_fail(reply, STATUS_FAILED_PRECONDITION, "epoch", "is no longer retained; the oldest is %d",
                          past->epoch.epoch);
    }
    int32_t first = past->epoch.first_tick, last = past->epoch.last_tick;
    if (tick != MUSTER_UNSET && (tick < first || tick > last)) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "tick", "is %d, but epoch %d has only the ticks %d to %d",
                          tick, past->epoch.epoch, first, last);
    }
    past->is_now =
        past->epoch.epoch == world->now.epoch && (tick == MUSTER_UNSET || (tick == last && !world->has_late_commands));
    past->at = past->is_now ? world->now : (Moment){past->epoch.epoch, tick == MUSTER_UNSET ? last : tick, INT64_MAX};
    return true;
}
