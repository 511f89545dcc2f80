/* `muster replay` and `muster diff`, on files recorded from a real world. */
#include "api/codec/command.h"
#include "api/replay/replay.h"
#include "program.h"
#include "sample_world.h"

enum { ORDER_TICK = 10, FINAL_TICK = 30 };

static const char scenario[] = "{'spawns': [{'count': 3}]}";

static void save_snapshot(const Program *program, const char *prefix, const char *suffix, const MusterWorld *world) {
    char name[32];
    stpcpy(stpcpy(name, prefix), suffix);
    MusterSnapshot snapshot;
    MusterError error;
    assert_ok(muster_world_save(world, MUSTER_SNAPSHOT_LOCKSTEP, &snapshot, &error), &error);
    program_write(program, name, snapshot.bytes, snapshot.size);
    free(snapshot.bytes);
}

/* Writes the replay NAME, and the snapshots NAME.before and NAME.after the order, and NAME.end. */
static void record(const Program *program, const char *name, const char *order) {
    MusterWorld *world = make_world(scenario), *start = make_world(scenario);
    ApiReplayCommand command = {.tick = ORDER_TICK};
    ApiReplayHash hashes[FINAL_TICK];
    MusterError error;
    json_t *body = parse(order);
    assert_ok(api_decode_command_body(MUSTER_COMMAND_ORDER, body, &command.command, NULL, &error), &error);
    for (int32_t tick = 1; tick <= FINAL_TICK; tick++) {
        step_world(world);
        hashes[tick - 1] = (ApiReplayHash){tick, muster_world_hash(world)};
        if (tick != ORDER_TICK) continue;
        save_snapshot(program, name, ".before", world);
        apply_command(world, MUSTER_COMMAND_ORDER, order);
        save_snapshot(program, name, ".after", world);
    }
    save_snapshot(program, name, ".end", world);
    ApiBuffer text = {0};
    api_write_replay(&text, &(ApiReplay){MUSTER_RULES_VERSION, (MusterScenario *)muster_world_scenario(start),
                                         .commands = &command, .command_count = 1, .hashes = hashes,
                                         .hash_count = FINAL_TICK, .final_tick = FINAL_TICK});
    program_write(program, name, text.bytes, text.size);
    api_buffer_free(&text);
    json_decref(body);
    muster_command_free(&command.command);
    muster_world_destroy(world);
    muster_world_destroy(start);
}

static int record_two_matches(void **state) {
    if (program_set_up(state) != 0) return 1;
    record(*state, "a", "{'orders': [{'agents': [2], 'type': 'MOVE_TO', 'to': [10, 10]}]}");
    record(*state, "b", "{'orders': [{'agents': [2], 'type': 'MOVE_TO', 'to': [10, 90]}]}");
    return 0;
}

static void a_true_replay_is_verified(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster replay a --events e");
    assert_contains(program->out, "all 30 recorded hashes match");
    program_run(program, 0, "jq 'select(.state == \"MOVING\").tick' e");
    assert_json(program->json, "11");
    program_run(program, 0, "muster replay - --json <a");
    assert_json(at(program->json, "verified"), "true");
    assert_json(at(program->json, "tick"), "30");
}

static void a_changed_command_fails_at_the_next_hash(void **state) {
    Program *program = *state;
    program_run(program, 1, "jq '.commands[0].orders[0].agents = [1]' a | muster replay - --json");
    assert_contains(program->err, "hash mismatch at tick 11");
    assert_json(at(program->json, "verified"), "false");
    assert_json(at(program->json, "mismatch.tick"), "11");
    program_run(program, 1, "jq '.hashes[-1].hash = .hashes[0].hash' a | muster replay -");
    assert_contains(program->err, "hash mismatch at tick 30");
}

static void other_rules_run_unverified(void **state) {
    Program *program = *state;
    program_run(program, 0, "jq '.rulesVersion = 0 | .scenario.spawns[0].count = 4' a | muster replay -");
    assert_contains(program->out, "Unverified");
    assert_contains(program->out, "tick 30");
}

static void a_replay_may_start_from_a_snapshot(void **state) {
    Program *program = *state;
    program_run(program, 0,
                "base64 -w0 a.before >text; jq --rawfile s text 'del(.scenario) | .snapshot = $s' a >early");
    program_refuses(program, "muster replay early", "hashes[0].tick: is before the snapshot");
    program_run(program, 0, "jq '.hashes |= .[9:]' early >late; muster replay late && muster diff a late");
    assert_contains(program->out, "all 21 recorded hashes match");
}

static void diff_names_the_first_tick_and_agent(void **state) {
    Program *program = *state;
    program_run(program, 0, "muster diff a a && muster diff a.end - <a.end");
    program_run(program, 1, "muster diff a b --json");
    assert_json(at(program->json, "tick"), "10");
    assert_json(at(program->json, "table"), "'agents'");
    assert_json(at(program->json, "id"), "2");
    program_run(program, 1, "muster diff a.after b.after");
    assert_contains(program->out, "First difference at tick 10: agents, id 2, field ");
    program_run(program, 1, "muster diff a.before a.end");
    program_run(program, 1, "jq '.finalTick = 31' a | muster diff a -");
    assert_contains(program->out, "finalTick");
}

static void a_replay_is_run_up_to_a_snapshot(void **state) {
    program_run(*state, 0, "muster diff a a.before && muster diff a.after a && muster diff a a.end");
    program_run(*state, 0, "muster diff a b.before");
    program_run(*state, 1, "muster diff a b.end");
}

static void the_wrong_kind_of_file_is_refused(void **state) {
    program_refuses(*state, "muster replay a.end", "is a snapshot");
    program_refuses(*state, "muster replay scenarios/duel.json", "muster-replay");
    program_refuses(*state, "head -c 100 a.end >cut; muster diff a.end cut", "muster: cut: ");
    program_refuses(*state, "muster diff - -", "only one");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_true_replay_is_verified),
        cmocka_unit_test(a_changed_command_fails_at_the_next_hash),
        cmocka_unit_test(other_rules_run_unverified),
        cmocka_unit_test(a_replay_may_start_from_a_snapshot),
        cmocka_unit_test(diff_names_the_first_tick_and_agent),
        cmocka_unit_test(a_replay_is_run_up_to_a_snapshot),
        cmocka_unit_test(the_wrong_kind_of_file_is_refused),
    };
    return cmocka_run_group_tests(tests, record_two_matches, program_tear_down);
}
