/* Tests of the results that the scenarios in tests/scenarios must give. */
#include "tests/core/support/battle.h"

static Battle battle_in_file(const char *path) {
    MusterScenario scenario = scenario_in_file(path);
    Battle battle = {.world = world_of(&scenario, NULL), .events = json_array()};
    muster_value_free(&muster_scenario_schema, &scenario);
    return battle;
}

TEST(the_duel_is_a_draw_at_tick_188) {
    Battle battle = battle_in_file("tests/scenarios/duel.json");
    battle_run_to(&battle, 200);
    assert_string_equal(battle_story(&battle, 1, "hit"),
                        "8(2) 28(2) 48(2) 68(2) 88(2) 108(2) 128(2) 148(2) 168(2) 188(2)");
    assert_string_equal(battle_story(&battle, 1, "death"), "188:OUT_OF_HEALTH(2)");
    assert_string_equal(battle_story(&battle, 2, "death"), "188:OUT_OF_HEALTH(1)");
    MusterOutcome outcome = muster_world_summary(battle.world).outcome;
    assert_true(outcome.tick == 188 && outcome.winner == MUSTER_NOBODY);
    battle_end(&battle);
}

static void assert_fair(MusterScenario *scenario) {
    int wins[2] = {0};
    for (scenario->seed = 1; scenario->seed <= 400; scenario->seed++) {
        MusterWorld *world = world_of(scenario, NULL);
        MusterOutcome outcome = {0};
        while (outcome.tick == 0 && muster_world_tick(world) < 2000) outcome = step(world)->outcome;
        if (outcome.tick > 0 && outcome.winner != MUSTER_NOBODY) wins[outcome.winner]++;
        muster_world_destroy(world);
    }
    print_message("team %d spawned first: %d wins to %d\n", scenario->spawns.items[0].team, wins[0], wins[1]);
    assert_true(wins[0] + wins[1] >= 380);
    assert_near((double)wins[0] / (wins[0] + wins[1]), 0.5, 0.07);
}

TEST(the_skirmish_is_fair_whoever_is_spawned_first) {
    MusterScenario scenario = scenario_in_file("tests/scenarios/skirmish.json");
    assert_fair(&scenario);
    MusterSpawn first = scenario.spawns.items[0];
    scenario.spawns.items[0] = scenario.spawns.items[1];
    scenario.spawns.items[1] = first;
    assert_fair(&scenario);
    muster_value_free(&muster_scenario_schema, &scenario);
}

TEST(the_examples_are_decided_and_between_them_raise_every_type_of_event) {
    static const char *const paths[] = {
        "examples/siege.json",         "examples/horde.json",        "examples/artillery.json",
        "examples/city.json",          "examples/hill.json",         "examples/smac.json",
        "examples/tower-defence.json", "examples/field-battle.json", "examples/king-of-the-hill.json"};
    uint32_t types = 0;
    for (size_t i = 0; i < MUSTER_COUNT_OF(paths); i++) {
        Battle battle = battle_in_file(paths[i]);
        MusterOutcome outcome = {0};
        while (outcome.tick == 0) {
            const MusterEvents *events = step(battle.world);
            for (int32_t j = 0; j < events->span_count; j++) types |= 1U << events->spans[j].type;
            outcome = events->outcome;
        }
        assert_int_not_equal(outcome.reason, MUSTER_TIME_LIMIT);
        battle_end(&battle);
    }
    uint32_t left_to_commands = 1U << MUSTER_EVENT_TERRAIN | 1U << MUSTER_EVENT_TRANSFORM;
    assert_int_equal(types | left_to_commands, (1U << MUSTER_EVENT_TYPE_COUNT) - 1);
}

static void count_at_gaps(const MusterEventSpan *span, int deaths[3], int arrows[3]) {
    for (int32_t i = 0; i < span->count; i++) {
        const MusterEvent *event = muster_span_event(span, i);
        for (int gap = 0; gap < 3; gap++) {
            if (fabs(event->position[0] - 450.0) > 30 || fabs(event->position[1] - (110 + 190.0 * gap)) > 40) continue;
            deaths[gap] += span->type == MUSTER_EVENT_DEATH;
            arrows[gap] += span->type == MUSTER_EVENT_HIT &&
                           ((const MusterHitEvent *)event)->hit.causer_kind == MUSTER_CAUSER_PROJECTILE;
        }
    }
}

TEST(the_march_is_fought_at_each_of_its_gaps) {
    Battle battle = battle_in_file("tests/scenarios/march-100k.json");
    int deaths[3] = {0}, arrows[3] = {0};
    while (muster_world_tick(battle.world) < 200) {
        const MusterEvents *events = step(battle.world);
        for (int32_t i = 0; i < events->span_count; i++) count_at_gaps(&events->spans[i], deaths, arrows);
    }
    for (int gap = 0; gap < 3; gap++) assert_true(deaths[gap] > 0 && arrows[gap] > 0);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_duel_is_a_draw_at_tick_188),
        cmocka_unit_test(the_skirmish_is_fair_whoever_is_spawned_first),
        cmocka_unit_test(the_examples_are_decided_and_between_them_raise_every_type_of_event),
        cmocka_unit_test(the_march_is_fought_at_each_of_its_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
