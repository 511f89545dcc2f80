/* Times a small circle in a large world: selections SCENARIO query|apply
 *
 * Prints the microseconds for one query, or one command that heals, of a circle of 5 m at changing places. */
#include "muster/bodies.h"
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_TICKS = 3, CALLS = 5000, RADIUS = 5, PLACES_A_SIDE = 7 };

static void query(const MusterWorld *world, json_t *body) {
    MusterQuery decoded;
    MusterError error;
    if (!api_decode(&muster_query_schema, body, &decoded, NULL, &error)) errx(1, "%s", error.message);
    int32_t count, *ids = muster_world_query(world, &decoded, (MusterAsker){.team = MUSTER_NOBODY}, &count, &error);
    if (!ids) errx(1, "%s", error.message);
    free(ids);
    muster_value_free(&muster_query_schema, &decoded);
    json_decref(body);
}

static json_t *circle_of_call(const MusterWorld *world, int32_t call) {
    const double *size = muster_world_scenario(world)->size;
    int32_t column = call % PLACES_A_SIDE, row = call / PLACES_A_SIDE % PLACES_A_SIDE;
    return json_pack("{s[ffi]}", "circle", (column + 0.5) * size[0] / PLACES_A_SIDE,
                     (row + 0.5) * size[1] / PLACES_A_SIDE, RADIUS);
}

int main(int count, char **arguments) {
    if (count != 3) errx(2, "usage: selections SCENARIO query|apply");
    MusterWorld *world = open_world(arguments[1]);
    MusterError error;
    for (int32_t i = 0; i < WARM_TICKS; i++)
        if (!muster_world_step(world, &error)) errx(1, "%s", error.message);
    double start = clock_cpu_seconds();
    for (int32_t i = 0; i < CALLS; i++) {
        json_t *select = circle_of_call(world, i);
        if (strcmp(arguments[2], "query") == 0) {
            query(world, json_pack("{so}", "select", select));
        } else {
            apply_command(world, MUSTER_COMMAND_APPLY, json_pack("{so s[{s{}}]}", "select", select, "effects", "heal"));
        }
    }
    printf("%.2f\n", 1e6 * (clock_cpu_seconds() - start) / CALLS);
    muster_world_destroy(world);
}
