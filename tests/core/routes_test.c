/* Random terrain against a flood fill: a lone walker always arrives, and as near to its goal as the flood gets. */
#include "tests/core/support/generator.h"

enum { SIDE = 60, CELLS_A_METRE = 5, CELLS = SIDE * CELLS_A_METRE, MOST_SHAPES = 30 };

static double distance_to_shape(const MusterShape *shape, double x, double y) {
    if (!isnan(shape->circle[0])) return hypot(x - shape->circle[0], y - shape->circle[1]) - shape->circle[2];
    return hypot(x - fmin(fmax(x, shape->rect[0]), shape->rect[2]), y - fmin(fmax(y, shape->rect[1]), shape->rect[3]));
}

static bool is_free(const MusterScenario *scenario, double x, double y, double clearance) {
    const MusterShapeList *lists[] = {&scenario->obstacles, &scenario->pits};
    for (int list = 0; list < 2; list++) {
        for (int32_t i = 0; i < lists[list]->count; i++) {
            if (distance_to_shape(&lists[list]->items[i], x, y) < clearance) return false;
        }
    }
    return fmin(x, y) >= clearance && fmax(x, y) <= SIDE - clearance;
}

/* Returns how near to the goal a flood fill from the start gets, through gaps with room to spare. The result is
 * negative if the start itself has no such room. */
static double flood(const MusterScenario *scenario, const int32_t start[2], const int32_t goal[2], double clearance) {
    static int32_t stack[CELLS * CELLS];
    static bool is_seen[CELLS * CELLS];
    if (!is_free(scenario, start[0], start[1], clearance)) return -1;
    memset(is_seen, 0, sizeof is_seen);
    int32_t depth = 0;
    stack[depth++] = (start[1] * CELLS + start[0]) * CELLS_A_METRE;
    double nearest = INFINITY;
    while (depth > 0) {
        int32_t cell = stack[--depth], row = cell / CELLS,
                neighbours[] = {cell - 1, cell + 1, cell - CELLS, cell + CELLS};
        double x = (double)(cell % CELLS) / CELLS_A_METRE, y = (double)row / CELLS_A_METRE;
        if (!is_free(scenario, x, y, clearance)) continue;
        nearest = fmin(nearest, hypot(x - goal[0], y - goal[1]));
        for (int i = 0; i < 4; i++) {
            if (!is_seen[neighbours[i]]) stack[depth++] = neighbours[i];
            is_seen[neighbours[i]] = true;
        }
    }
    return nearest;
}

static void write_shapes(Generator *generator, ApiBuffer *text, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        double x = draw_int(generator, -50, 10 * SIDE) / 10.0, y = draw_int(generator, -50, 10 * SIDE) / 10.0;
        double length = draw_int(generator, 10, 350) / 10.0, width = draw_int(generator, 0, 40) / 10.0;
        int32_t form = draw_int(generator, 0, 2);
        if (form == 0) {
            api_buffer_printf(text, "%s{'circle': [%g, %g, %g]}", i ? "," : "", x, y, 0.1 + 2 * width);
        } else {
            api_buffer_printf(text, "%s{'rect': [%g, %g, %g, %g]}", i ? "," : "", x, y,
                              x + (form == 1 ? length : width), y + (form == 1 ? width : length));
        }
    }
}

static Battle random_walk(Generator *generator, double radius, const int32_t start[2], const int32_t goal[2]) {
    static const int tick_rates[] = {20, 20, 5, 60}, speeds[] = {6, 6, 2, 25};
    ApiBuffer text = {0};
    api_buffer_printf(&text, "{'size': [%d, %d], 'tickRate': %d, 'obstacles': [", SIDE, SIDE,
                      tick_rates[draw_int(generator, 0, 3)]);
    write_shapes(generator, &text, draw_int(generator, 1, MOST_SHAPES));
    api_buffer_append_text(&text, "], 'pits': [");
    write_shapes(generator, &text, draw_int(generator, 0, 4));
    api_buffer_printf(&text,
                      "], 'archetypes': {'default': {'collider': {'radius': %g}, 'move': {'speed': %d}}},"
                      "'spawns': [{'at': [%d, %d], 'order': {'type': 'MOVE_TO', 'to': [%d, %d]}}]}",
                      radius, speeds[draw_int(generator, 0, 3)], start[0], start[1], goal[0], goal[1]);
    char *scenario = api_buffer_take_text(&text);
    Battle battle = battle_start("%s", scenario);
    free(scenario);
    return battle;
}

/* Returns whether the walk could be judged. */
static bool check_walk(int32_t seed) {
    static const double radii[] = {0.5, 0.5, 0.2, 1.5};
    Generator generator = {.state = (uint64_t)seed};
    int32_t start[2], goal[2];
    for (int axis = 0; axis < 2; axis++) {
        start[axis] = draw_int(&generator, 2, SIDE - 2);
        goal[axis] = draw_int(&generator, 0, SIDE);
    }
    double radius = radii[draw_int(&generator, 0, 3)];
    Battle battle = random_walk(&generator, radius, start, goal);
    const MusterScenario *scenario = muster_world_scenario(battle.world);
    double nearest = flood(scenario, start, goal, 1.3 * radius + 0.2);
    if (nearest >= 0) {
        int64_t events = battle_skip_to(&battle, 150 * scenario->tick_rate, MUSTER_EVENT_MOVE);
        MusterAgent agent = battle_agent(&battle, 1);
        double away = distance_to(agent, goal[0], goal[1]);
        if (!agent.alive || events % 2 || agent.anim_state != MUSTER_ANIM_IDLE || away > nearest + 1 + radius) {
            fail_msg("seed %d: it is %g m from its goal, where the flood gets within %g", seed, away, nearest);
        }
    }
    battle_end(&battle);
    return nearest >= 0;
}

TEST(a_walker_gets_as_near_as_a_flood_does) {
    int32_t judged = 0;
    for (int32_t seed = 1; seed <= 1000; seed++) judged += check_walk(seed);
    assert_true(judged > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_gets_as_near_as_a_flood_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
