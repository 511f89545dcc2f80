/* Steps the worlds of two replicas through the gateway, before and while a third is frozen: frozen SECONDS
 *
 * Prints the steps a second of each span, and the slowest step of the second. It fails if a step is refused. */
#include "service/platform/clock.h"
#include "tests/service/harness/replicas.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double steps_per_second, slowest_seconds;
} Span;

static Span step_for(Server *gateway, double seconds) {
    double start = clock_now_seconds(), now = start, slowest = 0;
    int count = 0;
    while (now < start + seconds) {
        step(gateway, count++ % 2 ? "a" : "b", 1);
        double before = now;
        now = clock_now_seconds();
        if (now - before > slowest) slowest = now - before;
    }
    return (Span){count / (now - start), slowest};
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    void *state = "";
    with_three_replicas(&state);
    Replicas *cluster = state;
    const char *ids[] = {"a", "b", "frozen"};
    for (int i = 0; i < 3; i++) create_on(cluster->replicas[i], ids[i], DUEL, "{'spawns': [{'count': 2}]}");
    Span sound = step_for(cluster->gateway, strtod(argv[1], NULL));
    server_freeze(cluster->replicas[2]);
    Span frozen = step_for(cluster->gateway, strtod(argv[1], NULL));
    printf("{\"sound\":%.0f,\"frozen\":%.0f,\"slowestMs\":%.0f}\n", sound.steps_per_second, frozen.steps_per_second,
           frozen.slowest_seconds * 1000);
    return without_replicas(&state);
}
