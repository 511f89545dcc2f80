/* Random groups of friends, on random maps, walk to random goals that they can reach, past others who stand idle or
 * hold. Everyone must arrive within a multiple of the free walk, and then all must come to rest.
 *
 * LIVENESS_SEEDS=5000 makes it a long search, and FIRST_SEED starts it elsewhere. */
#include "tests/core/support/generator.h"

#include <stdio.h>

enum { COLUMNS = 48, ROWS = 36, MOST_GROUPS = 6, MOST_IDS = 256 };

/* The free walk is the longest that any of the walkers takes alone, and counts as this many seconds at least. */
static const double shortest_free_walk_seconds = 10, allowed_multiple = 12;
static const double longest_settling_seconds = 120, stillness_seconds = 15;

typedef struct {
    Generator generator;
    char cells[ROWS][COLUMNS + 1];
    int32_t tick_rate;
    ApiBuffer terrain, spawns;
} Trial;

static void flood(Trial *trial, int32_t column, int32_t row) {
    if (column < 0 || row < 0 || column >= COLUMNS || row >= ROWS || trial->cells[row][column] != '?') return;
    trial->cells[row][column] = '.';
    for (int i = 0; i < 4; i++) flood(trial, column + (i == 0) - (i == 1), row + (i == 2) - (i == 3));
}

/* Walls and blocks leave doors and corridors down to one cell. What is cut off from the rest is filled in. */
static void draw_map(Trial *trial) {
    Generator *generator = &trial->generator;
    for (int32_t row = 0; row < ROWS; row++) memset(trial->cells[row], '?', COLUMNS);
    for (int32_t count = draw_int(generator, 0, 24); count > 0; count--) {
        int32_t kind = draw_int(generator, 0, 2), length = draw_int(generator, 4, 24),
                depth = draw_int(generator, 1, 5);
        int32_t width = kind == 0   ? length
                        : kind == 1 ? 1
                                    : depth + 2,
                height = kind == 0   ? 1
                         : kind == 1 ? length
                                     : depth;
        int32_t left = draw_int(generator, 0, COLUMNS - width), top = draw_int(generator, 0, ROWS - height);
        for (int32_t row = top; row < top + height; row++) memset(&trial->cells[row][left], '#', (size_t)width);
    }
    memset(&trial->cells[ROWS / 2][COLUMNS / 4], '?', COLUMNS / 2);
    flood(trial, COLUMNS / 2, ROWS / 2);
    for (int32_t row = 0; row < ROWS; row++) {
        for (char *cell = trial->cells[row]; (cell = strchr(cell, '?'));) *cell = '#';
        api_buffer_printf(&trial->terrain, "%s'%s'", row ? "," : "", trial->cells[row]);
    }
}

static void write_open_place(Trial *trial, const char *key) {
    int32_t column, row;
    do {
        column = draw_int(&trial->generator, 0, COLUMNS - 1);
        row = draw_int(&trial->generator, 0, ROWS - 1);
    } while (trial->cells[row][column] != '.');
    api_buffer_printf(&trial->spawns, "'%s': [%d.5, %d.5]", key, column, ROWS - 1 - row);
}

/* The first two groups always walk. */
static void draw_group(Trial *trial, int32_t index) {
    Generator *generator = &trial->generator;
    int32_t kind = draw_int(generator, 0, index < 2 ? 3 : 5), archetype = draw_int(generator, 0, 2);
    api_buffer_printf(&trial->spawns, "%s{'archetype': '%c', 'count': %d, ", index ? "," : "", "abc"[archetype],
                      draw_int(generator, 1, 30));
    write_open_place(trial, "at");
    if (kind < 4) {
        api_buffer_printf(&trial->spawns, ", 'order': {'type': '%s', 'keepFormation': %s, ",
                          kind & 1 ? "MOVE_TO" : "ATTACK_MOVE", kind & 2 ? "true" : "false");
        write_open_place(trial, "to");
    }
    api_buffer_append_text(&trial->spawns, kind < 4 ? "}}" : kind == 4 ? ", 'order': {'type': 'HOLD'}}" : "}");
}

static Battle start(const Trial *trial, const char *spawns, size_t size) {
    return battle_start(
        "{'tickRate': %d, 'map': {'rows': [%.*s]}, 'archetypes': {'a': {}, 'b': {'collider': {'radius': 0.3},"
        "'move': {'speed': 3}}, 'c': {'collider': {'radius': 0.45, 'mass': 5}, 'move': {'speed': 4, 'acceleration': "
        "8}}},"
        "'spawns': [%.*s]}",
        trial->tick_rate, (int)trial->terrain.size, trial->terrain.bytes, (int)size, spawns);
}

/* Returns the seconds until all who have an order to walk have arrived once, or INFINITY. */
static double run_until_all_arrive(Battle *battle, double most_seconds) {
    bool is_awaited[MOST_IDS] = {false};
    int32_t count, awaited = 0, tick_rate = muster_world_scenario(battle->world)->tick_rate;
    MusterAgent *agents = all_agents(battle->world, &count);
    for (int32_t i = 0; i < count; i++) awaited += is_awaited[agents[i].unique_id] = !isnan(agents[i].order.to[0]);
    free(agents);
    while (awaited > 0 && muster_world_tick(battle->world) < most_seconds * tick_rate) {
        const MusterEvents *events = step(battle->world);
        for (int32_t i = 0; i < events->span_count; i++) {
            for (int32_t j = 0; events->spans[i].type == MUSTER_EVENT_MOVE && j < events->spans[i].count; j++) {
                const MusterEvent *event = muster_span_event(&events->spans[i], j);
                if (event->state != MUSTER_MOVE_ARRIVED) continue;
                if (((const MusterMoveEvent *)event)->blocked) return INFINITY;
                awaited -= is_awaited[event->unique_id];
                is_awaited[event->unique_id] = false;
            }
        }
    }
    return awaited > 0 ? INFINITY : (double)muster_world_tick(battle->world) / tick_rate;
}

static double free_walk_seconds(const Trial *trial, const Battle *battle) {
    int32_t count;
    MusterAgent *agents = all_agents(battle->world, &count);
    double longest = shortest_free_walk_seconds;
    for (const MusterAgent *agent = agents; agent < agents + count; agent++) {
        if (isnan(agent->order.to[0]) || agent->unique_id % 4 != 1)
            continue; /* A sample is enough, and only stricter. */
        ApiBuffer spawn = {0};
        api_buffer_printf(&spawn, "{'archetype': '%c', 'at': [%f, %f], 'order': {'type': 'MOVE_TO', 'to': [%f, %f]}}",
                          "abc"[agent->archetype - 1], agent -> position[0], agent -> position[1], agent -> order.to[0],
                          agent->order.to[1]);
        Battle alone = start(trial, spawn.bytes, spawn.size);
        longest = fmax(longest, run_until_all_arrive(&alone, 1000));
        battle_end(&alone);
        api_buffer_free(&spawn);
    }
    free(agents);
    return longest;
}

/* An agent plays MOVE for as long as it wants to walk. Those in a full room may go on pressing on each other. */
static bool comes_to_rest(Battle *battle, int32_t tick_rate) {
    int32_t first_tick = muster_world_tick(battle->world), count, walking = 0;
    while (battle_skip_to(battle, muster_world_tick(battle->world) + (int32_t)(stillness_seconds * tick_rate),
                          MUSTER_EVENT_ANIM_STATE_CHANGE) > 0) {
        if (muster_world_tick(battle->world) > first_tick + longest_settling_seconds * tick_rate) return false;
    }
    MusterAgent *agents = all_agents(battle->world, &count);
    for (int32_t i = 0; i < count; i++) walking += agents[i].anim_state != MUSTER_ANIM_IDLE;
    free(agents);
    return walking == 0;
}

/* Returns the multiple of the free walk that it took. */
static double run_trial(int32_t seed) {
    Trial trial = {{.state = (uint64_t)seed}, .tick_rate = (const int32_t[]){20, 20, 10, 60}[seed % 4]};
    draw_map(&trial);
    for (int32_t i = 0, count = draw_int(&trial.generator, 2, MOST_GROUPS); i < count; i++) draw_group(&trial, i);
    Battle battle = start(&trial, trial.spawns.bytes, trial.spawns.size);
    double free_walk = free_walk_seconds(&trial, &battle);
    double multiple =
        isinf(free_walk) ? INFINITY : run_until_all_arrive(&battle, allowed_multiple * free_walk) / free_walk;
    if (!isinf(multiple) && !comes_to_rest(&battle, trial.tick_rate)) multiple = NAN;
    if (!isfinite(multiple))
        printf("seed %d: %s; tickRate %d, rows %.*s, spawns %.*s\n", seed,
               isinf(multiple) ? "some never arrive" : "it never rests", trial.tick_rate, (int)trial.terrain.size,
               trial.terrain.bytes, (int)trial.spawns.size, trial.spawns.bytes);
    battle_end(&battle);
    api_buffer_free(&trial.terrain);
    api_buffer_free(&trial.spawns);
    return multiple;
}

static int32_t setting(const char *name, int32_t usual) {
    const char *text = getenv(name);
    return text ? (int32_t)strtol(text, NULL, 10) : usual;
}

TEST(everyone_arrives_and_then_all_is_still) {
    int32_t first = setting("FIRST_SEED", 1), failures = 0, worst_seed = 0;
    double worst = 0;
    for (int32_t seed = first; seed < first + setting("LIVENESS_SEEDS", 40); seed++) {
        double multiple = run_trial(seed);
        failures += !isfinite(multiple);
        if (isfinite(multiple) && multiple > worst) worst = multiple, worst_seed = seed;
    }
    print_message("the worst multiple is %.2f, with seed %d\n", worst, worst_seed);
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_arrives_and_then_all_is_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
