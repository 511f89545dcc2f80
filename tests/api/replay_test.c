/* These tests write and read replay documents, and check that broken ones are refused. */
#include "api/replay/replay.h"
#include "helpers.h"

static const char sample[] =
    "{'format': 'muster-replay', 'version': 1, 'rulesVersion': 1, 'finalTick': 40, 'snapshot': '/wD7YQ==',"
    " 'commands': [{'tick': 3, 'type': 'DESPAWN', 'team': 1}, {'tick': 3, 'type': 'RESEED', 'seed': 9}],"
    " 'hashes': [{'tick': 20, 'hash': '00000000000000ff'}, {'tick': 40, 'hash': 'ffffffffffffffff'}]}";

static void a_replay_is_written_as_it_was_read(void **state) {
    (void)state;
    json_t *json = parse(sample);
    ApiReplay replay;
    MusterError error;
    assert_ok(api_decode_replay(json, &replay, &error), &error);
    assert_int_equal(replay.snapshot.size, 4);
    assert_int_equal(replay.commands[1].command.seed, 9);
    assert_true(replay.hashes[0].hash == 255 && replay.hashes[1].hash == UINT64_MAX);
    ApiBuffer text = {0};
    api_write_replay(&text, &replay);
    json_t *written = parse_written(&text);
    assert_same_json(written, json);
    api_replay_free(&replay);
    json_decref(written);
    json_decref(json);
}

static void assert_refused_with(const char *changes, const char *field, const char *message) {
    json_t *json = api_json_merge(parse(sample), parse(changes));
    ApiReplay replay;
    MusterError error;
    assert_false(api_decode_replay(json, &replay, &error));
    assert_error(&error, field, message);
    json_decref(json);
}

static void a_faulty_replay_is_refused_by_name(void **state) {
    (void)state;
    assert_refused_with("{'format': null}", "format", "muster-replay");
    assert_refused_with("{'version': 2, 'novelty': 1}", "version", "use a newer one");
    assert_refused_with("{'hashs': []}", "hashs", "\"hashes\"?");
    assert_refused_with("{'finalTick': null}", "finalTick", "is missing");
    assert_refused_with("{'scenario': {}}", "scenario", "either");
    assert_refused_with("{'snapshot': '?'}", "snapshot", "base64");
    assert_refused_with("{'snapshot': null, 'scenario': {'tickRate': 0}}", "scenario.tickRate", "out of range");
    assert_refused_with("{'finalTick': 39}", "hashes[1].tick", "from 20 to 39");
    assert_refused_with("{'hashes': [{'tick': 1, 'hash': 'ff'}]}", "hashes[0].hash", "16 hex digits");
    assert_refused_with("{'commands': [{'tick': 1}]}", "commands[0].type", "SPAWN");
    assert_refused_with("{'commands': [{'tick': 1, 'type': 'DESPAWN'}]}", "commands[0].agents", "either");
    assert_refused_with("{'commands': [{'tick': 2, 'type': 'RESEED'}, {'tick': 1, 'type': 'RESEED'}]}",
                        "commands[1].tick", "from 2 to 40");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_is_written_as_it_was_read),
        cmocka_unit_test(a_faulty_replay_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
