/* Prints the nanoseconds for each agent that it takes to write a frame, or to find what team 0 sees. See frame.sh. */
#include <stdio.h>
#include <string.h>

#include "api/frames/frame.h"
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

enum { TICKS = 100 };

int main(int argc, char **argv) {
    MusterError error = {.message = "usage: frame SCENARIO frame|sight"};
    MusterScenario scenario;
    bool ok = argc == 3 && read_scenario(argv[1], &scenario, &error);
    MusterWorld *world = ok ? muster_world_create(&scenario, &(MusterRuntime){0}, &error) : NULL;
    ApiBuffer text = {0};
    int64_t nanoseconds = 0, count = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        if (!world || !muster_world_step(world, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        text.size = 0;
        int64_t began = clock_now_nanoseconds();
        if (strcmp(argv[2], "sight") == 0)
            muster_sight_destroy(muster_sight_create(world, 1));
        else
            api_write_frame(&text, &(ApiViewpoint){.world = world}, &(ApiFrameRequest){.max_agents = INT32_MAX});
        nanoseconds += clock_now_nanoseconds() - began;
        count += muster_world_summary(world).living_count;
    }
    printf("%.1f\n", (double)nanoseconds / (double)count);
    return 0;
}
