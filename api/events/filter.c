/* This file holds a filter's schema, and matches events against it. Its lists are sorted once, so that each event needs
 * only binary searches. */
#include "api/events/filter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "muster/scenario.h"

/* These are the core's types of event, and then `outcome`, which has no record. Filters are stored by name, so its
 * number may change. */
static const char *const type_names[] = {MUSTER_EVENT_TYPE_NAMES, "outcome"};
static const MusterEnum types = {type_names, MUSTER_COUNT_OF(type_names)};

static const MusterField team_item = {.name = "", .kind = MUSTER_FIELD_INT, .max = MUSTER_TEAM_COUNT - 1};
static const MusterField agent_item = {.name = "", .kind = MUSTER_FIELD_INT, .min = 1, .max = INT32_MAX};
static const MusterField archetype_item = {.name = "", .kind = MUSTER_FIELD_TEXT, .max = 128};

static const MusterField fields[] = {
    {.name = "types",
     .kind = MUSTER_FIELD_FLAGS,
     .offset = offsetof(ApiEventFilter, types),
     .names = &types,
     .help = "Only events of these types. An `outcome` passes every filter."},
    {.name = "teams",
     .kind = MUSTER_FIELD_LIST,
     .offset = offsetof(ApiEventFilter, teams),
     .item = &team_item,
     .max = 4 * MUSTER_TEAM_COUNT,
     .help = "Only events of these teams' agents, and of the FX hosts that they own."},
    {.name = "agents",
     .kind = MUSTER_FIELD_LIST,
     .offset = offsetof(ApiEventFilter, agents),
     .item = &agent_item,
     .max = 100000,
     .help = "Only events of the agents with these uniqueIds, and of the FX hosts that they own."},
    {.name = "archetypes",
     .kind = MUSTER_FIELD_LIST,
     .offset = offsetof(ApiEventFilter, archetypes),
     .item = &archetype_item,
     .max = MUSTER_MAX_ARCHETYPES,
     .help = "Only events of these archetypes' agents, and of the FX hosts that they own."},
    {.name = "area",
     .kind = MUSTER_FIELD_VECTOR,
     .flags = MUSTER_FIELD_OPTIONAL,
     .offset = offsetof(ApiEventFilter, area),
     .length = 4,
     .min = -1e9,
     .max = 1e9,
     .unit = "m",
     .help = "Only events inside x0, y0, x1, y1, edges included."},
};

bool api_area_check(const double area[4], MusterError *error) {
    if (isnan(area[0]) || (area[0] <= area[2] && area[1] <= area[3])) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "area", "must be x0, y0, x1, y1, with the lower corner first");
}

static bool check_filter(const void *value, MusterError *error) {
    return api_area_check(((const ApiEventFilter *)value)->area, error);
}

const MusterSchema api_event_filter_schema = {.name = "EventFilter",
                                              .size = sizeof(ApiEventFilter),
                                              .fields = fields,
                                              .field_count = MUSTER_COUNT_OF(fields),
                                              .check = check_filter};

static int compare_ids(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void sort(void *items, int32_t count, size_t size, comparison_fn_t compare) {
    if (count > 0) qsort(items, (size_t)count, size, compare);
}

static bool allows(const void *key, const void *items, int32_t count, size_t size, comparison_fn_t compare) {
    return count == 0 || bsearch(key, items, (size_t)count, size, compare);
}

void api_event_filter_prepare(ApiEventFilter *filter) {
    sort(filter->teams.items, filter->teams.count, sizeof(int32_t), compare_ids);
    sort(filter->agents.items, filter->agents.count, sizeof(int32_t), compare_ids);
    sort(filter->archetypes.items, filter->archetypes.count, sizeof(char *), compare_names);
}

bool api_event_filter_is_by_type(const ApiEventFilter *filter) {
    return !filter->teams.count && !filter->agents.count && !filter->archetypes.count && isnan(filter->area[0]);
}

bool api_event_filter_wants_type(const ApiEventFilter *filter, MusterEventType type) {
    return filter->types == 0 || (filter->types >> type & 1);
}

/* The edges are compared as floats, so that an agent reported at 0.1 is inside an area that ends at 0.1. */
bool api_area_holds(const double area[4], const float *position) {
    return isnan(area[0]) || (position[0] >= (float)area[0] && position[0] <= (float)area[2] &&
                              position[1] >= (float)area[1] && position[1] <= (float)area[3]);
}

static bool allows_archetype(const ApiEventFilter *filter, const MusterEvents *events, int32_t archetype) {
    if (filter->archetypes.count == 0) return true;
    return archetype < events->archetype_count && allows(&events->archetype_names[archetype], filter->archetypes.items,
                                                         filter->archetypes.count, sizeof(char *), compare_names);
}

/* An area that was not given is NaN, and fails every comparison. */
static bool overlaps(const double area[4], const float other[4]) {
    return !(other[0] > area[2] || other[2] < area[0] || other[1] > area[3] || other[3] < area[1]);
}

/* The events of the terrain, of triggers and of counters belong to no agent, and pass the filters for agents. */
bool api_event_filter_matches(const ApiEventFilter *filter, const MusterEvents *events, MusterEventType type,
                              const MusterEvent *event) {
    if (type == MUSTER_EVENT_TERRAIN)
        return api_event_filter_wants_type(filter, type) &&
               overlaps(filter->area, ((const MusterTerrainEvent *)event)->area);
    int32_t team = event->team;
    if (type == MUSTER_EVENT_TRIGGER || type == MUSTER_EVENT_COUNTER)
        return api_event_filter_wants_type(filter, type) &&
               (team == MUSTER_NO_TEAM ||
                allows(&team, filter->teams.items, filter->teams.count, sizeof team, compare_ids));
    return api_event_filter_wants_type(filter, type) && api_area_holds(filter->area, event->position) &&
           allows(&team, filter->teams.items, filter->teams.count, sizeof team, compare_ids) &&
           allows(&event->unique_id, filter->agents.items, filter->agents.count, sizeof(int32_t), compare_ids) &&
           allows_archetype(filter, events, event->archetype);
}
