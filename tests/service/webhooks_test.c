/* Webhooks, against an endpoint that the test answers by hand. tests/peers checks their signatures. */
#include "harness/endpoint.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void hook(Server *server, const char *path, Endpoint endpoint, const char *more) {
    assert_int_equal(
        send_json(server, "PUT", path, format(server, "{'webhook': {'url': '%s' %s}}", endpoint.url, more)).status,
        200);
}

static void expect_events(Server *server, Endpoint endpoint, const json_t *expected) {
    for (size_t count = 0; count < json_array_size(expected);) {
        Post post = endpoint_receive(server, endpoint);
        assert_true(size_at(post.json, "events") > 0);
        for (size_t i = 0; i < size_at(post.json, "events"); i++) {
            assert_same_json(json_array_get(at(post.json, "events"), i), at(json_array_get(expected, count++), "data"));
        }
        endpoint_answer(server, post, 204, "");
    }
}

static void assert_same_post(Post left, Post right) {
    assert_string_equal(left.id, right.id);
    assert_string_equal(left.body, right.body);
}

static void every_event_arrives_in_order_through_failures_and_crashes(void **state) {
    Server *server = *state;
    Endpoint endpoint = endpoint_open(server);
    post(server, "/v1/worlds",
         format(server,
                "{'id': 'w', 'size': [60, 60], 'receivers': {'r': {'webhook': {'url': '%s'}}},"
                "'spawns': [{'count': 1500, 'area': [0, 0, 60, 60]}, {'count': 9, 'team': 1}]}",
                endpoint.url));
    step(server, "w", 2);
    AWAIT(integer_at(get(server, "w/receivers/r"), "delivery.failures") > 0);
    Post first = endpoint_receive(server, endpoint);
    endpoint_answer(server, first, 500, "");
    step(server, "w", 10);
    Post hung = endpoint_receive(server, endpoint);
    assert_same_post(hung, first);
    assert_contains(text_at(get(server, "w/receivers/r"), "delivery.lastError"), "500");
    server_kill(server);
    close(hung.socket);
    server_start(server);
    Post again = endpoint_receive(server, endpoint);
    assert_same_post(again, first);
    endpoint_answer(server, again, 302, "");
    expect_events(server, endpoint, events_of(server, "w/events?fromTick=0&toTick=12"));
    AWAIT(integer_at(get(server, "w/receivers/r"), "delivery.deliveredTick") == 12);
    assert_int_equal(integer_at(get(server, "w/receivers/r"), "delivery.failures"), 0);

    server_stop(server);
    server_start(server);
    post(server, "w:reset", "");
    step(server, "w", 1);
    Post next = endpoint_receive(server, endpoint);
    assert_int_equal(integer_at(next.json, "epoch"), 2);
    assert_string_not_equal(next.id, first.id);
    close(next.socket);
    close(endpoint.socket);
}

static void one_that_hangs_delays_no_other_and_can_be_moved(void **state) {
    Server *server = *state;
    Endpoint hanging = endpoint_open(server), sound = endpoint_open(server);
    hook(server, "duel/receivers/a", hanging, "");
    hook(server, "duel/receivers/b", sound, "");
    step(server, "duel", 1);
    Post hung = endpoint_receive(server, hanging);
    step(server, "duel", 99);
    json_t *events = events_of(server, "duel/events?fromTick=0&toTick=100");
    expect_events(server, sound, events);
    assert_int_equal(integer_at(get(server, "duel/receivers/a"), "delivery.deliveredTick"), 0);
    hook(server, "duel/receivers/a", sound, "");
    expect_events(server, sound, events);
    close(hung.socket);
    close(hanging.socket);
    close(sound.socket);
}

static void what_retention_has_dropped_is_a_gap(void **state) {
    Server *server = *state;
    Endpoint endpoint = endpoint_open(server);
    hook(server, "duel/receivers/r", endpoint, "");
    step(server, "duel", 1);
    Post first = endpoint_receive(server, endpoint);
    for (int epoch = 2; epoch <= 3; epoch++) post(server, "duel:reset", "");
    step(server, "duel", 1);
    endpoint_answer(server, first, 200, "");
    Post gap = endpoint_receive(server, endpoint);
    assert_string_equal(text_at(gap.json, "events.0.type"), "gap");
    assert_int_equal(integer_at(gap.json, "events.0.fromTick"), 2);
    endpoint_answer(server, gap, 200, "");
    expect_events(server, endpoint, events_of(server, "duel/events?fromTick=0&toTick=1"));
    close(endpoint.socket);
}

static void await_error(Server *server, const char *words) {
    AWAIT(strstr(download(server, "duel/receivers/bot").bytes, words));
}

static void a_reply_gives_orders_once_and_only_in_time(void **state) {
    Server *server = *state;
    const char *orders = "{\"orders\": [{\"agents\": [1], \"type\": \"HOLD\"}], \"note\": 1}";
    Endpoint endpoint = endpoint_open(server);
    hook(server, "duel/receivers/bot", endpoint, ", 'maxLagTicks': 5");
    step(server, "duel", 1);
    Post late = endpoint_receive(server, endpoint);
    step(server, "duel", 30);
    endpoint_answer(server, late, 200, orders);
    await_error(server, "30 ticks old");
    endpoint_answer(server, endpoint_receive(server, endpoint), 200, format(server, "%*s", 2 << 20, ""));
    await_error(server, "too large");
    endpoint_answer(server, endpoint_receive(server, endpoint), 200,
                    "{\"orders\": [{\"team\": 0, \"type\": \"DANCE\"}]}");
    await_error(server, "orders[0].type");
    assert_int_equal(size_at(get(server, "duel/replay"), "commands"), 0);

    post(server, "duel/agents:spawn", "{'spawns': [{}]}");
    step(server, "duel", 1);
    endpoint_answer(server, endpoint_receive(server, endpoint), 200, orders);
    AWAIT(integer_at(get(server, "duel/receivers/bot"), "delivery.deliveredTick") == 32);
    server_kill(server);
    server_start(server);
    assert_int_equal(integer_at(get(server, "duel/receivers/bot"), "delivery.deliveredTick"), 32);
    assert_string_equal(text_at(get(server, "duel/agents/1"), "order.type"), "HOLD");
    assert_int_equal(size_at(get(server, "duel/replay"), "commands"), 2);
    assert_int_equal(send_json(server, "DELETE", "duel", NULL).status, 200);
    close(endpoint.socket);
}

static void a_server_beyond_loopback_calls_only_listed_hosts(void **state) {
    Server *server = *state;
    server->header = "Authorization: Bearer sesame";
    Endpoint endpoint = endpoint_open(server);
    const char *receiver = format(server, "{'webhook': {'url': '%s'}}", endpoint.url);
    assert_error(send_json(server, "PUT", "duel/receivers/r", receiver), 403, "--allow-outbound");
    assert_error(send_json(server, "POST", "/v1/worlds", format(server, "{'receivers': {'r': %s}}", receiver)), 403,
                 "receivers.r.webhook.url");
    close(endpoint.socket);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(every_event_arrives_in_order_through_failures_and_crashes, ""),
        SERVER_TEST(one_that_hangs_delays_no_other_and_can_be_moved, DUEL),
        SERVER_TEST(what_retention_has_dropped_is_a_gap, "--retain-epochs 2 " DUEL),
        SERVER_TEST(a_reply_gives_orders_once_and_only_in_time, DUEL),
        SERVER_TEST(a_server_beyond_loopback_calls_only_listed_hosts, "--host 0.0.0.0 --token sesame " DUEL),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
