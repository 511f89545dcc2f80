/* `muster run` and `muster migrate`. */
#include "program.h"

static void the_duel_ends_in_a_draw(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster run scenarios/duel.json");
    assert_contains(program->out, "A draw at tick 188");
    assert_string_equal(program->err, "");
    program_run(program, 0, "muster run - --json --threads 3 --simd scalar <scenarios/duel.json");
    assert_json(at(program->json, "outcome"), "{'winner': null, 'tick': 188, 'reason': 'LAST_TEAM_STANDING'}");
    assert_json(at(program->json, "teams.1"),
                "{'team': 1, 'alive': 0, 'dead': 1, 'health': 0, 'kills': 1, 'damage': 100, 'score': 1,"
                " 'friendlyKills': 0, 'friendlyDamage': 0, 'damageTaken': 100, 'fallKills': 0, 'shieldDamage': 0, "
                "'healing': 0}");
    assert_json(at(program->json, "agentSteps"), "376");
    assert_json(at(program->json, "threads"), "3");
    assert_json(at(program->json, "simd"), "'scalar'");
    assert_int_equal(json_string_length(at(program->json, "hash")), 16);
    assert_true(json_number_value(at(program->json, "nsPerAgentStep")) > 0);
}

static void ticks_are_exact_or_else_capped(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster run scenarios/duel.json --ticks 300 --json");
    assert_json(at(program->json, "tick"), "300");
    program_run(program, 0, "muster run scenarios/duel.json --ticks 0 --json");
    assert_json(at(program->json, "nsPerAgentStep"), "0");
    program_run(program, 0, "echo {} | muster run - --json");
    assert_json(at(program->json, "tick"), "12000");
    assert_json(at(program->json, "outcome"), "null");
}

static void the_event_file_has_every_event_and_the_outcome(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster run scenarios/duel.json --events e.jsonl --json");
    json_int_t count = json_integer_value(at(program->json, "events"));
    program_run(program, 0, "wc -l <e.jsonl");
    assert_int_equal(json_integer_value(program->json), count);
    program_run(program, 0, "jq -s 'map(select(.type == \"hit\" and .uniqueId == 1).tick) + [last.type]' e.jsonl");
    assert_json(program->json, "[8, 28, 48, 68, 88, 108, 128, 148, 168, 188, 'outcome']");
    program_run(program, 0, "muster run scenarios/duel.json --events - | cmp - e.jsonl");
    assert_contains(program->err, "A draw");
}

static void events_depend_on_the_seed_alone(void **state) {
    program_run(*state, 0, "muster run scenarios/brawl-10k.json --ticks 10 --threads 1 --simd scalar --events a");
    program_run(*state, 0, "muster run scenarios/brawl-10k.json --ticks 10 --threads 4 --seed 1 --events b && cmp a b");
    program_run(*state, 1, "muster run scenarios/brawl-10k.json --ticks 10 --seed 2 --events b && cmp a b");
}

static void bad_input_is_refused_and_loses_nothing(void **state) {
    Program *program = *state;
    program_refuses(program, "muster run none.json", "none.json: cannot be read: No such file");
    program_refuses(program, "muster run -", "standard input: is empty");
    program_refuses(program, "muster run scenarios", "Is a directory");
    program_refuses(program, "echo '{,' | muster run -", "standard input: invalid JSON at line 1, column 2");
    program_refuses(program, "echo kept >e; echo '{\"spawns\": [{\"archetype\": \"elf\"}]}' | muster run - --events e",
                    "spawns[0].archetype");
    program_refuses(program, "cp scenarios/duel.json d; muster run d --events ./d", "would overwrite the input");
    program_refuses(program, "muster run d --events none/e", "--events: cannot write none/e");
    program_run(program, 0, "grep kept e && cmp d scenarios/duel.json");
}

static void a_full_disk_fails_the_job(void **state) {
    Program *program = *state;
    program_run(program, 1, "muster run scenarios/duel.json --events /dev/full");
    assert_contains(program->err, "No space left");
    program_run(program, 1, "muster run scenarios/duel.json >/dev/full");
    assert_contains(program->err, "No space left");
}

static void adjusted_values_are_warned_of(void **state) {
    Program *program = *state;
    program_run(program, 0,
                "echo '{\"archetypes\": {\"a\": {\"hit\": {\"fx\": [{\"SubType\": 3}]}}}}' | muster run - --ticks 1");
    assert_contains(program->err, "warning: archetypes.a.hit.fx[0].SubType");
}

static void an_attack_that_ticks_cannot_time_is_warned_of(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster run scenarios/../cases/tick-rate.json --ticks 1");
    assert_contains(program->err, "warning: archetypes.a.attack: repeats every 0.1 s and not every 0.12 s");
    program_run(program, 0, "jq '.tickRate = 10' scenarios/../cases/tick-rate.json | muster run - --ticks 1");
    assert_contains(program->err, "repeats every 0.1 s");
    program_run(program, 0, "jq '.tickRate = 60' scenarios/../cases/tick-rate.json | muster run - --ticks 1");
    assert_contains(program->err, "repeats every 0.1167 s");
    program_run(program, 0, "jq '.tickRate = 100' scenarios/../cases/tick-rate.json | muster run - --ticks 1");
    assert_null(strstr(program->err, "warning"));
}

static void the_report_outlives_the_corpses(void **state) {
    Program *program = *state;
    program_run(
        program, 0,
        "muster run scenarios/skirmish.json --ticks 900 --report r.json --json >result.json && jq -e --slurpfile "
        "run result.json '[.teams[] | [.lost, .kills, .damageDealt]] == [$run[0].teams[] | [.dead, .kills, "
        ".damage]] and .teams[0].lost > 0' r.json");
    program_run(program, 0, "muster run scenarios/duel.json --report r.csv >/dev/null && cat r.csv");
    assert_contains(program->out, "team,archetype,");
    program_run(program, 0, "muster run scenarios/duel.json --report - --report-table series");
    assert_memory_equal(program->out, "tick,team0.alive,", 17);
    program_refuses(program, "cp scenarios/duel.json d.json && muster run d.json --report d.json",
                    "overwrite the input");
    program_run(program, 0, "cmp d.json scenarios/duel.json");
    program_refuses(program, "muster run d.json --report-table kills", "--report");
}

static void migrating_twice_changes_nothing(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster migrate scenarios/legacy-fx-configs.json --length-scale 0.01 | tee once.json");
    assert_json(at(program->json, "configs.0.transform.translation"), "[0, 0, 1.2]");
    assert_contains(program->err, "warning: configs[2].subTypeIndex");
    json_t *configs = json_incref(at(program->json, "configs"));
    program_run(program, 0, "muster migrate once.json");
    assert_same_json(at(program->json, "configs"), configs);
    assert_string_equal(program->err, "");
    json_decref(configs);
    program_refuses(program, "echo '[{\"LifeSpam\": 1}]' | muster migrate -", "configs[0].LifeSpam");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_duel_ends_in_a_draw),
        cmocka_unit_test(ticks_are_exact_or_else_capped),
        cmocka_unit_test(the_event_file_has_every_event_and_the_outcome),
        cmocka_unit_test(events_depend_on_the_seed_alone),
        cmocka_unit_test(bad_input_is_refused_and_loses_nothing),
        cmocka_unit_test(a_full_disk_fails_the_job),
        cmocka_unit_test(adjusted_values_are_warned_of),
        cmocka_unit_test(an_attack_that_ticks_cannot_time_is_warned_of),
        cmocka_unit_test(the_report_outlives_the_corpses),
        cmocka_unit_test(migrating_twice_changes_nothing),
    };
    return cmocka_run_group_tests(tests, program_set_up, program_tear_down);
}
