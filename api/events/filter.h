/* A filter says which events a subscriber wants. An event must pass every part of it, and a part that is absent or
 * empty lets all events pass. */
#pragma once

#include "muster/events.h"

typedef struct {
    /* Bit i stands for MusterEventType i. The bit after those stands for `outcome`, which passes in any case. */
    uint32_t types;
    MUSTER_LIST(int32_t) teams;
    MUSTER_LIST(int32_t) agents;
    MUSTER_LIST(char *) archetypes;
    double area[4];
} ApiEventFilter;

/* A filter is decoded with this schema, alone or as a STRUCT of another schema. */
extern const MusterSchema api_event_filter_schema;

/* Sorts the filter's lists. It must be called once, after decoding and before matching. */
void api_event_filter_prepare(ApiEventFilter *filter);

/* Returns whether the filter asks about types alone, in which case a span of events passes or fails as a whole. */
bool api_event_filter_is_by_type(const ApiEventFilter *filter);
bool api_event_filter_wants_type(const ApiEventFilter *filter, MusterEventType type);
bool api_event_filter_matches(const ApiEventFilter *filter, const MusterEvents *events, MusterEventType type,
                              const MusterEvent *event);

/* These check and apply the `area` of a filter or a query. One that was not given is NaN, and holds every position. */
bool api_area_check(const double area[4], MusterError *error);
bool api_area_holds(const double area[4], const float *position);
