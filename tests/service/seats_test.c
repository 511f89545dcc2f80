/* What a seat reads and orders. roles_test.c has which routes it may call, and fog_test.c that it learns no more. */
#include "harness/endpoint.h"
#include "harness/seats.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Red has agent 1, and sees blue's 2 but not its 3. */
static const char *seat_red(Server *server, const char *more) {
    post(server, "/v1/worlds",
         format(server,
                "{'id': 'w', 'seats': {'red': {'teams': [0]}, 'blue': {'teams': [1]}}, 'stepDeadline': 0.01, %s,"
                " 'archetypes': {'default': {'attack': {'range': 0}, 'move': {'speed': 0.001}}},"
                " 'spawns': [{'positions': [[10, 10]]}, {'team': 1, 'positions': [[15, 10], [150, 10]]}]}",
                more));
    return take_seat(server, "w", "red");
}

static void assert_json(const json_t *json, const char *expected) {
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    for (char *quote = text; (quote = strchr(quote, '"'));) *quote = '\'';
    assert_string_equal(text, expected);
    free(text);
}

static void a_seat_reads_its_own_view(void **state) {
    Server *server = *state;
    const char *red = seat_red(server, "'fog': true");
    json_t *world = json_of(send_as(server, red, "GET", "w", NULL));
    assert_int_equal(integer_at(world, "agentCount"), 2);
    assert_int_equal(size_at(world, "teams"), 1);
    assert_null(at(world, "seed"));
    assert_int_equal(integer_at(world, "rules"), integer_at(json_of(send_as(server, NULL, "GET", "w", NULL)), "rules"));
    json_t *agents = at(json_of(send_as(server, red, "GET", "w/agents", NULL)), "agents");
    assert_int_equal(json_array_size(agents), 2);
    assert_true(at(agents, "0.statistics") && !at(agents, "1.statistics") && !at(agents, "0.slot"));
    assert_string_equal(send_as(server, red, "GET", "w/agents/3", NULL).body.bytes,
                        send_as(server, red, "GET", "w/agents/4", NULL).body.bytes);
    json_t *scenario = json_of(send_as(server, red, "GET", "w/scenario", NULL));
    assert_true(json_object_size(scenario) == 12 && at(scenario, "fog") && at(scenario, "archetypes") &&
                at(scenario, "obstacles"));
    assert_error(send_as(server, red, "GET", "w/observation?viewTeam=1", NULL), 403, "viewTeam");
    assert_error(send_as(server, red, "POST", "w:step", "{'observe': {'viewTeam': 1}}"), 403, "viewTeam");

    assert_int_equal(send_json(server, "PUT", "w/receivers/spy", "{'seat': 'blue'}").status, 200);
    assert_error(send_as(server, red, "GET", "w/events?receiver=spy", NULL), 403, "not a receiver of seat red");
    assert_error(send_as(server, red, "GET", "w/events?receiver=spi", NULL), 403, "not a receiver of seat red");
}

static void without_fog_a_seat_sees_all_agents_but_no_seed(void **state) {
    Server *server = *state;
    json_t *reply = json_of(
        send_as(server, seat_red(server, "'fog': false"), "POST", "w:step", "{'observe': true, 'events': true}"));
    assert_json(at(reply, "observation.uniqueId"), "[1,2,3]");
    assert_int_equal(integer_at(reply, "events.2.uniqueId"), 3);
    assert_true(!at(reply, "world.seed") && !at(reply, "events.0.selfEntity.slot"));
}

static void a_seat_orders_its_own_and_the_hidden_do_not_exist(void **state) {
    Server *server = *state;
    const char *red = seat_red(server, "'fog': true"), *path = "w/agents:command";
    const char *orders =
        "{'orders': [{'agents': [3, 1, 0, 4], 'type': 'HOLD'}, {'team': 0, 'type': 'ATTACK', 'targetId': 3},"
        " {'team': 0, 'type': 'ATTACK', 'targetId': 4}, {'team': 0, 'type': 'ATTACK', 'targetId': 2}], 'requestId': "
        "'r'}";
    const char *results = "[{'applied':1,'rejected':[{'uniqueId':3,'reason':'NOT_FOUND'},{'uniqueId':0,'reason':'NOT_"
                          "FOUND'},{'uniqueId':4,'reason':'NOT_FOUND'}]},"
                          "{'applied':0,'rejected':[{'uniqueId':1,'reason':'INVALID_TARGET'}]},{'applied':0,'rejected':"
                          "[{'uniqueId':1,'reason':'INVALID_TARGET'}]},{'applied':1,'rejected':[]}]";
    assert_error(send_as(server, red, "POST", path, orders), 400, ":step");
    assert_error(send_as(server, red, "POST", "w:step", "{'orders': [{'team': 1, 'type': 'HOLD'}]}"), 403,
                 "orders[0].team");
    assert_error(send_as(server, red, "POST", "w:step", "{'orderColumns': {'uniqueId': [1, 2], 'type': 'HOLD'}}"), 403,
                 "orderColumns[1]");
    assert_json(at(json_of(send_as(server, take_seat(server, "w", "red"), "POST", "w:step", orders)), "results"),
                results);

    post(server, "w:run", "");
    assert_error(send_as(server, red, "POST", "w:step", ""), 400, "running");
    assert_error(send_as(server, red, "POST", path, "{'orders': [{'agents': [2], 'type': 'HOLD'}]}"), 403, "agent 2");
    assert_json(at(json_of(send_as(server, red, "POST", path, orders)), "results"), results);
    assert_true(json_is_null(at(get(server, "w/agents/3"), "order")));
    /* The same requestId is another request for another token, and gives away nothing of the first. */
    assert_int_equal(integer_at(post(server, path, orders), "results.1.applied"), 1);
    assert_error(send_as(server, take_seat(server, "w", "blue"), "POST", path, orders), 403, "does not play");
}

/* An earlier error may come first, if the server calls before the endpoint listens. */
static bool has_last_error(Server *server, const char *part) {
    const char *error = json_string_value(at(get(server, "w/receivers/bot"), "delivery.lastError"));
    return error && strstr(error, part);
}

static void a_webhook_with_a_seat_orders_as_that_seat(void **state) {
    Server *server = *state;
    seat_red(server, "'fog': true");
    Endpoint endpoint = endpoint_open(server);
    assert_error(send_json(server, "PUT", "w/receivers/bot", "{'seat': 'rde'}"), 400, "try \"red\"");
    const char *receiver =
        format(server, "{'seat': 'red', 'filter': {'types': ['pool']}, 'webhook': {'url': '%s'}}", endpoint.url);
    assert_string_equal(text_at(json_of(send_json(server, "PUT", "w/receivers/bot", receiver)), "seat"), "red");
    step(server, "w", 1);
    Post first = endpoint_receive(server, endpoint);
    assert_int_equal(size_at(first.json, "events"), 2);
    assert_int_equal(json_array_size(events_of(server, "w/events?receiver=bot&fromTick=0&toTick=1")), 2);
    endpoint_answer(server, first, 200, "{\"orders\": [{\"team\": 1, \"type\": \"HOLD\"}]}");
    AWAIT(has_last_error(server, "not played by this seat"));

    post(server, "w/agents:spawn", "{'spawns': [{'positions': [[5, 5]]}]}");
    step(server, "w", 1);
    endpoint_answer(server, endpoint_receive(server, endpoint), 200,
                    "{\"orders\": [{\"agents\": [1, 3], \"type\": \"HOLD\"}, {\"team\": 0, \"type\": \"ATTACK\", "
                    "\"targetId\": 3}]}");
    AWAIT(integer_at(get(server, "w/receivers/bot"), "delivery.deliveredTick") == 2);
    assert_string_equal(text_at(get(server, "w/agents/1"), "order.type"), "HOLD");
    assert_true(json_is_null(at(get(server, "w/agents/3"), "order")));
    assert_json(at(get(server, "w/receivers/bot"), "delivery.lastResult"),
                "{'applied':1,'rejected':[{'uniqueId':3,'reason':'NOT_FOUND'},{'uniqueId':1,'reason':'INVALID_TARGET'},"
                "{'uniqueId':4,'reason':'INVALID_TARGET'}]}");
    close(endpoint.socket);
}

/* Has the bot answer one more batch, and returns its `delivery`. */
static json_t *answer_next(Server *server, Endpoint endpoint, const char *reply) {
    post(server, "w/agents:spawn", "{'spawns': [{'positions': [[5, 5]]}]}");
    step(server, "w", 1);
    endpoint_answer(server, endpoint_receive(server, endpoint), 200, reply);
    AWAIT(integer_at(get(server, "w/receivers/bot"), "delivery.deliveredTick") == tick_of(server, "w"));
    return at(get(server, "w/receivers/bot"), "delivery");
}

static void no_order_in_a_webhooks_reply_is_dropped_in_silence(void **state) {
    Server *server = *state;
    seat_red(server, "'fog': true");
    Endpoint endpoint = endpoint_open(server);
    json_of(send_json(server, "PUT", "w/receivers/bot",
                      format(server, "{'seat': 'red', 'webhook': {'url': '%s'}}", endpoint.url)));
    /* The first try may have come before the endpoint listened. */
    json_t *first_error = at(answer_next(server, endpoint, ""), "lastError");
    assert_same_json(at(answer_next(server, endpoint, "OK"), "lastError"), first_error);
    assert_same_json(at(answer_next(server, endpoint, "{\"orders\": null, \"ok\": 1}"), "lastError"), first_error);
    assert_contains(text_at(answer_next(server, endpoint, " {\"orders\": [],}"), "lastError"), "line 1");

    const char *half_bad = "{\"orders\": [{\"team\": 0, \"type\": \"HOLD\"}], \"orderColumns\": {\"x\": 1}}";
    assert_contains(text_at(answer_next(server, endpoint, half_bad), "lastError"), "orderColumns");
    assert_true(json_is_null(at(get(server, "w/agents/1"), "order")));

    json_t *delivery = answer_next(server, endpoint, "{\"order_columns\": {\"uniqueId\": [1, 3], \"type\": \"HOLD\"}}");
    assert_json(at(delivery, "lastResult"), "{'applied':1,'rejected':[{'uniqueId':3,'reason':'NOT_FOUND'}]}");
    assert_string_equal(text_at(get(server, "w/agents/1"), "order.type"), "HOLD");
    close(endpoint.socket);
}

static void a_webhook_that_changes_seat_within_a_tick_loses_nothing(void **state) {
    Server *server = *state;
    seat_red(server, "'fog': true");
    post(server, "w/agents:spawn", "{'spawns': [{'team': 1, 'count': 2000, 'area': [50, 50, 190, 190]}]}");
    Endpoint endpoint = endpoint_open(server);
    const char *webhook = format(server, "'filter': {'types': ['pool']}, 'webhook': {'url': '%s'}", endpoint.url);
    json_of(send_json(server, "PUT", "w/receivers/bot", format(server, "{%s}", webhook)));
    step(server, "w", 1);
    endpoint_answer(server, endpoint_receive(server, endpoint), 204, "");
    Post rest = endpoint_receive(server, endpoint);
    json_of(send_json(server, "PUT", "w/receivers/bot", format(server, "{'seat': 'red', %s}", webhook)));
    close(rest.socket);
    Post again = endpoint_receive(server, endpoint);
    assert_int_equal(size_at(again.json, "events"), 2);
    endpoint_answer(server, again, 204, "");
    close(endpoint.socket);
}

static void seats_and_fog_outlast_copies_resets_and_restarts(void **state) {
    Server *server = *state;
    const char *red = seat_red(server, "'fog': true");
    step(server, "w", 3);
    post(server, "w:fork", "{'id': 'fork'}");
    post_bytes(server, "/v1/worlds:import?id=snapshot", download(server, "w/snapshot"));
    post_bytes(server, "/v1/worlds:import?id=replay", download(server, "w/replay"));
    post(server, "w:reset", "");
    server_kill(server);
    server_start(server);
    assert_string_equal(text_at(get(server, "w/tokens"), "tokens.0.seat"), "red");
    for (const char *const *id = (const char *[]){"w", "fork", "snapshot", "replay", NULL}; *id; id++) {
        const char *header = strcmp(*id, "w") == 0 ? red : take_seat(server, *id, "red");
        json_t *reply = json_of(send_as(server, header, "POST", format(server, "%s:step", *id), "{'observe': true}"));
        assert_json(at(reply, "observation.uniqueId"), "[1,2]");
        assert_json(at(reply, "lateSeats"), "['blue']");
    }
    create_from(server, "plain", DUEL, "{}");
    post_bytes(server, "w:resync", download(server, "plain/snapshot"));
    assert_error(send_as(server, red, "GET", "w/agents", NULL), 403, "no longer has seat red");
    step(server, "w", 1);
    assert_int_equal(json_array_size(drain_messages(open_stream_as(server, red, "w/events?fromTick=0&toTick=1", NULL))),
                     2);
}

static void mistakes_name_their_field(void **state) {
    Server *server = *state;
    seat_red(server, "'fog': true");
    assert_error(send_json(server, "POST", "w/tokens", "{'role': 'SEAT'}"), 400, "seat: is missing");
    assert_error(send_json(server, "POST", "w/tokens", "{'seat': 'red'}"), 400, "role SEAT");
    assert_error(send_json(server, "POST", "w/tokens", "{'role': 'SEAT', 'seat': 'blu'}"), 400, "try \"blue\"");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'seats': {'red': {}}}"), 400, "seats.red.teams");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'seats': {'red': {'teams': [16]}}}"), 400,
                 "seats.red.teams[0]");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'seats': {'a b': {'teams': [0]}}}"), 400,
                 "not a valid name");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'receivers': {'r': {'seat': 'red'}}}"), 400,
                 "receivers.r.seat");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_seat_reads_its_own_view, ""),
        SERVER_TEST(without_fog_a_seat_sees_all_agents_but_no_seed, ""),
        SERVER_TEST(a_seat_orders_its_own_and_the_hidden_do_not_exist, ""),
        SERVER_TEST(a_webhook_with_a_seat_orders_as_that_seat, ""),
        SERVER_TEST(no_order_in_a_webhooks_reply_is_dropped_in_silence, ""),
        SERVER_TEST(a_webhook_that_changes_seat_within_a_tick_loses_nothing, ""),
        SERVER_TEST(seats_and_fog_outlast_copies_resets_and_restarts, ""),
        SERVER_TEST(mistakes_name_their_field, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
