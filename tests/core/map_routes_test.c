/* Random maps with random edits, against a flood fill of their cells. A walker arrives if the flood does, and otherwise
 * says that it is blocked. A copy that starts with an empty cache must stay in step all along. */
#include "tests/core/support/generator.h"

enum { COLUMNS = 70, ROWS = 40, EDITS_PER_MAP = 6 };

typedef struct {
    Generator generator;
    char cells[ROWS][COLUMNS + 1]; /* Row 0 is the top one. */
    Battle battle;
    int32_t span; /* The walker needs a way this many cells wide. */
} Trial;

static void draw_cells(Trial *trial, ApiBuffer *text, const int32_t box[4], int32_t wall_percent) {
    for (int32_t row = box[1]; row < box[1] + box[3]; row++) {
        for (int32_t column = box[0]; column < box[0] + box[2]; column++)
            trial->cells[row][column] = draw_int(&trial->generator, 0, 99) < wall_percent ? '#' : '.';
        api_buffer_printf(text, "%s'%.*s'", row > box[1] ? "," : "", box[2], &trial->cells[row][box[0]]);
    }
}

static void edit(Trial *trial) {
    Generator *generator = &trial->generator;
    bool is_upright = draw_int(generator, 0, 1);
    int32_t box[4] = {0, 0, is_upright ? draw_int(generator, 1, 4) : draw_int(generator, 20, COLUMNS), 0};
    box[3] = is_upright ? draw_int(generator, 20, ROWS) : draw_int(generator, 1, 4);
    box[0] = draw_int(generator, 0, COLUMNS - box[2]);
    box[1] = draw_int(generator, 0, ROWS - box[3]);
    ApiBuffer text = {0};
    draw_cells(trial, &text, box, draw_int(generator, 0, 1) * 100);
    battle_apply(&trial->battle, MUSTER_COMMAND_EDIT_TERRAIN, "{'cells': [{'column': %d, 'row': %d, 'rows': [%.*s]}]}",
                 box[0], box[1], (int)text.size, text.bytes);
    api_buffer_free(&text);
}

static bool is_open(const Trial *trial, int32_t column, int32_t row) {
    for (int32_t i = 0; i < trial->span * trial->span; i++) {
        int32_t x = column + i % trial->span, y = row + i / trial->span;
        if (x < 0 || y < 0 || x >= COLUMNS || y >= ROWS || trial->cells[y][x] == '#') return false;
    }
    return true;
}

static void flood(const Trial *trial, bool is_reached[ROWS][COLUMNS], int32_t column, int32_t row) {
    if (!is_open(trial, column, row) || is_reached[row][column]) return;
    is_reached[row][column] = true;
    for (int i = 0; i < 4; i++) flood(trial, is_reached, column + (i == 0) - (i == 1), row + (i == 2) - (i == 3));
}

static void run_beside_a_copy(Trial *trial, int32_t ticks) {
    MusterWorld *copy = muster_world_clone(trial->battle.world, NULL, &(MusterError){0});
    for (int32_t i = 0; i < ticks; i++) step(copy);
    battle_run_to(&trial->battle, muster_world_tick(copy));
    assert_int_equal(muster_world_hash(copy), muster_world_hash(trial->battle.world));
    muster_world_destroy(copy);
}

static bool says_it_is_blocked(const Battle *battle) {
    const json_t *last = NULL;
    for (int32_t i = 0; battle_event(battle, 1, "move", i); i++) last = battle_event(battle, 1, "move", i);
    assert_string_equal(json_string_value(json_object_get(last, "state")), "ARRIVED");
    return json_is_true(json_object_get(last, "blocked"));
}

/* A disc of two cells also fits through some slanting gaps that a square does not, so for it the flood only proves that
 * there is a way. Returns 1 for a walk that was judged to arrive, -1 for one that was judged blocked, and otherwise 0.
 */
static int walk(Trial *trial, int32_t seed) {
    int32_t column = draw_int(&trial->generator, 0, COLUMNS - 2), row = draw_int(&trial->generator, 0, ROWS - 2);
    double half = trial->span / 2.0, x = column + half, y = ROWS - row - half;
    battle_order(&trial->battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [%g, %g]", x, y);
    run_beside_a_copy(trial, draw_int(&trial->generator, 1, 40));
    edit(trial);
    run_beside_a_copy(trial, 1200);
    MusterAgent agent = battle_agent(&trial->battle, 1);
    bool is_reached[ROWS][COLUMNS] = {0}, is_blocked = says_it_is_blocked(&trial->battle);
    if (!is_open(trial, column, row)) return 0;
    flood(trial, is_reached, (int32_t)(agent.position[0] - half + 0.5),
          (int32_t)(ROWS - agent.position[1] - half + 0.5));
    if (!is_reached[row][column] && trial->span > 1) return 0;
    if (is_blocked == is_reached[row][column] || (!is_blocked && distance_to(agent, x, y) > 1))
        fail_msg("seed %d: it stops at [%g, %g] on its way to [%g, %g], and says %s", seed, agent.position[0],
                 agent.position[1], x, y, is_blocked ? "blocked" : "nothing");
    return is_blocked ? -1 : 1;
}

TEST(a_walker_gets_where_a_flood_does) {
    static const double radii[] = {0.2, 0.4, 0.5, 0.8, 1};
    const char *seeds = getenv("SIMULATOR_SEEDS");
    int32_t arrived = 0, blocked = 0;
    for (int32_t seed = 1; seed <= (seeds ? strtol(seeds, NULL, 10) : 150); seed++) {
        double radius = radii[seed % MUSTER_COUNT_OF(radii)];
        Trial trial = {{.state = (uint64_t)seed}, .span = radius > 0.5 ? 2 : 1};
        ApiBuffer text = {0};
        draw_cells(&trial, &text, (int32_t[]){0, 0, COLUMNS, ROWS},
                   draw_int(&trial.generator, 0, trial.span == 1 ? 40 : 12));
        trial.battle = battle_start("{'map': {'rows': [%.*s]}, 'archetypes': {'default': {'collider': {'radius': %g},"
                                    " 'move': {'acceptanceRadius': 0.3}}}, 'spawns': [{}]}",
                                    (int)text.size, text.bytes, radius);
        api_buffer_free(&text);
        for (int i = 0; i < EDITS_PER_MAP; i++) {
            int verdict = walk(&trial, seed);
            arrived += verdict > 0;
            blocked += verdict < 0;
        }
        battle_end(&trial.battle);
    }
    assert_true(arrived > blocked && blocked > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_gets_where_a_flood_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
