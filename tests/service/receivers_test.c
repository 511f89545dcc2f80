/* Receivers, and the agents that are bound to them. */
#include "harness/harness.h"
#include "service/runner/id_ranges.h"

#include <stdlib.h>
#include <string.h>

/* Agents 1 and 2 are red's, 3 is nobody's, and red gets one more at ticks 5, 10 and 15. */
#define SCENARIO                                                                                                       \
    "{'id': 'w', 'size': [30, 30], 'receivers': {'red': {'filter': {'boundOnly': true}}}, 'spawns': ["                 \
    "{'atTick': 5, 'everyTicks': 5, 'times': 3, 'receiver': 'red'}, {'positions': [[9, 9], [9, 12]], 'receiver': "     \
    "'red'},"                                                                                                          \
    "{'team': 1, 'at': [12, 10]}]}"

static json_t *put(Server *server, const char *path, const char *body) {
    Response response = send_json(server, "PUT", path, body);
    assert_int_equal(response.status, 200);
    return response.json;
}

static void bound_agents_reach_their_receiver_live_and_in_history(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", SCENARIO);
    put(server, "w/receivers/blue", "{'filter': {'boundOnly': true}}");
    OpenRequest *pending = open_stream(server, "w/events?receiver=red&toTick=80", NULL);
    step(server, "w", 30);
    json_t *bound = post(server, "w/agents:bind", "{'agents': [2, 99, 4], 'receiver': 'blue'}");
    assert_int_equal(integer_at(bound, "applied"), 2);
    assert_int_equal(integer_at(bound, "rejected.0.uniqueId"), 99);
    post(server, "w/agents:bind", "{'team': 1, 'receiver': 'red'}");
    post(server, "w/agents:spawn", "{'spawns': [{'receiver': 'red'}, {}]}");
    post(server, "w/agents:bind", "{'agents': [1]}");
    step(server, "w", 50);

    json_t *expected = keep_json(server, json_array()), *all = events_of(server, "w/events?fromTick=0&toTick=80"),
           *event;
    size_t index;
    json_array_foreach (all, index, event) {
        const char *red_ids = integer_at(event, "data.tick") <= 30 ? "12456" : "3567";
        json_t *id = at(event, "data.uniqueId");
        if (!id || strchr(red_ids, '0' + (int)json_integer_value(id))) json_array_append(expected, event);
    }
    assert_in_range(json_array_size(expected), 20, json_array_size(all) - 20);
    assert_same_json(events_among(server, drain_messages(pending)), expected);
    server_kill(server);
    server_start(server);
    assert_same_json(events_of(server, "w/events?receiver=red&fromTick=0&toTick=80"), expected);
    assert_string_equal(text_at(get(server, "w/agents/4"), "receiver"), "blue");
    assert_true(json_is_null(at(get(server, "w/agents/8"), "receiver")));
    post(server, "w:reset", "");
    assert_string_equal(text_at(get(server, "w/agents"), "agents.1.receiver"), "red");
}

static void a_running_world_binds_its_waves(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", SCENARIO);
    OpenRequest *pending = open_stream(server, "w/events?receiver=red&types=pool&toTick=10", NULL);
    post(server, "w:run", "");
    assert_int_equal(json_array_size(events_among(server, drain_messages(pending))), 4);
    server_kill(server);
    server_start(server);
    assert_int_equal(json_array_size(events_of(server, "w/events?receiver=red&types=pool&fromTick=0&toTick=15")), 5);
}

static void receivers_stay_with_their_world(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", SCENARIO);
    post(server, "w/agents:spawn", "{'spawns': [{'receiver': 'red'}]}");
    assert_null(strstr(download(server, "w/replay").bytes, "receiver"));
    post(server, "w:fork", "{'id': 'fork'}");
    step(server, "fork", 6);
    assert_int_equal(size_at(get(server, "fork/receivers"), "receivers"), 0);
    assert_true(json_is_null(at(get(server, "fork/agents/5"), "receiver")));
    assert_null(strstr(download(server, "fork/scenario").bytes, "receiver"));

    write_file(format(server, "%s/scenario.json", server->folder), download(server, "w/scenario"));
    shell_ok(server, "grep -q boundOnly $FOLDER/scenario.json && $MUSTER run $FOLDER/scenario.json --ticks 9 && "
                     "$MUSTER matchup $FOLDER/scenario.json --runs 2");
}

static void receivers_are_checked_listed_and_deleted(void **state) {
    Server *server = *state;
    put(server, "duel/receivers/hits", "{'filter': {'types': ['hit']}}");
    put(server, "duel/receivers/all",
        format(server, "{'webhook': {'url': '%s', 'secret': 'whsec_c2VzYW1l'}}", url_of(server, "/private")));
    json_t *page = get(server, "duel/receivers?pageSize=1");
    assert_null(at(page, "receivers.0.webhook.secret"));
    assert_int_equal(integer_at(page, "receivers.0.delivery.deliveredTick"), 0);
    page = get(server, format(server, "duel/receivers?pageToken=%s", text_at(page, "nextPageToken")));
    assert_string_equal(text_at(page, "receivers.0.filter.types.0"), "hit");
    server->header = format(server, "Authorization: Bearer %s", text_at(post(server, "duel/tokens", ""), "token"));
    assert_null(strstr(download(server, "duel/receivers").bytes, "private"));
    assert_null(strstr(download(server, "duel/scenario").bytes, "private"));
    server->header = NULL;
    assert_int_equal(send_json(server, "DELETE", "duel/receivers/all", NULL).status, 200);

    assert_error(send_json(server, "PUT", "duel/receivers/a%20b", ""), 400, "name");
    assert_error(send_json(server, "PUT", "duel/receivers/a", "{'seat': 'red'}"), 400, "no seats");
    assert_error(send_json(server, "PUT", "duel/receivers/a", "{'webhook': {'url': 'ftp://localhost'}}"), 400,
                 "webhook.url");
    assert_error(send_json(server, "PUT", "duel/receivers/a", "{'webhook': {'secret': 'x'}}"), 400, "webhook.url");
    assert_error(
        send_json(server, "PUT", "duel/receivers/a", "{'webhook': {'url': 'http://localhost', 'secret': 'whsec_!'}}"),
        400, "webhook.secret");
    assert_error(send_json(server, "GET", "duel/events?receiver=hit", NULL), 404, "try \"hits\"");
    assert_error(send_json(server, "POST", "duel/agents:bind", "{'team': 0, 'receiver': 'x'}"), 400, "receiver");
    assert_error(send_json(server, "POST", "duel/agents:spawn", "{'spawns': [{'receiver': 'x'}]}"), 400,
                 "spawns[0].receiver");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'spawns': [{'receiver': 'x'}]}"), 400, "spawns[0].receiver");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'receivers': {'a b': {}}}"), 400, "valid name");

    OpenRequest *pending = open_stream(server, "duel/events?receiver=hits", NULL);
    await_message(pending, "hello");
    assert_int_equal(send_json(server, "DELETE", "duel/receivers/hits", NULL).status, 200);
    assert_string_equal(text_at(drain_messages(pending), "0.data.reason"), "RECEIVER_DELETED");
}

static void ranges_act_like_a_set_of_bits(void **state) {
    (void)state;
    unsigned seed = 1;
    uint32_t model = 0;
    IdRanges set = {0};
    for (int round = 0; round < 2000; round++) {
        uint32_t bits = (uint32_t)rand_r(&seed);
        bool adds = rand_r(&seed) & 8;
        IdRanges change = {0};
        for (int id = 0; id < 31; id++) assert_true(!(bits >> id & 1) || id_ranges_append(&change, (IdRange){id, id}));
        assert_true(id_ranges_change(&set, change.items, change.count, adds));
        model = adds ? model | bits : model & ~bits;
        for (int id = 0; id < 32; id++) assert_int_equal(id_ranges_hold(set.items, set.count, id), model >> id & 1);
        free(change.items);
    }
    free(set.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(bound_agents_reach_their_receiver_live_and_in_history, ""),
        SERVER_TEST(a_running_world_binds_its_waves, ""),
        SERVER_TEST(receivers_stay_with_their_world, ""),
        SERVER_TEST(receivers_are_checked_listed_and_deleted, DUEL),
        cmocka_unit_test(ranges_act_like_a_set_of_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
