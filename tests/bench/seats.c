/* Prints the milliseconds of a tick after which each of the scenario's seats reads its observation: seats SCENARIO
 * COUNT */
#include "api/viewpoint/viewpoint.h"
#include "api/views/observation.h"
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

#include <stdio.h>
#include <stdlib.h>

static void observe(const MusterWorld *world, const char *seat) {
    ApiViewpoint viewpoint;
    ApiBuffer buffer = {0};
    if (!api_viewpoint_open(&viewpoint, world, seat)) errx(1, "out of memory");
    api_write_observation_npy(&buffer, world, 0, viewpoint.sight);
    if (buffer.failed) errx(1, "out of memory");
    api_buffer_free(&buffer);
    api_viewpoint_close(&viewpoint);
}

int main(int count, char **arguments) {
    if (count != 3) errx(2, "usage: seats SCENARIO COUNT");
    MusterWorld *world = open_world(arguments[1]);
    const MusterScenario *scenario = muster_world_scenario(world);
    long ticks = strtol(arguments[2], NULL, 10);
    double start = clock_cpu_seconds();
    for (long tick = 0; tick < ticks; tick++) {
        MusterError error;
        if (!muster_world_step(world, &error)) errx(1, "%s", error.message);
        for (int32_t seat = 0; seat < scenario->seats.count; seat++) observe(world, scenario->seats.items[seat].name);
    }
    printf("%.3f\n", 1000 * (clock_cpu_seconds() - start) / (double)ticks);
    muster_world_destroy(world);
}
