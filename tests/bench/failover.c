/* Prints the seconds from the death of a running world's replica to the world's next tick on the other replica. */
#include "service/platform/clock.h"
#include "tests/service/harness/replicas.h"

#include <stdio.h>

int main(void) {
    void *state = "";
    with_replicas(&state);
    Replicas *cluster = state;
    Server *owner = cluster->replicas[0], *heir = cluster->replicas[1];
    create_on(owner, "w", DUEL, "{'running': true}");
    AWAIT(tick_of(owner, "w") >= 20);

    double start = clock_now_seconds();
    server_kill(owner);
    AWAIT(send_json(heir, "GET", "w", NULL).status == 200);
    int tick = tick_of(heir, "w");
    AWAIT(tick_of(heir, "w") > tick);
    printf("%f\n", clock_now_seconds() - start);
    return without_replicas(&state);
}
