/* Times an edit of terrain: edits SCENARIO SIDE
 *
 * It raises a square wall of SIDE cells near the origin and takes it down again, many times, with a tick after each
 * edit. Prints the microseconds for one edit and its tick, in which the scenario's walkers find their new ways. */
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EDITS = 200, MOST_SIDE = 100, CORNER = 24 };

static json_t *square_of(const MusterWorld *world, char character, int32_t side) {
    char row[MOST_SIDE + 1] = {0};
    memset(row, character, (size_t)side);
    json_t *rows = json_array();
    for (int32_t i = 0; i < side; i++) json_array_append_new(rows, json_string(row));
    int32_t top = muster_world_scenario(world)->map.rows.count - CORNER - side;
    return json_pack("{s[{si si so}]}", "cells", "column", CORNER, "row", top, "rows", rows);
}

int main(int count, char **arguments) {
    int32_t side = count == 3 ? (int32_t)strtol(arguments[2], NULL, 10) : 0;
    if (side < 1 || side > MOST_SIDE) errx(2, "usage: edits SCENARIO SIDE, with a side from 1 to %d", MOST_SIDE);
    MusterWorld *world = open_world(arguments[1]);
    double start = 0;
    for (int32_t i = -2; i < EDITS; i++) {
        if (i == 0) start = clock_cpu_seconds();
        MusterError error;
        apply_command(world, MUSTER_COMMAND_EDIT_TERRAIN, square_of(world, i % 2 ? '.' : '#', side));
        if (!muster_world_step(world, &error)) errx(1, "%s", error.message);
    }
    printf("%.2f\n", 1e6 * (clock_cpu_seconds() - start) / EDITS);
    muster_world_destroy(world);
}
