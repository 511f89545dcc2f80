#include "tests/core/simulator/checks.h"

static double distance_to_shape(const MusterAgent *agent, const MusterShape *shape) {
    if (!isnan(shape->circle[0])) return distance_to(*agent, shape->circle[0], shape->circle[1]) - shape->circle[2];
    return distance_to(*agent, fmin(fmax(agent->position[0], shape->rect[0]), shape->rect[2]),
                       fmin(fmax(agent->position[1], shape->rect[1]), shape->rect[3]));
}

static void check_cells(const MusterMap *map, const MusterAgent *agent, double snug) {
    double size = map->cell_size;
    int32_t first_row = (int32_t)((agent->position[1] - snug) / size),
            first_column = (int32_t)((agent->position[0] - snug) / size);
    for (int32_t row = first_row; row * size <= agent->position[1] + snug && row < map->rows.count; row++) {
        const char *cells = map->rows.items[map->rows.count - 1 - row];
        for (int32_t column = first_column; column * size <= agent->position[0] + snug && cells[column]; column++) {
            MusterShape cell = {{column * size, row * size, (column + 1) * size, (row + 1) * size}, .circle = {NAN}};
            REQUIRE(cells[column] != '#' || distance_to_shape(agent, &cell) >= snug, agent->unique_id);
        }
    }
}

static void check_place(const Tick *tick, const MusterTerrain *terrain, const MusterAgent *agent) {
    const MusterScenario *scenario = muster_world_scenario(tick->world);
    double snug = 0.985 * archetype_of(tick, agent)->collider.radius;
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(isfinite(agent->position[axis]) && isfinite(agent->velocity[axis]), agent->unique_id);
    REQUIRE(agent->facing >= 0 && agent->facing < 360, agent->unique_id);
    if (!agent->alive) return;
    for (int axis = 0; axis < 2; axis++)
        REQUIRE(agent->position[axis] >= snug && agent->position[axis] <= scenario->size[axis] - snug,
                agent->unique_id);
    if (archetype_of(tick, agent)->move.flying) return;
    /* Those who are caught by a trigger's edit are moved in the next tick. */
    if (terrain->revision != tick->terrain_revision_before) return;
    if (terrain->revision > 0 && may_be_in_a_pit(tick, agent)) return; /* An edit may have built over it. */
    for (int32_t i = 0; i < terrain->obstacles.count; i++) {
        REQUIRE(distance_to_shape(agent, &terrain->obstacles.items[i]) >= snug, agent->unique_id);
    }
    if (terrain->map.rows.count > 0) check_cells(&terrain->map, agent, snug);
}

void geometry_check(const Tick *tick) {
    MusterTerrain terrain;
    assert_true(muster_world_terrain(tick->world, &terrain));
    for (int32_t i = 0; i < tick->after.count; i++) check_place(tick, &terrain, &tick->after.items[i]);
    muster_value_free(&muster_terrain_schema, &terrain);
}
