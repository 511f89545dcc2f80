/* Triggers: their conditions and actions, counters, and the ways in which a game ends. */
#include "muster/bodies.h"
#include "tests/core/support/gameplay.h"
#include "tests/core/support/generator.h"

/* Agent 1 of team 0 is at [10, 10], and 2 and 3 of team 1 are far away. */
static Battle game_with(const char *keys) {
    return battle_start(
        "{'counters': {'gold': 5, 'n': 0}, 'zones': {'hill': {'circle': [30, 10, 3]}}, 'archetypes': {'default': "
        "{" PASSIVE ", 'events': []}, 'ghost': {" PASSIVE
        ", 'appear': {'delay': 9}}}, 'spawns': [{'at': [10, 10]}, {'team': 1, 'positions': [[90, 90], [95, 90]]}], %s}",
        keys);
}

static double counter(const Battle *battle, int32_t index, int32_t team) {
    return muster_world_counter(battle->world, index, team);
}

static MusterOutcome outcome(const Battle *battle) {
    return muster_world_summary(battle->world).outcome;
}

/* Returns the tick at whose end the condition first held, or 0. The walker is on the hill from tick 59 to 78. */
static int32_t first_tick_of(const char *condition) {
    char keys[1024];
    snprintf(keys, sizeof keys,
             "'triggers': [{'when': {'tick': 1}, 'repeat': 1, 'do': [{'add': {'counter': 'gold', 'team': 1}}]}, "
             "{'when': %s, 'do': [{'draw': true}]}]",
             condition);
    Battle battle = game_with(keys);
    battle_order(&battle, "'agents': [1], 'type': 'MOVE_TO', 'to': [60, 10]");
    battle_run_to(&battle, 150);
    int32_t tick = outcome(&battle).tick;
    battle_end(&battle);
    return tick;
}

#define ON_HILL "{'count': {'zone': 'hill'}}"

TEST(each_condition_holds_when_it_should) {
    static const struct {
        const char *condition;
        int32_t tick;
    } cases[] = {
        {"{'tick': 0}", 1},
        {"{'tick': 7}", 7},
        {"{'tick': 7, 'for': 1}", 27},
        {ON_HILL, 59},
        {"{'count': {'zone': 'hill'}, 'for': 0.5}", 69},
        {"{'count': {'zone': 'hill'}, 'for': 1}", 0},
        {"{'count': {'zone': 'hill', 'teams': [1]}}", 0},
        {"{'count': {'teams': [1]}, 'atLeast': 2, 'atMost': 2}", 1},
        {"{'count': {}, 'atMost': 2}", 0},
        {"{'counter': 'gold', 'team': 1, 'atLeast': 8}", 41},
        {"{'counter': 'gold', 'atLeast': 6}", 0},
        {"{'all': [{'tick': 60}, {'not': " ON_HILL "}]}", 79},
        {"{'any': [{'tick': 100}, " ON_HILL "]}", 59},
        {"{'all': [{'tick': 70}, {'count': {'zone': 'hill'}, 'for': 0.5}]}", 70},
        {"{'not': " ON_HILL ", 'for': 3}", 139},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        int32_t tick = first_tick_of(cases[i].condition);
        if (tick != cases[i].tick) fail_msg("%s held in tick %d, and not %d", cases[i].condition, tick, cases[i].tick);
    }
}

TEST(a_trigger_sees_what_earlier_ones_did_in_the_same_tick) {
    Battle battle = game_with("'triggers': [{'name': 'call', 'when': {'tick': 3}, 'do': [{'spawn': {'archetype': "
                              "'ghost', 'count': 4, 'at': [30, 10]}}, {'despawn': {'agents': [2]}},"
                              "  {'add': {'counter': 'n', 'amount': 0.5, 'per': {'teams': [1]}, 'team': 1}}, {'order': "
                              "{'team': 0, 'type': 'HOLD'}}]},"
                              " {'name': 'count', 'when': {'count': {'zone': 'hill'}, 'atLeast': 4}, 'do': [{'add': "
                              "{'counter': 'gold', 'per': {'teams': [0]}}},"
                              "  {'apply': {'select': {'teams': [1]}, 'effects': [{'damage': {}}, {'add': {'counter': "
                              "'n'}}]}}, {'terrain': {'add': {'pits': [{'circle': [5, 50, 1]}]}}}]}]");
    battle_run_to(&battle, 3);
    assert_json(battle_event(&battle, 0, "trigger", 1), "{'name': 'count', 'tick': 3}");
    assert_json(battle_event(&battle, 0, "counter", 0), "{'name': 'gold', 'team': 0, 'value': 10, 'tick': 3}");
    assert_near(counter(&battle, 1, 1), 0.5, 0);
    assert_int_equal(battle_agent(&battle, 7).order.type, MUSTER_ORDER_HOLD);
    assert_int_equal(muster_world_summary(battle.world).terrain_revision, 1);
    battle_run_to(&battle, 30);
    assert_health(&battle, 3, 90);
    assert_near(counter(&battle, 1, 1), 1.5, 0);
    assert_null(battle_event(&battle, 0, "trigger", 2));
    battle_end(&battle);
}

TEST(an_action_that_is_refused_is_left_out_and_a_spawn_brings_what_fits) {
    Battle battle = game_with("'maxAgents': 6, 'triggers': [{'when': {'tick': 1}, 'do': [{'terrain': {'remove': "
                              "{'pits': [{'name': 'none'}]}}},"
                              " {'spawn': {'count': 5}}, {'add': {'counter': 'n'}}]}]");
    battle_run_to(&battle, 2);
    assert_int_equal(team_totals(&battle, 0).alive, 4);
    assert_int_equal(muster_world_summary(battle.world).skipped_agents, 2);
    assert_near(counter(&battle, 1, 0), 1, 0);
    battle_end(&battle);
}

TEST(a_bounty_goes_to_the_killer_and_waves_grow) {
    Battle battle = battle_start(
        "{'counters': {'gold': 0}, 'lastTeamStanding': false, 'archetypes': {'tower': {'attack': {'range': 30, "
        "'duration': 0.1, 'timeOfHit': 0}, 'trace': {'radius': 30}, 'damage': {'amount': 100}},"
        " 'creep': {" PASSIVE ", 'death': {'effects': [{'add': {'counter': 'gold', 'amount': 3}}]}}, 'fly': {'death': "
        "{'lifeSpan': 0, 'effects': [{'add': {'counter': 'gold'}}]}}},"
        " 'spawns': [{'archetype': 'tower', 'team': 2, 'at': [50, 50]}, {'archetype': 'fly', 'at': [5, 5]},"
        "  {'archetype': 'creep', 'team': 1, 'at': [60, 50], 'everyTicks': 40, 'times': 3, 'growth': 2}]}");
    battle_run_to(&battle, 200);
    assert_near(counter(&battle, 0, 2), 3 * (1 + 3 + 5), 0);
    assert_near(counter(&battle, 0, 0) + counter(&battle, 0, 1), 0, 0);
    assert_int_equal(outcome(&battle).tick, 0);
    battle_end(&battle);
}

TEST(the_first_win_is_final_and_stops_the_triggers) {
    Battle battle = game_with(
        "'alliances': [[0, 5]], 'triggers': [{'when': {'tick': 1}, 'repeat': 0, 'do': [{'add': {'counter': 'n'}}]},"
        " {'when': {'tick': 4}, 'do': [{'win': 5}]}, {'when': {'tick': 4}, 'do': [{'win': 1}]}]");
    battle_run_to(&battle, 9);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'team': 1}]}");
    battle_run_to(&battle, 12);
    assert_true(outcome(&battle).tick == 4 && outcome(&battle).winner == 0 &&
                outcome(&battle).reason == MUSTER_TRIGGER);
    assert_near(counter(&battle, 1, 0), 4, 0);
    assert_int_equal(battle_refuse(&battle, MUSTER_COMMAND_DECLARE_OUTCOME, "{'winner': 1}").status,
                     MUSTER_FAILED_PRECONDITION);
    battle_end(&battle);
}

TEST(a_referee_declares_an_outcome_whose_event_comes_in_the_next_tick) {
    Battle battle = game_with("'seed': 1");
    battle_apply(&battle, MUSTER_COMMAND_DECLARE_OUTCOME, "{'winner': 1}");
    assert_int_equal(outcome(&battle).reason, MUSTER_DECLARED);
    const MusterEvents *events = step(battle.world);
    assert_true(events->outcome.tick == events->tick && events->outcome.winner == 1);
    battle_end(&battle);
}

TEST(a_tie_break_compares_sides) {
    static const struct {
        const char *keys;
        int32_t winner;
    } cases[] = {
        {"'tieBreak': 'NONE'", MUSTER_NOBODY},
        {"'tieBreak': 'ALIVE'", 1},
        {"'tieBreak': 'HEALTH'", 1},
        {"'tieBreak': 'SCORE'", MUSTER_NOBODY},
        {"'tieBreak': 'ALIVE', 'alliances': [[0, 2]], 'triggers': [{'when': {'tick': 1}, 'do': [{'spawn': {'team': "
         "2}}]}]",
         MUSTER_NOBODY},
        {"'tieBreak': 'HEALTH', 'triggers': [{'when': {'tick': 1}, 'do': [{'apply': {'select': {'teams': [1]}, "
         "'effects': [{'damage': {'amount': 50.001}}]}}]}]",
         0},
        {"'tieBreak': 'COUNTER', 'tieBreakCounter': 'n', 'triggers': [{'when': {'tick': 1}, 'do': [{'add': {'counter': "
         "'n'}}]}]",
         0},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        char keys[512];
        snprintf(keys, sizeof keys, "'maxTicks': 5, %s", cases[i].keys);
        Battle battle = game_with(keys);
        battle_run_to(&battle, 5);
        if (outcome(&battle).winner != cases[i].winner || outcome(&battle).reason != MUSTER_TIME_LIMIT)
            fail_msg("%s", keys);
        battle_end(&battle);
    }
}

/* Each counter is set to a count in every tick, which a query must agree with. */
TEST(quick_counts_agree_with_queries) {
    static const char *const selectors[] = {"{'zone': 'hill', 'teams': [1]}",
                                            "{'area': [10, 0, 31.5, 25], 'archetypes': ['big']}",
                                            "{'circle': [20, 20, 14]}", "{'teams': [0]}"};
    ApiBuffer triggers = {0};
    for (int i = 0; i < 4; i++)
        api_buffer_printf(
            &triggers, "%s{'when': {'tick': 0}, 'repeat': 0, 'do': [{'add': {'counter': 'n', 'team': %d, 'per': %s}}]}",
            i ? "," : "", i, selectors[i]);
    char *text = api_buffer_take_text(&triggers);
    Battle battle = battle_start(
        "{'size': [90, 90], 'lastTeamStanding': false, 'counters': {'n': 0}, 'zones': {'hill': {'circle': [30, 30, "
        "12]}}, 'triggers': [%s],"
        " 'archetypes': {'default': {'damage': {'amount': 60}, 'events': []}, 'big': {'collider': {'radius': 1.5}, "
        "'appear': {'delay': 0.4}, 'events': []}},"
        " 'spawns': [{'count': 1300, 'formation': 'SCATTER'}, {'team': 1, 'count': 1300, 'formation': 'SCATTER'},"
        " {'archetype': 'big', 'team': 1, 'count': 30, 'formation': 'SCATTER', 'everyTicks': 15}]}",
        text);
    double before[4] = {0};
    for (int32_t tick = 1; tick <= 80; tick++) {
        step(battle.world);
        for (int i = 0; i < 4; i++) {
            MusterCommand asked =
                command_of(MUSTER_COMMAND_DESPAWN, (snprintf(text, 90, "{'select': %s}", selectors[i]), text));
            MusterQuery query = {{asked.despawn.select.items, 1, true}, MUSTER_NOBODY};
            int32_t count;
            free(muster_world_query(battle.world, &query, (MusterAsker){.team = MUSTER_NOBODY}, &count,
                                    &(MusterError){0}));
            assert_int_equal(counter(&battle, 0, i) - before[i], count);
            before[i] += count;
            muster_command_free(&asked);
        }
    }
    assert_true(before[0] > 0 && before[1] > 0 && team_totals(&battle, 0).dead > 100);
    free(text);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_condition_holds_when_it_should),
        cmocka_unit_test(a_trigger_sees_what_earlier_ones_did_in_the_same_tick),
        cmocka_unit_test(an_action_that_is_refused_is_left_out_and_a_spawn_brings_what_fits),
        cmocka_unit_test(a_bounty_goes_to_the_killer_and_waves_grow),
        cmocka_unit_test(the_first_win_is_final_and_stops_the_triggers),
        cmocka_unit_test(a_referee_declares_an_outcome_whose_event_comes_in_the_next_tick),
        cmocka_unit_test(a_tie_break_compares_sides),
        cmocka_unit_test(quick_counts_agree_with_queries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
