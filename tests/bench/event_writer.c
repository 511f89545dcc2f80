/* Prints the nanoseconds that it takes to write one of a scenario's events. See event-writer.sh. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/events/writer.h"
#include "muster/world.h"
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

enum { TICKS = 40 };

/* A deep copy stands in for building the value: it makes the same nodes, with no work to find their contents. */
static int64_t time_jansson(const ApiBuffer *text) {
    json_t *model = json_loadb(text->bytes, text->size, 0, NULL);
    int64_t began = clock_now_nanoseconds();
    json_t *built = json_deep_copy(model);
    free(json_dumps(built, JSON_COMPACT));
    json_decref(built);
    int64_t nanoseconds = clock_now_nanoseconds() - began;
    json_decref(model);
    return nanoseconds;
}

static int64_t time_tick(const MusterEvents *events, bool uses_jansson, ApiBuffer *text) {
    int64_t began = clock_now_nanoseconds(), jansson_nanoseconds = 0;
    for (const MusterEventSpan *span = events->spans; span < events->spans + events->span_count; span++) {
        for (int32_t i = 0; i < span->count; i++) {
            text->size = 0;
            api_write_event(text, events, span->type, muster_span_event(span, i));
            if (uses_jansson) jansson_nanoseconds += time_jansson(text);
        }
    }
    return uses_jansson ? jansson_nanoseconds : clock_now_nanoseconds() - began;
}

int main(int argc, char **argv) {
    MusterError error = {.message = "usage: event_writer SCENARIO direct|jansson"};
    MusterScenario scenario;
    bool ok = argc == 3 && read_scenario(argv[1], &scenario, &error);
    MusterWorld *world = ok ? muster_world_create(&scenario, &(MusterRuntime){0}, &error) : NULL;
    ApiBuffer text = {0};
    int64_t nanoseconds = 0, count = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        const MusterEvents *events = world ? muster_world_step(world, &error) : NULL;
        if (!events) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        nanoseconds += time_tick(events, strcmp(argv[2], "jansson") == 0, &text);
        count += events->count;
    }
    printf("%.1f\n", (double)nanoseconds / (double)count);
    return 0;
}
