/* A server takes back any replay that it has given out, and order columns stay columns in it. */
#include "harness/harness.h"

#include <string.h>

enum { AGENTS = 500, STEPS = 40 };

static void play_by_columns(Server *server, int rules) {
    post(server, "/v1/worlds", format(server, "{'id': 'w', 'rules': %d, 'spawns': [{'count': %d}]}", rules, AGENTS));
    for (int turn = 0; turn < STEPS; turn++) {
        ApiBuffer body = {0};
        for (int id = 1; id <= AGENTS; id++)
            api_buffer_printf(&body, "%s%d", id == 1 ? "{'orderColumns': {'uniqueId': [" : ",", id);
        for (int id = 1; id <= AGENTS; id++)
            api_buffer_printf(&body, "%s%d.1", id == 1 ? "], 'x': [" : ",", (id * turn) % 199);
        api_buffer_printf(&body, "], 'y': %d}}", turn);
        post(server, "w:step", keep(server, api_buffer_take_text(&body)));
    }
}

static ApiBuffer assert_taken_back(Server *server) {
    ApiBuffer replay = download(server, "w/replay");
    post_bytes(server, "/v1/worlds:import?id=copy", replay);
    assert_string_equal(hash_of(server, "copy"), hash_of(server, "w"));
    return replay;
}

/* Rules 1 list each order, so this replay has far more values than one body may. */
static void a_replay_is_read_one_command_at_a_time(void **state) {
    Server *server = *state;
    play_by_columns(server, 1);
    ApiBuffer replay = assert_taken_back(server);
    assert_true(replay.size > 1 << 20);
    memcpy(strstr(replay.bytes, "{\"tick\":30,\"type\":\"ORDER\"") + 19, "OLDER", 5);
    assert_error(send_bytes(server, "POST", "/v1/worlds:import?id=bad", replay), 400, "commands[30].type");
    assert_int_equal(send_json(server, "GET", "bad", NULL).status, 404);
}

static void columns_stay_columns(void **state) {
    Server *server = *state;
    play_by_columns(server, 2);
    server_kill(server);
    server_start(server);
    assert_true(assert_taken_back(server).size < 11 * AGENTS * STEPS);
    assert_int_equal(integer_at(get(server, "copy/replay"), "commands.7.orderColumns.y"), 7);
}

static void every_kind_of_row_is_written_back(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'archetypes': {'default': {'abilities': {'a\\\"b': {'range': 5, 'effects': [{'heal': {'amount': "
         "1}}]}}}},"
         "'spawns': [{'count': 9}, {'team': 1, 'at': [9, 9]}]}");
    post(server, "w:step",
         "{'ticks': 20, 'orders': [{'agents': [10], 'type': 'HOLD'}], 'orderColumns': {'uniqueId': [1, 1, 2, 3, 4, 5, "
         "6, 7, 8, 9],"
         "'type': ['MOVE_TO', 'HOLD', 'ATTACK', 'ATTACK', 'STEER', 'PATROL', 'PLAY_ANIMATION', 'CAST', 'CAST', "
         "'FOLLOW'],"
         "'x': [0.1, 1, 1, 1, 1, null, 1, 7, 1, 1], 'y': [3, 1, 1, 1, 1, null, 1, 7, 1, 1], 'facing': 45, 'animIndex': "
         "2,"
         "'targetId': [-1, -1, 10, -1, -1, -1, -1, -1, 2, 1], 'directionX': 0.3, 'directionY': -1, 'ability': 'a\\\"b',"
         "'queue': [false, true, false, false, false, false, false, false, false, false]}}");
    assert_taken_back(server);
    assert_int_equal(size_at(get(server, "copy/replay"), "commands.0.orders"), 1);
    assert_same_json(at(get(server, "copy/replay"), "commands"), at(get(server, "w/replay"), "commands"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_replay_is_read_one_command_at_a_time, "--max-json-values 5000"),
        SERVER_TEST(columns_stay_columns, ""),
        SERVER_TEST(every_kind_of_row_is_written_back, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
