/* Matches events against a receiver's filter, and against the agents that were bound to it in their tick. */
#include "service/runner/receivers.h"

#include <stdlib.h>

void receiver_matcher_free(ReceiverMatcher *matcher) {
    if (matcher->value) muster_value_free(&api_receiver_schema, &matcher->settings);
    blob_release(matcher->value);
    free(matcher->bound.ids.items);
    *matcher = (ReceiverMatcher){0};
}

bool receiver_matcher_load(ReceiverMatcher *matcher, WorldMetadata *metadata, const char *name) {
    ReceiverMatcher fresh = {.metadata = metadata, .value = metadata_find(metadata, METADATA_RECEIVER, name)};
    bool is_same = fresh.value && fresh.value == matcher->value;
    if (is_same || !fresh.value || !receiver_decode(fresh.value, &fresh.settings)) {
        blob_release(fresh.value);
        return is_same;
    }
    api_event_filter_prepare(&fresh.settings.filter.events);
    receiver_matcher_free(matcher);
    *matcher = fresh;
    return true;
}

bool receiver_matcher_begin_tick(ReceiverMatcher *matcher, int32_t epoch, int32_t tick) {
    return !matcher->settings.filter.bound_only ||
           bound_agents_advance(&matcher->bound, matcher->metadata, matcher->settings.name, epoch, tick);
}

bool receiver_matcher_matches(const ReceiverMatcher *matcher, const MusterEvents *events, MusterEventType type,
                              const MusterEvent *event) {
    const ApiReceiverFilter *filter = &matcher->settings.filter;
    const IdRanges *bound = &matcher->bound.ids;
    return api_event_filter_matches(&filter->events, events, type, event) &&
           (!filter->bound_only || id_ranges_hold(bound->items, bound->count, event->unique_id));
}
