/* Commands, flags and help. */
#include "api/support/version.h"
#include "program.h"

static void help_and_version_go_to_standard_output(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster --version");
    assert_contains(program->out, api_version());
    program_run(program, 0, "muster --help");
    assert_contains(program->out, "replay   FILE");
    program_run(program, 0, "muster run --bogus -h");
    assert_contains(program->out, "--events FILE");
    assert_contains(program->out, "avx512");
    program_run(program, 0, "muster help serve");
    assert_contains(program->out, "--max-agents");
    assert_contains(program->out, "MUSTER_");
}

static void a_mistyped_word_gets_a_suggestion(void **state) {
    program_refuses(*state, "muster", "Usage: muster COMMAND");
    program_refuses(*state, "muster server", "did you mean \"serve\"?");
    program_refuses(*state, "muster run a.json --tick=3", "--tick: is an unknown flag; did you mean --ticks?");
    program_refuses(*state, "muster migrate a.json --length-scael 1", "did you mean --length-scale?");
}

static void a_bad_value_names_its_flag(void **state) {
    program_refuses(*state, "muster run a.json --ticks", "--ticks: needs a value");
    program_refuses(*state, "muster run a.json --events --json", "--events: needs a value");
    program_refuses(*state, "muster run a.json --ticks -1", "--ticks: -1 is out of range");
    program_refuses(*state, "muster run a.json --ticks=ten", "--ticks: must be a whole number, not \"ten\"");
    program_refuses(*state, "muster run a.json --threads 0", "--threads: 0 is out of range");
    program_refuses(*state, "muster run a.json --simd mmx", "auto, scalar, avx2");
    program_refuses(*state, "muster run", "run needs FILE");
    program_refuses(*state, "muster run a.json b.json", "b.json: is one argument too many");
}

static void flags_stand_anywhere_in_either_form(void **state) {
    Program *program = *state;
    program_run(program, 0, "cp scenarios/duel.json ./--odd && muster run --ticks 9 --json --ticks=3 -- --odd");
    assert_json(at(program->json, "tick"), "3");
}

static void serve_reads_the_environment_and_a_flag_wins(void **state) {
    program_refuses(*state, "MUSTER_MAX_AGENTS=many muster serve --port 0",
                    "MUSTER_MAX_AGENTS: must be a whole number");
    program_refuses(*state, "MUSTER_PORT=0 muster serve --port -1", "--port: -1 is out of range");
    program_run(*state, 0, "MUSTER_THREADS=many muster run scenarios/duel.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(a_mistyped_word_gets_a_suggestion),
        cmocka_unit_test(a_bad_value_names_its_flag),
        cmocka_unit_test(flags_stand_anywhere_in_either_form),
        cmocka_unit_test(serve_reads_the_environment_and_a_flag_wins),
    };
    return cmocka_run_group_tests(tests, program_set_up, program_tear_down);
}
