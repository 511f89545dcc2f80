/* Times the search for a way on a scenario's map: ways SCENARIO < TRIPS
 *
 * Each line of TRIPS is "X Y X Y". The whole mesh is built first, and each search then starts from nothing and leads to
 * its exact goal. Prints the milliseconds for the mesh and the microseconds for a way. See ways.sh. */
#include "navigation/navigation.h"
#include "navmesh/distance_field.h"
#include "navmesh/path.h"
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

#include <stdio.h>
#include <stdlib.h>

static bool find_gates(void *query, Area *area) {
    return !mesh_find_gates(query, area);
}

static Vec read_place(char **text) {
    float x = strtof(*text, text);
    return (Vec){x, strtof(*text, text)};
}

int main(int count, char **arguments) {
    if (count != 2) errx(2, "usage: ways SCENARIO < TRIPS");
    MusterWorld *world = open_world(arguments[1]);
    MeshQuery query = {&world->mesh_cache,
                       &world->terrain,
                       &world->memory,
                       &world->deadline,
                       true,
                       .mover = {.radius = 0.4f, .max_slope = STEEPEST_SLOPE, .avoids_pits = true}};
    Rect everywhere = rect_of((Box){{0, 0}, world->terrain.size});
    double start = clock_cpu_seconds();
    if (query_open(&query)) mesh_visit(&query, everywhere, ALL_TILES, find_gates, &query);
    double built = clock_cpu_seconds();
    int32_t trips = 0;
    for (char line[128], *rest; (rest = fgets(line, sizeof line, stdin)); trips++) {
        Vec from = read_place(&rest), to = read_place(&rest);
        if (!plan_path(&query, from, to, 0, &(Path){0})) errx(1, "no way for %s", line);
        fields_drop_touching(&world->memory, &world->mesh_cache, query.mesh, everywhere);
    }
    printf("{\"setUpMs\": %.2f, \"wayUs\": %.1f}\n", 1e3 * (built - start),
           1e6 * (clock_cpu_seconds() - built) / trips);
    muster_world_destroy(world);
}
