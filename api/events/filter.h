/* Which events a subscriber wants. The parts combine with AND, and one that is absent or empty lets all pass. */
#pragma once

#include "muster/events.h"

typedef struct {
    uint32_t types; /* Bit i stands for MusterEventType i; the bit after those for `outcome`, which always passes. */
    MUSTER_LIST(int32_t) teams;
    MUSTER_LIST(int32_t) agents;
    MUSTER_LIST(char *) archetypes;
    double area[4];
} ApiEventFilter;

/* Decode a filter with this, alone or as a STRUCT of another schema. */
extern const MusterSchema api_event_filter_schema;

/* Call once, after decoding and before matching. */
void api_event_filter_prepare(ApiEventFilter *filter);

/* Whether the filter asks about types alone, so that a span passes or fails as a whole. */
bool api_event_filter_is_by_type(const ApiEventFilter *filter);
bool api_event_filter_wants_type(const ApiEventFilter *filter, MusterEventType type);
bool api_event_filter_matches(const ApiEventFilter *filter, const MusterEvents *events, MusterEventType type,
                              const MusterEvent *event);
