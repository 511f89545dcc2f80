/* Requests and replies keep to the memory budget, and a refusal loses nothing. */
#include "harness/sockets.h"
#include "metric.h"
#include "service/follow/journal_cursor.h"

#include <unistd.h>

#define SPLASH "tests/scenarios/splash.json"
#define CROWD "{'id': 'w', 'size': [999, 999], 'spawns': [{'count': 80000, 'formation': 'SCATTER'}]}"

/* Returns `start`, `count` items with commas between them, and `end`. */
static ApiBuffer list_body(Server *server, const char *start, const char *item, int count, const char *end) {
    ApiBuffer body = {0};
    api_buffer_append_text(&body, start);
    for (int i = 0; i < count; i++) {
        if (i > 0) api_buffer_append_text(&body, ",");
        api_buffer_append_text(&body, item);
    }
    api_buffer_append_text(&body, end);
    keep(server, body.bytes);
    return body;
}

static void await_nothing_held(Server *server) {
    AWAIT(metric(server, "muster_request_memory_bytes") < 64 << 10);
}

enum { MOST_CLIENTS = 60 };

/* Asks on new connections, and reads no body, until one is refused. Returns how many there are. */
static int leave_unread(Server *server, const char *path, int clients[MOST_CLIENTS]) {
    for (int count = 0; count < MOST_CLIENTS; count++) {
        clients[count] = socket_connect(server->port);
        socket_send(clients[count], format(server, "GET /v1/worlds/%s HTTP/1.1\r\nHost: localhost\r\n\r\n", path));
        if (strstr(socket_read_head(server, clients[count]), " 429 ")) return count + 1;
    }
    fail_msg("%s was never refused", path);
    return 0;
}

static void unread_replies_are_bounded_and_starve_nothing(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", CROWD);
    step(server, "w", 1);
    for (const char **path = (const char *[]){"w/observation", "w/snapshot", "w/snapshot?tick=0", NULL}; *path;
         path++) {
        int clients[MOST_CLIENTS], count = leave_unread(server, *path, clients);
        assert_true(count > 1 && metric(server, "muster_memory_used_bytes") < 1.125 * (128 << 20));
        assert_error(send_json(server, "GET", *path, NULL), 429, "memory");
        assert_error(send_json(server, "POST", "w:step?requestId=a", "{'observe': true}"), 429, "did nothing");
        assert_int_equal(tick_of(server, "w"), 1);

        post(server, "/v1/worlds",
             "{'id': 'grows', 'running': true, 'size': [500, 500], 'spawns': [{'count': 20000, 'atTick': 1}]}");
        AWAIT(integer_at(get(server, "grows"), "agentCount") == 20000);
        assert_int_equal(size_at(get(server, "grows/agents?pageSize=20"), "agents"), 20);
        post(server, "grows:pause", "");
        assert_int_equal(send_json(server, "DELETE", "grows", NULL).status, 200);
        while (count > 0) close(clients[--count]);
        await_nothing_held(server);
    }
    assert_int_equal(integer_at(post(server, "w:step?requestId=a", "{'observe': {'fields': ['x']}}"), "world.tick"), 2);
}

static void a_steps_events_end_where_memory_does(void **state) {
    Server *server = *state;
    create_from(server, "w", SPLASH,
                "{'size': [30, 30], 'spawns': [{'archetype': 'bomber', 'count': 330, 'formation': 'SCATTER'},"
                " {'archetype': 'bomber', 'count': 330, 'formation': 'SCATTER', 'team': 1}]}");
    const char *body = "{'ticks': 200, 'events': {'types': ['attack']}, 'requestId': 'a'}";
    json_t *reply = post(server, "w:step", body);
    assert_int_equal(integer_at(reply, "world.tick"), 200);
    size_t count = size_at(reply, "events");
    assert_true(count > 0 && count < 4000);
    assert_true(json_equal(post(server, "w:step", body), reply));

    json_t *last = json_array_get(at(reply, "events"), count - 1);
    OpenRequest *whole =
        open_stream(server, format(server, "w/events?types=attack&fromTick=%lld", integer_at(last, "tick")), NULL);
    while (!json_equal(at(await_message(whole, "attack"), "data"), last)) continue;
    OpenRequest *rest = open_stream(server, "w/events?types=attack", text_at(reply, "nextEventId"));
    assert_same_json(await_message(rest, "attack"), await_message(whole, "attack"));
    close_request(whole);
    close_request(rest);
}

static void a_body_that_would_not_fit_is_refused_whole(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w'}");
    const struct {
        const char *path;
        ApiBuffer body;
    } cases[] = {
        {"w/agents:spawn", list_body(server, "{\"spawns\":[", "{}", 900000, "]}")}, /* This is too much to parse. */
        {"w/agents:spawn", list_body(server, "{\"spawns\":[", "{}", 60000, "]}")},  /* These are too much to decode. */
        {"/v1/worlds", list_body(server, "{\"spawns\":[", "{}", 60000, "]}")},
        {"w:step", list_body(server, "{\"orderColumns\":{\"type\":\"STOP\",\"uniqueId\":[", "1", 99000, "]}}")},
        {"/v1/worlds:batchStep", list_body(server, "{\"steps\":[", "{\"id\":\"w\"}", 10000, "]}")},
        {"/v1/worlds:import", list_body(server, "", "                               ", 1500000, "")},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        assert_error(send_bytes(server, "POST", cases[i].path, cases[i].body), 429, "memory");
        await_nothing_held(server);
    }
    assert_int_equal(size_at(get(server, "w/replay"), "commands"), 0);
    assert_int_equal(tick_of(server, "w"), 0);
    json_t *reply = post_bytes(server, "w/agents:spawn", list_body(server, "{\"spawns\":[", "{}", 1000, "]}"));
    assert_int_equal(size_at(reply, "groups"), 1000);
}

static void the_limits_on_a_scenario_follow_the_budget(void **state) {
    Server *server = *state;
    ApiBuffer long_text = list_body(server, format(server, "{\"id\": \"w\"%*s", 17 << 20, ""), "", 0, "}");
    post_bytes(server, "/v1/worlds", long_text);
    assert_error(send_bytes(server, "POST", "w:step", long_text), 413, "--max-body-mib");
    ApiBuffer many_values = list_body(server, "{\"unheardOf\":[", "0", 2100000, "]}");
    assert_error(send_bytes(server, "POST", "/v1/worlds", many_values), 400, "unheardOf");
    assert_error(send_bytes(server, "POST", "w:step", many_values), 413, "values");
}

static Response despawn_unknown(Server *server, int request_id) {
    return send_bytes(server, "POST", format(server, "w/agents:despawn?requestId=%d", request_id),
                      list_body(server, "{\"agents\":[", "7", 40000, "]}"));
}

static void a_world_in_memory_forgets_large_replies_but_not_their_requests(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w'}");
    enum { COUNT = 8 };
    for (int i = 0; i < COUNT; i++) assert_int_equal(size_at(despawn_unknown(server, i).json, "rejected"), 40000);
    assert_int_equal(size_at(despawn_unknown(server, COUNT - 1).json, "rejected"), 40000);
    assert_error(despawn_unknown(server, 0), 409, "was applied");
    assert_int_equal(size_at(get(server, "w/replay"), "commands"), COUNT);
    assert_int_equal(send_json(server, "DELETE", "w", NULL).status, 200);
    await_nothing_held(server);
}

static void large_commands_are_read_back_in_short_pages(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w', 'spawns': [{}]}");
    Response start = send_json(server, "GET", "w/snapshot", NULL);
    const char *cursor = strcasestr(start.headers, JOURNAL_CURSOR_HEADER) + strlen(JOURNAL_CURSOR_HEADER ": ");
    cursor = format(server, "%.*s", (int)strcspn(cursor, "\r"), cursor);
    enum { COUNT = 3 };
    ApiBuffer orders = list_body(server, "{\"orderColumns\":{\"type\":\"HOLD\",\"uniqueId\":[", "1", 40000, "]}}");
    for (int i = 0; i < COUNT; i++) post_bytes(server, "w:step", orders);
    const char *hash = hash_of(server, "w");

    json_t *page = get(server, format(server, "w/journal?cursor=%s", cursor));
    size_t count = size_at(page, "commands");
    assert_true(count > 0 && count < COUNT && integer_at(page, "finalTick") < COUNT);
    while (count < COUNT && size_at(page, "commands") > 0) {
        page = get(server, format(server, "w/journal?cursor=%s", text_at(page, "cursor")));
        count += size_at(page, "commands");
    }
    assert_int_equal(count, COUNT);
    post_bytes(server, "/v1/worlds:import?id=copy", download(server, "w/replay"));
    assert_string_equal(hash_of(server, "copy"), hash);
    server_kill(server);
    server_start(server);
    assert_string_equal(hash_of(server, "w"), hash);
}

/* The first blows kill everyone, which decides the battle, and their records need more than the whole budget. */
static void a_tick_that_fails_as_it_decides_the_battle_is_no_success(void **state) {
    Server *server = *state;
    create_from(server, "w", SPLASH,
                "{'archetypes': {'bomber': {'health': {'max': 1}, 'trace': {'radius': 6},"
                " 'attack': {'range': 2}, 'damage': {'amount': 1, 'radius': 15}}}}");
    assert_error(send_json(server, "POST", "w:step", "{'untilOutcome': true}"), 429, "memory");
    assert_true(json_is_null(at(get(server, "w"), "outcome")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(unread_replies_are_bounded_and_starve_nothing, "--max-memory-mib 128"),
        SERVER_TEST(a_steps_events_end_where_memory_does, "--max-memory-mib 32"),
        SERVER_TEST(a_body_that_would_not_fit_is_refused_whole, "--max-memory-mib 32"),
        SERVER_TEST(the_limits_on_a_scenario_follow_the_budget, "--max-memory-mib 512"),
        SERVER_TEST(a_world_in_memory_forgets_large_replies_but_not_their_requests,
                    "--data :memory: --max-memory-mib 32"),
        SERVER_TEST(large_commands_are_read_back_in_short_pages, ""),
        SERVER_TEST(a_tick_that_fails_as_it_decides_the_battle_is_no_success, "--max-memory-mib 16"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
