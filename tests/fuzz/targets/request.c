/* One object, read as the query and as the body of every route, and as a filter that events are matched against. */
#include "api/codec/decode.h"
#include "api/events/filter.h"
#include "service/routes/routes.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void decode(const MusterSchema *schema, const json_t *json) {
    if (!schema) return;
    void *value = calloc(1, schema->size);
    MusterError error = {0};
    if (api_decode(schema, json, value, NULL, &error)) {
        muster_value_free(schema, value);
    } else {
        fuzz_check_error(&error);
    }
    free(value);
}

static void match_events(const ApiEventFilter *filter) {
    MusterWorld *world = fuzz_sample_world();
    const MusterEvents *events;
    do events = muster_world_step(world, &(MusterError){0});
    while (events->count == 0);
    for (int32_t i = 0; i < events->span_count; i++) {
        const MusterEventSpan *span = &events->spans[i];
        bool is_wanted = api_event_filter_wants_type(filter, span->type);
        bool matches = api_event_filter_matches(filter, events, span->type, muster_span_event(span, 0));
        REQUIRE(api_event_filter_is_by_type(filter) ? matches == is_wanted : is_wanted || !matches);
    }
    muster_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    json_t *json = fuzz_json(bytes, size);
    if (!json) return 0;
    RouteWalk walk = {0};
    for (const Route *route; (route = route_next(&walk));) {
        decode(route->doc.query, json);
        decode(route->doc.body, json);
    }
    ApiEventFilter filter;
    if (api_decode(&api_event_filter_schema, json, &filter, NULL, &(MusterError){0})) {
        fuzz_check_round_trip(&api_event_filter_schema, &filter);
        api_event_filter_prepare(&filter);
        match_events(&filter);
        muster_value_free(&api_event_filter_schema, &filter);
    }
    json_decref(json);
    return 0;
}
