/* What all routes share: errors, tolerant input, limits, retries and the OpenAPI document. */
#include "harness/harness.h"
#include "muster/base.h"

#include <string.h>

static void bad_input_is_named_and_changes_nothing(void **state) {
    static const struct {
        const char *method, *path, *body;
        long status;
        const char *words;
    } cases[] = {
        {"POST", "/v1/worlds", "{'id': 'x',\n 'seed': }", 400, "line 2"},
        {"POST", "/v1/worlds", "[]", 400, "object"},
        {"POST", "/v1/worlds", "{'id': 'Not/Valid'}", 400, "id"},
        {"POST", "/v1/worlds", "{'tickRat': 5}", 400, "tickRate"},
        {"POST", "/v1/worlds", "{'seed': 1, 'seed': 2}", 400, "duplicate"},
        {"POST", "/v1/worlds", "{'speed': 1e999}", 400, "speed"},
        {"POST", "/v1/worlds", "{'maxAgents': 1001}", 413, "--max-agents"},
        {"POST", "/v1/worlds", "{'spawns': [{'count': 1001}]}", 413, "maxAgents"},
        {"POST", "/v1/worlds", "{'spawns': [{'archetype': 'ghost'}]}", 400, "spawns[0].archetype"},
        {"POST", "w/agents:spawn", "{'spawns': [{}, {'count': -1}]}", 400, "spawns[1].count"},
        {"POST", "w/agents:spawn", "{'spawns': [{}, {'positions': [[21, 5]]}]}", 400, "spawns[1].positions"},
        {"POST", "w/agents:spawn", "{'spawns': [{'count': 999}]}", 429, "maxAgents"},
        {"POST", "w/agents:command", "{'orders': [{'team': 0, 'type': 'MOVE'}]}", 400, "orders[0].type"},
        {"POST", "w/agents:despawn", "", 400, "team"},
        {"POST", "w/fxHosts:spawn", "{'hosts': [{'config': {'quantity': 11}, 'ownerId': 1}]}", 429, "maxFxHosts"},
        {"POST", "w:step", "{'ticks': -1}", 400, "ticks"},
        {"POST", "w:step", "{'ticks': 1.5}", 400, "ticks"},
        {"POST", "w:step", "{'order': []}", 400, "orders"},
        {"POST", "w:step", "{'orders': [{'team': 0, 'type': 'MOVE_TO', 'to': [99, 1]}]}", 400, "orders[0].to"},
        {"POST", "w:step", "{'events': {'types': ['hits']}}", 400, "events.types"},
        {"POST", "w:step", "{'events': 7}", 400, "events"},
        {"POST", "w:step", "{'epoch': 2}", 409, "epoch 1"},
        {"POST", "w:step", "{'requestId': {}}", 400, "requestId"},
        {"POST", "w:step?requestId=a", "{'requestId': 'b'}", 400, "requestId"},
        {"POST", "w:step?ticks=5", "", 400, "ticks"},
        {"POST", "w:run", "{'speed': 2}", 400, "speed"},
        {"POST", "w:fork", "{'tick': 1}", 400, "tick"},
        {"POST", "w:fork", "{'id': 'w'}", 409, "exists"},
        {"POST", "w:resync", "{}", 400, "snapshot"},
        {"POST", "/v1/worlds:import", "", 400, "snapshot"},
        {"POST", "/v1/worlds:import", "{'seed': 1}", 400, "replay"},
        {"POST", "/v1/worlds:follow", "{'url': 'demo'}", 400, "url"},
        {"PATCH", "w", "{'speed': 0}", 400, "speed"},
        {"GET", "w/agents?tem=1", NULL, 400, "team"},
        {"GET", "w/agents?archetype=defalt", NULL, 400, "default"},
        {"GET", "w/agents?area=5,5,1,1", NULL, 400, "area"},
        {"GET", "w/agents?pageSize=-1", NULL, 400, "pageSize"},
        {"GET", "w/agents?pageToken=after_x", NULL, 400, "pageToken"},
        {"GET", "w/agents?team=%ff", NULL, 400, "UTF-8"},
        {"GET", "w/events?types=hits", NULL, 400, "hit"},
        {"GET", "w/events?fromTick=9&toTick=3", NULL, 400, "toTick"},
        {"GET", "w/events?epoch=2", NULL, 400, "epoch"},
        {"GET", "w/events?lastEventId=7", NULL, 400, "Last-Event-ID"},
        {"GET", "w/journal?cursor=1-1", NULL, 400, "cursor"},
        {"GET", "w%00x", NULL, 404, "no world"},
        {"GET", "%ff%fe", NULL, 404, "no world"},
        {"GET", "w/agents/one", NULL, 404, "agent"},
        {"GET", "/v2/worlds", NULL, 404, "/openapi.json"},
        {"GET", "w:step", NULL, 405, "POST"},
    };
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    const char *hash = hash_of(server, "w");
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        assert_error(send_json(server, cases[i].method, cases[i].path, cases[i].body), cases[i].status, cases[i].words);
    }
    assert_string_equal(hash_of(server, "w"), hash);
    assert_int_equal(size_at(get(server, "/v1/worlds"), "worlds"), 1);
    assert_int_equal(size_at(get(server, "w/replay"), "commands"), 0);
    assert_contains(send_json(server, "PUT", "w", "").headers, "Allow: GET, DELETE, PATCH");
    assert_string_equal(text_at(send_json(server, "POST", "w:step", "{'ticks': 0}").json, "error.details.0.field"),
                        "ticks");
}

static ApiBuffer repeated(Server *server, const char *text, size_t count) {
    ApiBuffer buffer = {0};
    for (size_t i = 0; i < count; i++) api_buffer_append_text(&buffer, text);
    keep(server, buffer.bytes);
    return buffer;
}

static void limits_refuse_what_is_past_them(void **state) {
    Server *server = *state;
    assert_error(send_bytes(server, "POST", "/v1/worlds", repeated(server, "[", 100000)), 400, "32");
    assert_error(
        send_json(server, "POST", "/v1/worlds", format(server, "[%.20000s0]", repeated(server, "0,", 20000).bytes)),
        413, "values");
    static const char *const ways_to_send[] = {"Expect: 100-continue", "Expect:", "Transfer-Encoding: chunked"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(ways_to_send); i++) {
        server->header = ways_to_send[i];
        assert_error(send_bytes(server, "POST", "/v1/worlds", repeated(server, "        ", 300000)), 413,
                     "--max-body-mib");
        post_bytes(server, "/v1/worlds", repeated(server, "        ", 100000));
    }
    server->header = NULL;
    assert_error(send_json(server, "POST", "/v1/worlds", "{'size': [4000, 4000], 'spawns': [{'count': 1000000}]}"), 429,
                 "memory");
    assert_int_equal(size_at(get(server, "/v1/worlds"), "worlds"), 3);
}

static void input_is_read_as_people_write_it(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "\xEF\xBB\xBF{'ID': 'w', 'tick_rate': '10', 'seed': null, 'Spawns': [{'count': 3.0, 'formation': "
         "'circle'}]}\r\n");
    assert_int_equal(integer_at(post(server, "w%3Astep", "{'TICKS': '4', 'Events': 'true'}"), "events.0.tick"), 1);
    assert_int_equal(integer_at(post(server, "w:step", NULL), "world.tick"), 5);
    assert_int_equal(size_at(get(server, "w/agents/?PAGE_SIZE=2&team=&pageToken="), "agents"), 2);
    assert_int_equal(json_array_size(events_of(server, "w/events?from_tick=0&toTick=5&types=pool&types=APPEAR&batch")),
                     1);
}

static void a_request_is_applied_once(void **state) {
    Server *server = *state;
    json_t *made = post(server, "/v1/worlds", "{'requestId': 'make'}");
    const char *id = text_at(made, "id"), *spawn = format(server, "%s/agents:spawn", id),
               *advance = format(server, "%s:step", id);
    json_t *spawned = post(server, spawn, "{'spawns': [{'count': 2, 'team': 1}], 'requestId': 'a'}");
    post(server, advance, "{'requestId': 1}");
    json_t *stepped = post(server, advance, "{'requestId': 2, 'events': true}");
    json_t *forked = post(server, format(server, "%s:fork?requestId=a-fork", id), "");
    bool is_durable = json_is_true(at(made, "durable"));
    if (is_durable) server_kill(server);
    if (is_durable) server_start(server);

    assert_same_json(post(server, "/v1/worlds?requestId=make", ""), made);
    assert_same_json(post(server, format(server, "%s?request_id=a", spawn), "{ 'spawns': [{'team': 1, 'count': 2}] }"),
                     spawned);
    assert_same_json(post(server, advance, "{'requestId': 2, 'events': true}"), stepped);
    assert_same_json(post(server, format(server, "%s:fork?requestId=a-fork", id), ""), forked);
    assert_error(send_json(server, "POST", advance, "{'requestId': 1}"), 409, "latest");
    assert_error(send_json(server, "POST", spawn, "{'spawns': [{}], 'requestId': 'a'}"), 400, "different");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'requestId': 'make', 'seed': 2}"), 400, "different");
    assert_int_equal(size_at(get(server, "/v1/worlds"), "worlds"), 2);
    assert_int_equal(tick_of(server, id), 2);

    OpenRequest *twins[8];
    for (int i = 0; i < 8; i++) twins[i] = begin_post(server, spawn, "{'spawns': [{}], 'requestId': 'b'}");
    for (int i = 0; i < 8; i++) assert_int_equal(integer_at(finish_request(twins[i]).json, "groups.0.firstId"), 3);
    assert_int_equal(integer_at(get(server, id), "agentCount"), 3);
}

static void the_openapi_file_is_fresh(void **state) {
    Server *server = *state;
    if (strcmp(download(server, "/openapi.json").bytes, read_file(server, "api/openapi.json").bytes) != 0) {
        fail_msg("api/openapi.json is stale; run scripts/generate");
    }
}

static const char *example_of(Server *server, const char *path) {
    const char *open = strchr(path, '{');
    return open ? format(server, "%.*s1%s", (int)(open - path), path, example_of(server, strchr(open, '}') + 1)) : path;
}

/* Asks every method of every described path, and every route that the manual's tables name. */
static void routes_and_their_descriptions_agree(void **state) {
    Server *server = *state;
    json_t *paths = at(keep_json(server, json_load_file("api/openapi.json", 0, NULL)), "paths"), *item;
    const char *manual = read_file(server, "docs/api.md").bytes, *path;
    static const char *const methods[][2] = {
        {"GET", "get"}, {"POST", "post"}, {"PUT", "put"}, {"PATCH", "patch"}, {"DELETE", "delete"}};
    int count = 0;
    json_object_foreach (paths, path, item) {
        for (size_t i = 0; i < MUSTER_COUNT_OF(methods); i++) {
            Response response = send_json(server, methods[i][0], example_of(server, path), NULL);
            assert_null(strstr(response.body.bytes, "no route"));
            assert_int_equal(response.status != 405, at(item, methods[i][1]) != NULL);
            if (response.status == 405) continue;
            bool is_of_world = strncmp(path, "/v1/worlds/{id}", 15) == 0;
            assert_contains(manual, format(server, "| `%s %s%s`", methods[i][0], is_of_world ? "{w}" : "",
                                           path + (is_of_world ? 15 : 0)));
            count++;
        }
    }
    const char *rows = shell_ok(server, "grep -cE '^\\| `(GET|POST|PUT|PATCH|DELETE) ' docs/api.md");
    assert_string_equal(rows, format(server, "%d\n", count));
}

static void serve_explains_why_it_cannot_start(void **state) {
    static const struct {
        const char *flags;
        int status;
        const char *words;
    } cases[] = {
        {"--data $FOLDER/data", 1, "in use by another server"},
        {"--data $FOLDER/log/data", 1, "data folder"},
        {"--data mysql://localhost/muster", 2, "--data"},
        {"--port 70000", 2, "--port"},
        {"--token ' '", 2, "empty"},
        {"--token a --token-file b", 2, "give one"},
        {"--allow-outbound http://localhost/", 2, "--allow-outbound"},
        {"tests/scenarios/legacy-fx-configs.json", 2, "legacy-fx-configs.json"},
        {DUEL " " DUEL, 2, "earlier scenario"},
        {DUEL " --max-agents 1", 2, "maxAgents"},
    };
    Server *server = *state;
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        Exit result = shell(server, format(server, "exec $MUSTER serve --port 0 --data :memory: %s", cases[i].flags));
        assert_contains(result.output, cases[i].words);
        assert_int_equal(result.status, cases[i].status);
    }
    Exit result = shell(server, format(server, "MUSTER_PORT=%d exec $MUSTER serve --data $FOLDER/other", server->port));
    assert_contains(result.output, "in use");
    assert_int_equal(result.status, 1);
    shell_ok(server, "test ! -e $FOLDER/other");
    get(server, "/healthz");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(bad_input_is_named_and_changes_nothing, "--max-agents 1000 --max-fx-hosts 10"),
        SERVER_TEST(limits_refuse_what_is_past_them, "--max-body-mib 1 --max-json-values 5000 --max-memory-mib 32"),
        SERVER_TEST(input_is_read_as_people_write_it, ""),
        SERVER_TEST(a_request_is_applied_once, ""),
        SERVER_TEST(a_request_is_applied_once, "--data :memory:"),
        SERVER_TEST(the_openapi_file_is_fresh, ""),
        SERVER_TEST(routes_and_their_descriptions_agree, ""),
        SERVER_TEST(serve_explains_why_it_cannot_start, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
