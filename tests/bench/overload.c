/* Prints as JSON how well a small world keeps its pace beside greedy ones, and how evenly those share the time. */
#include "service/platform/clock.h"
#include "tests/service/harness/greedy.h"

#include <math.h>
#include <stdio.h>

enum { MODEST_TICK_RATE = 5, MEASURED_TICKS = 15 };

/* Returns the time at which the modest world has run that many more ticks. */
static double await_modest_ticks(Server *server, int count) {
    int goal = tick_of(server, "modest") + count;
    AWAIT(tick_of(server, "modest") >= goal);
    return clock_now_seconds();
}

int main(void) {
    Server *server = server_open("--threads 1");
    create_from(server, "modest", DUEL, format(server, "{'running': true, 'tickRate': %d}", MODEST_TICK_RATE));
    create_greedy_worlds(server);
    int first_ticks[GREEDY_COUNT];
    for (int i = 0; i < GREEDY_COUNT; i++) {
        AWAIT(at(get(server, greedy_id(server, i)), "actualSpeed"));
        first_ticks[i] = tick_of(server, greedy_id(server, i));
    }

    double start = await_modest_ticks(server, 1);
    double seconds = await_modest_ticks(server, MEASURED_TICKS) - start;
    double least = INFINITY, most = 0;
    /* The durable worlds are left out, because they also wait for the disk. */
    for (int i = 0; i < GREEDY_COUNT; i += 2) {
        int ticks = tick_of(server, greedy_id(server, i)) - first_ticks[i];
        if (ticks < least) least = ticks;
        if (ticks > most) most = ticks;
    }
    printf("{\"modestSpeed\": %f, \"mostOverLeast\": %f}\n", MEASURED_TICKS / seconds / MODEST_TICK_RATE, most / least);
    server_close(server);
    return 0;
}
