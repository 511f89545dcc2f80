/* Times the ticks of a scenario on one thread: ticks SCENARIO COUNT
 *
 * Prints the milliseconds of each as a JSON array. */
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count != 3) errx(2, "usage: ticks SCENARIO COUNT");
    MusterWorld *world = open_world(arguments[1]);
    for (long tick = 0, ticks = strtol(arguments[2], NULL, 10); tick < ticks; tick++) {
        MusterError error;
        double start = clock_cpu_seconds();
        if (!muster_world_step(world, &error)) errx(1, "%s", error.message);
        printf("%c%.4f", tick ? ',' : '[', 1000 * (clock_cpu_seconds() - start));
    }
    puts("]");
    muster_world_destroy(world);
}
