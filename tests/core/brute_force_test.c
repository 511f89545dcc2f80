/* These tests compare the grid's collisions and searches with a test of every pair, for agents from pebbles to giants
 * and on fields of any size. */
#include "tests/core/support/generator.h"

enum { ARCHETYPES = 5 };
static const double radii[ARCHETYPES] = {0.05, 0.4, 0.7, 2, 10}, masses[ARCHETYPES] = {0.5, 1, 3, 20, 400};
static const double sights[ARCHETYPES] = {3, 10, 10, 200, 25};

static Battle mixed_crowd(int32_t seed, const char *sections) {
    static const int32_t counts[ARCHETYPES] = {301, 1501, 303, 23, 3};
    Generator generator = {.state = (uint64_t)seed};
    int32_t size = seed % 2 ? 16384 : 250, corner = draw_int(&generator, 0, size - 250);
    ApiBuffer text = {0};
    api_buffer_printf(&text, "{'seed': %d, 'size': [%d, %d], 'archetypes': {", seed, size, size);
    for (int i = 0; i < ARCHETYPES; i++) {
        api_buffer_printf(&text, "'k%d': {'collider': {'radius': %g, 'mass': %g}, 'trace': {'radius': %g, %s}},", i,
                          radii[i], masses[i], sights[i], sections);
    }
    api_buffer_append_text(&text, "'default': {}}, 'spawns': [");
    for (int i = 0; i < 2 * ARCHETYPES; i++) {
        int32_t width = draw_int(&generator, 90, 250);
        api_buffer_printf(&text,
                          "{'archetype': 'k%d', 'team': %d, 'count': %d, 'facing': %d, 'area': [%d, %d, %d, %d]}%s",
                          i / 2, i % 3, counts[i / 2], i * 50, corner, corner, corner + width, corner + 250,
                          i + 1 < 2 * ARCHETYPES ? "," : "]}");
    }
    char *scenario = api_buffer_take_text(&text);
    Battle battle = battle_start("%s", scenario);
    free(scenario);
    return battle;
}

/* Returns how many others touch the agent. */
static int32_t sum_pushes(const MusterAgent *agents, int32_t count, const MusterAgent *agent, double push[2]) {
    int32_t contacts = 0, own = agent->archetype - 1;
    for (const MusterAgent *other = agents; other < agents + count; other++) {
        int32_t theirs = other->archetype - 1;
        double apart = distance_to(*agent, other->position[0], other->position[1]),
               depth = radii[own] + radii[theirs] - apart;
        if (other == agent || depth <= 0.01 * fmin(radii[own], radii[theirs])) continue;
        contacts++;
        for (int axis = 0; axis < 2; axis++) {
            push[axis] += (agent->position[axis] - other->position[axis]) / apart * depth * masses[theirs] /
                          (masses[own] + masses[theirs]);
        }
    }
    return contacts;
}

static void check_pushes(int32_t seed) {
    Battle battle = mixed_crowd(seed, "'enable': false");
    int32_t count, pushed = 0;
    MusterAgent *before = all_agents(battle.world, &count);
    battle_skip_to(&battle, 1, 0);
    for (const MusterAgent *agent = before; agent < before + count; agent++) {
        double push[2] = {0}, radius = radii[agent->archetype - 1], size = muster_world_scenario(battle.world)->size[0];
        int32_t contacts = sum_pushes(before, count, agent, push);
        double share = contacts < 2 ? 1 : fmin(fmin(5.0 / contacts, 1), 6 * radius / hypot(push[0], push[1]));
        for (int axis = 0; axis < 2; axis++) {
            double expected = fmin(fmax(agent->position[axis] + push[axis] * share, radius), size - radius);
            assert_near(battle_agent(&battle, agent->unique_id).position[axis], expected,
                        0.002 + contacts * radius / 8192);
        }
        pushed += contacts > 0;
    }
    assert_true(pushed > 300);
    free(before);
    battle_end(&battle);
}

TEST(pushes_are_those_of_all_pairs) {
    for (int32_t seed = 0; seed < 4; seed++) check_pushes(seed);
}

static int32_t best_enemy(const MusterAgent *agents, int32_t count, const MusterAgent *agent, float sign) {
    int32_t best = MUSTER_NOBODY;
    float best_score = INFINITY, sight = (float)sights[agent->archetype - 1];
    for (const MusterAgent *other = agents; other < agents + count; other++) {
        float x = other->position[0] - agent->position[0], y = other->position[1] - agent->position[1],
              squared = x * x + y * y;
        double radius = radii[other->archetype - 1];
        if (radius > radii[agent->archetype - 1]) squared = powf(fmaxf(sqrtf(squared) - (float)radius, 0), 2);
        if (other->team == agent->team || squared > sight * sight || sign * squared >= best_score) continue;
        best = other->unique_id;
        best_score = sign * squared;
    }
    return best;
}

static void check_targets(int32_t seed, const char *sections, float sign) {
    Battle battle = mixed_crowd(seed, sections);
    battle_skip_to(&battle, 1, 0);
    int32_t count, found = 0;
    MusterAgent *agents = all_agents(battle.world, &count);
    for (const MusterAgent *agent = agents; agent < agents + count; agent++) {
        assert_int_equal(agent->target_id, best_enemy(agents, count, agent, sign));
        found += agent->target_id != MUSTER_NOBODY;
    }
    assert_in_range(found, count / 2, count - 1);
    free(agents);
    battle_end(&battle);
}

TEST(scans_find_the_best_of_all_enemies) {
    for (int32_t seed = 0; seed < 2; seed++) {
        check_targets(seed, "'sortMode': 'NEAREST'", 1);
        check_targets(seed, "'sortMode': 'FARTHEST'", -1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushes_are_those_of_all_pairs),
        cmocka_unit_test(scans_find_the_best_of_all_enemies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
