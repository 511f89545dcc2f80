/* `kill -9` at any moment loses nothing that a client was told. */
#include "harness/harness.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 50 };

typedef struct {
    Server *server;
    unsigned seed;
    json_t *acknowledged; /* The body and the reply of each command. */
    json_t *messages;
    const char *last_id;
} Client;

static Command next_command(Client *client) {
    const char *id = format(client->server, ", 'requestId': 'r%zu'", json_array_size(client->acknowledged));
    Command command;
    do {
        command = random_command(client->server, "w", &client->seed, id);
    } while (strcmp(command.method, "POST") != 0);
    return command;
}

static json_t *send_until_acknowledged(Client *client, Command command) {
    json_t *reply = post(client->server, command.path, command.body);
    json_array_append_new(client->acknowledged,
                          json_pack("{ss ss sO}", "path", command.path, "body", command.body, "reply", reply));
    return reply;
}

static void take(Client *client, json_t *message) {
    json_array_append(client->messages, message);
    client->last_id = text_at(message, "id");
}

static void live_and_die(Client *client) {
    Server *server = client->server;
    OpenRequest *stream = open_stream(server, "w/events?fromTick=0", client->last_id);
    for (int count = rand_r(&client->seed) % 4; count > 0; count--)
        send_until_acknowledged(client, next_command(client));
    for (int count = rand_r(&client->seed) % 40; count > 0; count--) take(client, next_message(stream));
    Command doubtful = next_command(client);
    OpenRequest *request = begin_post(server, doubtful.path, doubtful.body);
    int seen_tick = 0;
    for (int count = rand_r(&client->seed) % 6; count > 0; count--) seen_tick = tick_of(server, "w");
    server_kill(server);

    Response early = finish_request(request);
    for (json_t *message; (message = next_message(stream));) take(client, message);
    close_request(stream);
    server_start(server);
    assert_true(tick_of(server, "w") >= seen_tick);
    json_t *reply = send_until_acknowledged(client, doubtful);
    if (early.status == 200) assert_same_json(reply, early.json);
}

static void assert_each_command_is_there_once(const Client *client, const json_t *replay) {
    assert_int_equal(size_at(replay, "commands"), json_array_size(client->acknowledged));
    size_t index;
    json_t *sent;
    json_array_foreach (client->acknowledged, index, sent) {
        assert_int_equal(integer_at(json_array_get(at(replay, "commands"), index), "tick"),
                         integer_at(sent, "reply.tick"));
        assert_same_json(post(client->server, text_at(sent, "path"), text_at(sent, "body")), at(sent, "reply"));
    }
}

static void a_running_world_survives_fifty_kills(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 11, ", 'running': true"));
    Client client = {server, 11, keep_json(server, json_array()), keep_json(server, json_array()), NULL};
    for (int round = 0; round < ROUNDS; round++) live_and_die(&client);

    json_t *world = post(server, "w:pause", "");
    assert_int_equal(integer_at(world, "epoch"), 1);
    int last_tick = (int)integer_at(world, "tick");
    json_array_extend(client.messages, drain_messages(open_stream(
                                           server, format(server, "w/events?toTick=%d", last_tick), client.last_id)));
    assert_each_command_is_there_once(&client, get(server, "w/replay"));
    assert_int_equal(size_at(get(server, "w/hashes?pageSize=10000"), "hashes"), last_tick / 5);

    write_file(format(server, "%s/replay", server->folder), download(server, "w/replay"));
    shell_ok(server, "$MUSTER replay $FOLDER/replay --events $FOLDER/events");
    char *lines = read_file(server, format(server, "%s/events", server->folder)).bytes;
    json_t *events = events_among(server, client.messages), *message;
    size_t index;
    json_array_foreach (events, index, message) {
        char *end = rawmemchr(lines, '\n');
        assert_same_json(at(message, "data"), keep_json(server, json_loadb(lines, (size_t)(end - lines), 0, NULL)));
        lines = end + 1;
    }
    assert_string_equal(lines, "");
}

static void a_paused_world_comes_back_where_it_was(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 12, ", 'speed': 50"));
    post(server, "/v1/worlds", "{'id': 'passing', 'durable': false}");
    post(server, "/v1/worlds", "{'id': 'deleted'}");
    send_json(server, "DELETE", "deleted", NULL);
    post(server, "w:run", "");
    AWAIT(tick_of(server, "w") > 30);
    post(server, "w:pause", "");
    send_json(server, "PATCH", "w", "{'description': '\\u00e9\\n; DROP TABLE worlds'}");
    for (int round = 0; round < 4; round++) {
        play(server, "w", (unsigned)round, tick_of(server, "w") + 9);
        post(server, "w/fxHosts:spawn", "{'hosts': [{'config': {'lockstepNetworked': false}, 'position': [1, 2, 3]}]}");
        json_t *worlds = json_pack("[O]", get(server, "w")), *hosts = get(server, "w/fxHosts");
        const char *hash = hash_of(server, "w");
        (round % 2 ? server_stop : server_kill)(server);
        server_start(server);
        assert_same_json(at(get(server, "/v1/worlds"), "worlds"), keep_json(server, worlds));
        assert_same_json(get(server, "w/fxHosts"), hosts);
        assert_string_equal(hash_of(server, "w"), hash);
    }
}

static void a_step_that_was_cut_short_goes_on_when_retried(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    /* The outcome is open, and so the step is under way, until the test ends the battle. */
    send_json(server, "PATCH", "w", "{'archetypes': {'default': {'health': {'locked': true}}}}");
    const char *body = "{'ticks': 900000000, 'untilOutcome': true, 'expectedTick': 0, 'requestId': 'long', 'events': "
                       "{'types': ['death']},"
                       " 'orders': [{'team': 0, 'type': 'HOLD'}]}";
    OpenRequest *pending = begin_post(server, "w:step", body);
    AWAIT(tick_of(server, "w") > 0);
    server_kill(server);
    close_request(pending);
    server_start(server);
    post(server, "w/agents:despawn", "{'team': 1}");
    json_t *reply = post(server, "w:step", body);
    assert_int_equal(integer_at(reply, "world.outcome.winner"), 0);
    assert_int_equal(integer_at(reply, "results.0.applied"), 1);
    assert_non_null(at(reply, "nextEventId"));
    assert_int_equal(size_at(get(server, "w/replay"), "commands"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_running_world_survives_fifty_kills, "--checkpoint-ticks 40"),
        SERVER_TEST(a_paused_world_comes_back_where_it_was, "--checkpoint-ticks 25"),
        SERVER_TEST(a_step_that_was_cut_short_goes_on_when_retried, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
