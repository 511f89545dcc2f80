/* Checks a requested epoch and tick against the epochs that the world retains. */
#include "service/routes/requested_moment.h"

bool requested_moment_resolve(const LiveWorld *world, int32_t epoch, int32_t tick, RequestedMoment *requested,
                              Reply *reply) {
    if (epoch > live_world_now(world).epoch) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "epoch", "is yet to come; the world is in epoch %d",
                          live_world_now(world).epoch);
    }
    if (!event_buffer_find_epoch(live_world_event_buffer(world), epoch == MUSTER_UNSET ? 0 : epoch,
                                 &requested->epoch)) {
        return reply_fail(reply, STATUS_FAILED_PRECONDITION, "epoch", "is no longer retained; the oldest is %d",
                          requested->epoch.epoch);
    }
    int32_t first = requested->epoch.first_tick, last = requested->epoch.last_tick;
    if (tick != MUSTER_UNSET && (tick < first || tick > last)) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "tick", "is %d, but epoch %d has only the ticks %d to %d",
                          tick, requested->epoch.epoch, first, last);
    }
    requested->is_now = requested->epoch.epoch == live_world_now(world).epoch &&
                        (tick == MUSTER_UNSET || (tick == last && !live_world_has_late_commands(world)));
    requested->at = requested->is_now ? live_world_now(world)
                                      : (Moment){requested->epoch.epoch, tick == MUSTER_UNSET ? last : tick, INT64_MAX};
    return true;
}
