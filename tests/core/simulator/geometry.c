#include "tests/core/simulator/checks.h"

static double distance_to_shape(const MusterAgent *agent, const MusterShape *shape) {
    if (!isnan(shape->circle[0])) return distance_to(*agent, shape->circle[0], shape->circle[1]) - shape->circle[2];
    return distance_to(*agent, fmin(fmax(agent->position[0], shape->rect[0]), shape->rect[2]),
                       fmin(fmax(agent->position[1], shape->rect[1]), shape->rect[3]));
}

static void check_place(const Tick *tick, const MusterAgent *agent) {
    const MusterScenario *scenario = muster_world_scenario(tick->world);
    double snug = 0.985 * archetype_of(tick, agent)->collider.radius;
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(isfinite(agent->position[axis]) && isfinite(agent->velocity[axis]), agent->unique_id);
    REQUIRE(agent->facing >= 0 && agent->facing < 360, agent->unique_id);
    if (!agent->alive) return;
    for (int axis = 0; axis < 2; axis++)
        REQUIRE(agent->position[axis] >= snug && agent->position[axis] <= scenario->size[axis] - snug,
                agent->unique_id);
    for (int32_t i = 0; i < scenario->obstacles.count; i++) {
        REQUIRE(distance_to_shape(agent, &scenario->obstacles.items[i]) >= snug, agent->unique_id);
    }
}

void geometry_check(const Tick *tick) {
    for (int32_t i = 0; i < tick->after.count; i++) check_place(tick, &tick->after.items[i]);
}
