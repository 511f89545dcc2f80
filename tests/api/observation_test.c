/* These tests cover what a bot reads and writes: observations, and orders as columns. */
#include <stdio.h>

#include "api/codec/command.h"
#include "api/codec/order_columns.h"
#include "api/views/columns.h"
#include "api/views/observation.h"
#include "api/views/views.h"
#include "helpers.h"
#include "sample_world.h"
#include "schema_check.h"

static json_t *observe(const MusterWorld *world, const char *query, const MusterSight *sight) {
    json_t *json = parse(query);
    ApiObservationRequest request;
    MusterError error;
    assert_ok(api_decode(&api_observation_request_schema, json, &request, NULL, &error), &error);
    json_decref(json);
    ApiBuffer text = {0};
    api_write_observation(&text, world, &request, sight);
    json = api_json_parse(text.bytes, text.size, (ApiJsonLimits){0}, &error);
    assert_ok(json, &error);
    assert_has_shape(json, &api_observation_shape);
    api_buffer_free(&text);
    return json;
}

static void assert_and_release(json_t *json, const char *expected) {
    assert_json(json, expected);
    json_decref(json);
}

static void fog_hides_agents_and_the_targets_that_name_them(void **state) {
    (void)state;
    MusterWorld *world = make_world("{'archetypes': {'default': {'move': {'speed': 0}}},"
                                    " 'spawns': [{'positions': [[20, 20]]}, {'team': 1, 'positions': [[28, 20]]},"
                                    " {'team': 2, 'positions': [[35, 20]]}]}");
    for (int tick = 0; tick < 12; tick++) step_world(world);
    MusterSight *sight = muster_sight_create(world, 1);
    assert_and_release(observe(world, "{'fields': 'targetId,team'}", NULL),
                       "{'tick': 12, 'uniqueId': [1, 2, 3], 'team': [0, 1, 2], 'targetId': [2, 3, 2]}");
    assert_and_release(observe(world, "{'fields': ['target_id']}", sight),
                       "{'tick': 12, 'uniqueId': [1, 2], 'targetId': [2, -1]}");
    muster_sight_destroy(sight);
    muster_world_destroy(world);
}

static void each_column_has_its_own_values(void **state) {
    (void)state;
    MusterWorld *world = make_world("{'archetypes': {'a': {'health': {'max': 45.35}}}, 'spawns':"
                                    " [{'archetype': 'a', 'team': 3, 'facing': 30, 'positions': [[9.1, 10.7]]}]}");
    assert_and_release(observe(world, "{}", NULL),
                       "{'tick': 0, 'uniqueId': [1], 'team': [3], 'archetype': [1], 'x': [9.1], 'y': [10.7], 'z': [0],"
                       " 'vx': [0], 'vy': [0], 'facing': [30], 'health': [45.35], 'targetId': [-1],"
                       " 'attackState': ['IDLE'], 'readyTick': [1]}");
    muster_world_destroy(world);
}

static void each_column_of_points_reads_its_own_member(void **state) {
    (void)state;
    static const int64_t rows[][2] = {{MUSTER_POINT, MUSTER_POINT / 2}, {MUSTER_POINT / 4, 0}};
    static const ApiColumn columns[] = {{"health", API_COLUMN_POINTS, 0},
                                        {"shield", API_COLUMN_POINTS, sizeof(int64_t)}};
    const ApiColumnTable table = {rows, sizeof *rows, 2, columns, 2};
    ApiBuffer buffer = {0};
    api_write_npy_columns(&buffer, &table);
    const float expected[] = {1, 0.5F, 0.25F, 0};
    assert_memory_equal(buffer.bytes + buffer.size - sizeof expected, expected, sizeof expected);
    buffer.size = 0;
    api_write_json_columns(&buffer, &table);
    char *text = api_buffer_take_text(&buffer);
    assert_string_equal(text, ",\"health\":[1,0.25],\"shield\":[0.5,0]");
    free(text);
}

static void send_observation(FILE *python, const MusterWorld *world, const char *query) {
    json_t *json = observe(world, query, NULL);
    char *text = api_json_dump(json, API_JSON_COMPACT);
    fprintf(python, "%s\n", text);
    free(text);
    json_decref(json);
}

static void numpy_reads_the_same_columns(void **state) {
    (void)state;
    /* Debian's packages are installed for this interpreter, whichever is first on the PATH. */
    FILE *python = popen("/usr/bin/python3 tests/api/check_npy.py", "w"); /* NOLINT(cert-env33-c) */
    const char *const scenarios[] = {"{}", crowd_scenario};
    for (size_t i = 0; i < MUSTER_COUNT_OF(scenarios); i++) {
        MusterWorld *world = make_world(scenarios[i]);
        for (int tick = 0; tick < 40; tick++) step_world(world);
        send_observation(python, world, "{}");
        send_observation(python, world, "{'format': 'NPY'}");
        send_observation(python, world, "{'fields': 'health,x'}");
        send_observation(python, world, "{'fields': 'health,x', 'format': 'npy'}");
        muster_world_destroy(world);
    }
    assert_int_equal(pclose(python), 0);
}

static bool add_columns(const char *text, MusterCommand *command, MusterError *error) {
    json_t *json = parse(text);
    bool ok = api_decode_order_columns(json, command, error);
    json_decref(json);
    return ok;
}

static void columns_become_ordinary_orders(void **state) {
    (void)state;
    MusterCommand command, expected;
    MusterError error;
    muster_command_init(&command, MUSTER_COMMAND_ORDER);
    assert_ok(add_columns("{'uniqueId': [1, 2], 'x': [5.5, null], 'y': 9, 'target_id': [-1, 3]}", &command, &error),
              &error);
    assert_ok(add_columns("{'uniqueId': [3, 9], 'type': 'hold', 'x': [1, 1], 'y': [2, 2]}", &command, &error), &error);
    json_t *body = parse("{'orders': [{'agents': [1], 'type': 'MOVE_TO', 'to': [5.5, 9]},"
                         " {'agents': [2], 'type': 'ATTACK', 'targetId': 3},"
                         " {'agents': [3], 'type': 'HOLD'}, {'agents': [9], 'type': 'HOLD'}]}");
    assert_ok(api_decode_command_body(MUSTER_COMMAND_ORDER, body, &expected, NULL, &error), &error);
    ApiBuffer texts[2] = {0};
    api_write_command(&texts[0], &command);
    api_write_command(&texts[1], &expected);
    json_t *stored = json_pack("[o,o]", parse_written(&texts[0]), parse_written(&texts[1]));
    assert_same_json(at(stored, "0"), at(stored, "1"));

    MusterWorld *world = make_world("{'spawns': [{'count': 2}, {'team': 1}]}");
    MusterResults results;
    assert_ok(muster_world_apply(world, &command, &results, &error), &error);
    assert_and_release(api_view_merged_order_results(results),
                       "{'applied': 3, 'rejected': [{'uniqueId': 9, 'reason': 'NOT_FOUND'}]}");
    muster_world_destroy(world);
    json_decref(stored);
    json_decref(body);
    muster_command_free(&command);
    muster_command_free(&expected);
}

static void bad_columns_are_named(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"{'x': [1]}", "uniqueId", "must be a list"},
        {"{'uniqueId': [null]}", "uniqueId[0]", "whole number"},
        {"{'uniqueId': [1], 'targetIds': [2]}", "targetIds", "did you mean \"targetId\""},
        {"{'uniqueId': [1, 2], 'x': [1], 'y': 1}", "x", "has 1 items, but uniqueId has 2"},
        {"{'uniqueId': [1, 2], 'x': 1, 'y': [1, null]}", "y[1]", "MOVE_TO needs"},
        {"{'uniqueId': [1], 'type': 'CAST', 'ability': 'zap', 'y': [1]}", "x[0]", "CAST needs"},
        {"{'uniqueId': [1, 2], 'type': ['STOP', 'DANCE']}", "type[1]", "is unknown"},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        MusterCommand command;
        MusterError error;
        muster_command_init(&command, MUSTER_COMMAND_ORDER);
        assert_false(add_columns(cases[i][0], &command, &error));
        assert_error(&error, cases[i][1], cases[i][2]);
        muster_command_free(&command);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fog_hides_agents_and_the_targets_that_name_them),
        cmocka_unit_test(each_column_has_its_own_values),
        cmocka_unit_test(each_column_of_points_reads_its_own_member),
        cmocka_unit_test(numpy_reads_the_same_columns),
        cmocka_unit_test(columns_become_ordinary_orders),
        cmocka_unit_test(bad_columns_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
