/* Prints the milliseconds of a tick after which each of the scenario's seats reads: seats SCENARIO COUNT observe|open
 *
 * A seat reads its observation, or only opens its viewpoint, which is the least that any read does. */
#include "api/viewpoint/viewpoint.h"
#include "api/views/observation.h"
#include "service/platform/clock.h"
#include "service/platform/memory_budget.h"
#include "tests/bench/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_as(const MusterWorld *world, const char *seat, bool observes) {
    ApiViewpoint viewpoint;
    ApiBuffer buffer = {0};
    if (!api_viewpoint_open(&viewpoint, world, seat)) errx(1, "out of memory");
    if (observes) api_write_observation_npy(&buffer, world, 0, viewpoint.sight);
    if (buffer.failed) errx(1, "out of memory");
    api_buffer_free(&buffer);
    api_viewpoint_close(&viewpoint);
}

int main(int count, char **arguments) {
    if (count != 4) errx(2, "usage: seats SCENARIO COUNT observe|open");
    bool observes = strcmp(arguments[3], "observe") == 0;
    memory_tune_malloc();
    MusterWorld *world = open_world(arguments[1]);
    const MusterScenario *scenario = muster_world_scenario(world);
    long ticks = strtol(arguments[2], NULL, 10);
    double start = clock_cpu_seconds();
    for (long tick = 0; tick < ticks; tick++) {
        MusterError error;
        if (!muster_world_step(world, &error)) errx(1, "%s", error.message);
        for (int32_t seat = 0; seat < scenario->seats.count; seat++)
            read_as(world, scenario->seats.items[seat].name, observes);
    }
    printf("%.3f\n", 1000 * (clock_cpu_seconds() - start) / (double)ticks);
    muster_world_destroy(world);
}
