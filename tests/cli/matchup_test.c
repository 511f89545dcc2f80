/* `muster matchup`, and the engine behind it. */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "program.h"
#include "sample_world.h"
#include "schema_check.h"
#include "service/matchup/intervals.h"
#include "service/matchup/matchup.h"
#include "service/platform/memory_budget.h"
#include "service/platform/worker_pool.h"

static void write_small_skirmishes(Program *program) {
    program_run(program, 0,
                "jq '.seed = 5 | .spawns[].count = 6' scenarios/skirmish.json >a.json &&"
                "jq '.seed = 99 | .spawns[0].count = 7' a.json >b.json");
}

static double number_at(const json_t *json, const char *path) {
    assert_true(json_is_number(at(json, path)));
    return json_number_value(at(json, path));
}

static void assert_interval(Interval interval, double low, double high) {
    assert_true(fabs(interval.low - low) < 1e-4 && fabs(interval.high - high) < 1e-4);
}

static void intervals_have_their_known_values(void **state) {
    (void)state;
    assert_interval(interval_of_rate(50, 100), 0.4038, 0.5962);
    assert_interval(interval_of_rate(81, 263), 0.2553, 0.3662);
    assert_interval(interval_of_rate(0, 20), 0, 0.1611);
    assert_interval(interval_of_rate(20, 20), 0.8389, 1);
    assert_interval(interval_of_paired_difference(0, 0, 98), -0.0277, 0.0277);
    assert_interval(interval_of_paired_difference(29, 9, 98), 0.0824, 0.3176);
    assert_interval(interval_of_paired_difference(0, 8, 8), -1, -0.4281);
}

static void the_numbers_are_those_of_single_runs_for_any_threads(void **state) {
    Program *program = *state;
    write_small_skirmishes(program);
    program_run(program, 0,
                "for seed in $(seq 5 16); do muster run a.json --seed $seed --json; done | jq -s '. as $runs |"
                "[(map(.tick) | add / 12), (0, 1 | . as $team | $runs |"
                " (map(select(.outcome.winner == $team)) | length), (map(.teams[$team].alive) | add / 12))]'");
    json_t *expected = json_incref(program->json);
    assert_true(number_at(expected, "1") > 0 && number_at(expected, "3") > 0);
    for (int threads = 1; threads <= 16; threads *= 4) {
        char command[200];
        snprintf(command, sizeof command,
                 "muster matchup a.json --runs 12 --threads %d --json |"
                 "jq '[.meanTicks, (.teams[] | .wins, .meanSurvivors)]'",
                 threads);
        program_run(program, 0, command);
        assert_same_json(program->json, expected);
    }
    json_decref(expected);
}

static void rows_and_archetypes_are_those_of_single_runs(void **state) {
    Program *program = *state;
    write_small_skirmishes(program);
    program_run(program, 0,
                "for seed in 5 6 7; do muster run a.json --seed $seed --report -; done | jq -s '[map([.tick, "
                ".outcome.winner, [.teams[].alive]]), (map(.archetypes[1].lost) | add / 3)]'");
    json_t *expected = json_incref(program->json);
    program_run(program, 0,
                "muster matchup a.json --runs 3 --json | jq '[[.rows[] | [.ticks, .winner, .survivors]], "
                ".archetypes[1].lost]'");
    assert_same_json(program->json, expected);
    json_decref(expected);
    program_run(program, 0, "muster matchup a.json --runs 3 --table runs | cut -d, -f1 | xargs");
    assert_string_equal(program->out, "seed 5 6 7\n");
}

static void a_seed_that_changes_nothing_is_said(void **state) {
    Program *program = *state;
    program_run(program, 0, "jq '.spawns[1].health = 0.5' scenarios/duel.json >a.json; muster matchup a.json");
    assert_contains(program->out, "The seed changes nothing");
    program_run(program, 0, "muster matchup a.json --json | jq '[.seedEffect, .teams[0].winRateInterval]'");
    assert_json(program->json, "['NONE', [1, 1]]");
    program_run(program, 0, "muster matchup scenarios/skirmish.json --runs 3");
    assert_null(strstr(program->out, "The seed"));
}

static void draws_and_unfinished_runs_are_told_apart(void **state) {
    Program *program = *state;
    program_run(program, 0,
                "muster matchup scenarios/duel.json --runs 3 --max-ticks 188 --json | jq 'del(.teams, .rows, "
                ".archetypes, .seedEffect)'");
    assert_json(program->json, "{'runs': 3, 'draws': 3, 'unfinished': 0, 'meanTicks': 188}");
    program_run(program, 0,
                "muster matchup scenarios/duel.json --runs 3 --max-ticks 187 --json | jq 'del(.teams, .rows, "
                ".archetypes, .seedEffect)'");
    assert_json(program->json, "{'runs': 3, 'draws': 0, 'unfinished': 3, 'meanTicks': 187}");
}

static void versions_are_paired_by_seed(void **state) {
    Program *program = *state;
    write_small_skirmishes(program);
    program_run(program, 0,
                "for seed in $(seq 5 16); do for file in a b; do muster run $file.json --seed $seed --json; done |"
                "jq -s 'map(.outcome.winner == 0)'; done |"
                "jq -s '[([true, false], [false, true]) as $kind | map(select(. == $kind)) | length]'");
    int32_t first_only = (int32_t)number_at(program->json, "0"), second_only = (int32_t)number_at(program->json, "1");
    assert_true(second_only > 0);
    program_run(program, 0, "muster matchup a.json --against b.json --runs 12 --json");
    const json_t *difference = at(program->json, "difference.teams.0");
    assert_true(number_at(difference, "winRate") == (first_only - second_only) / 12.0);
    assert_interval(interval_of_paired_difference(first_only, second_only, 12),
                    number_at(difference, "winRateInterval.0"), number_at(difference, "winRateInterval.1"));
    assert_has_shape(program->json, &matchup_result_shape);
}

static void a_sweep_is_a_matchup_for_each_value(void **state) {
    Program *program = *state;
    write_small_skirmishes(program);
    program_run(program, 0, "muster matchup b.json --seed 5 --runs 4 --json");
    json_t *expected = json_incref(program->json);
    program_run(program, 0, "muster matchup a.json --runs 4 --sweep 'Spawns[0].COUNT=2, 7' --json");
    json_t *last = at(program->json, "results.1");
    assert_json(at(last, "value"), "7");
    json_object_del(last, "value");
    assert_same_json(last, expected);
    json_decref(expected);

    program_run(program, 0, "muster matchup scenarios/duel.json --runs 2 --sweep 'size=[20,20],[30,30]' --csv");
    assert_contains(program->out, "size,team,runs,wins,winRate,");
    assert_contains(program->out, "\n\"[30,30]\",1,2,0,0.000000,0.000000,0.000000,0.000000,2,0,188.000000\n");
    program_run(program, 0, "muster matchup scenarios/duel.json --runs 1 --sweep archetypes.default.health.max=10");
    assert_contains(program->out, " 8.0\n");
}

static void bad_input_is_named(void **state) {
    Program *program = *state;
    write_small_skirmishes(program);
    program_refuses(program, "muster matchup a.json --runs 0", "--runs");
    program_refuses(program, "muster matchup a.json --json --csv", "--csv: cannot go with --json");
    program_refuses(program, "muster matchup a.json --seed 9007199254740991", "a.json: seed: is too near");
    program_refuses(program, "muster matchup a.json --against none.json", "none.json");
    program_refuses(program, "jq '.spawns[0].archetype = \"x\"' a.json >c.json; muster matchup a.json --against c.json",
                    "c.json: spawns[0].archetype");
    program_refuses(program, "muster matchup a.json --sweep seed", "--sweep: must be");
    program_refuses(program, "muster matchup a.json --sweep seed=1,,2", "empty value");
    program_refuses(program, "muster matchup a.json --sweep spawns.2.count=1", "no \"2\"");
    program_refuses(program, "muster matchup a.json --sweep spawns.0.cuont=1", "did you mean \"count\"");
    program_refuses(program, "muster matchup a.json --sweep spawns.0.count=1,many", "spawns[0].count");
    program_refuses(program, "muster matchup a.json --sweep archetypes.rifel.health.max=1", "no archetype \"rifel\"");
}

static void *cancel_once_begun(void *matchup) {
    while (matchup_progress(matchup) == 0) sched_yield();
    matchup_cancel(matchup);
    return NULL;
}

static void another_thread_can_cancel_and_the_worlds_are_freed(void **state) {
    (void)state;
    MusterError error;
    MemoryBudget budget;
    memory_budget_init(&budget, 0);
    WorkerPool *pool = worker_pool_create(3, &error);
    MusterRuntime runtime = {memory_budget_allocator(&budget), worker_pool_parallel_for(pool),
                             .simd = MUSTER_SIMD_AUTO};
    MusterWorld *model = make_world(sample_scenario);
    MatchupPlan plan = {muster_world_scenario(model), NULL, MATCHUP_MAX_RUNS, .max_ticks = 100};
    Matchup *matchup = matchup_create(&plan, &runtime, 3, &error);
    assert_ok(matchup, &error);
    muster_world_destroy(model);

    pthread_t canceller;
    assert_int_equal(pthread_create(&canceller, NULL, cancel_once_begun, matchup), 0);
    while (matchup_advance(matchup, &error) == MATCHUP_RUNNING) continue;
    pthread_join(canceller, NULL);
    assert_int_equal(matchup_advance(matchup, &error), MATCHUP_CANCELLED);
    assert_true(matchup_progress(matchup) < 1);
    assert_int_equal(memory_budget_used_bytes(&budget), 0);
    matchup_destroy(matchup);
    worker_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_have_their_known_values),
        cmocka_unit_test(the_numbers_are_those_of_single_runs_for_any_threads),
        cmocka_unit_test(rows_and_archetypes_are_those_of_single_runs),
        cmocka_unit_test(a_seed_that_changes_nothing_is_said),
        cmocka_unit_test(draws_and_unfinished_runs_are_told_apart),
        cmocka_unit_test(versions_are_paired_by_seed),
        cmocka_unit_test(a_sweep_is_a_matchup_for_each_value),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(another_thread_can_cancel_and_the_worlds_are_freed),
    };
    return cmocka_run_group_tests(tests, program_set_up, program_tear_down);
}
