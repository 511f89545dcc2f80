/* World tokens, what each role may do on each route, and other sites' pages. */
#include "harness/seats.h"
#include "muster/base.h"

#include <ctype.h>
#include <string.h>

#define ADMIN "Authorization: Bearer sesame"

static const char *header_of(Server *server, const json_t *token) {
    return format(server, "Authorization: Bearer %s", text_at(token, "token"));
}

static long status_with(Server *server, const char *header, const char *method, const char *path) {
    server->header = header;
    long status = send_json(server, method, path, NULL).status;
    server->header = ADMIN;
    return status;
}

/* The world is `duel`, and every other parameter is 1. */
static const char *fill_in(Server *server, const char *pattern) {
    const char *open = strchr(pattern, '{');
    if (!open) return strstr(pattern, "/events") ? format(server, "%s?toTick=0", pattern) : pattern;
    bool is_world = strncmp(open, "{id}", 4) == 0;
    return fill_in(server, format(server, "%.*s%s%s", (int)(open - pattern), pattern, is_world ? "duel" : "1",
                                  strchr(open, '}') + 1));
}

static bool is_for_seats(const char *route) {
    static const char *const routes[] = {"GET ",
                                         "GET /scenario",
                                         "GET /terrain",
                                         "GET /events",
                                         "GET /observation",
                                         "GET /agents",
                                         "GET /agents/{uniqueId}",
                                         "GET /projectiles",
                                         "GET /fxHosts",
                                         "GET /fxHosts/{hostId}",
                                         "GET /pools",
                                         "POST :step",
                                         "GET /report",
                                         "GET /replay", /* The route that declares an outcome has been tried by then. */
                                         "POST /powers/{name}:use",
                                         "POST /agents:query",
                                         "POST /agents:command"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(routes); i++) {
        if (strcmp(route, routes[i]) == 0) return true;
    }
    return false;
}

/* What each role may do is stated here by rule, not read from the server, so a new route is held to it too. */
static void check_route(Server *server, const char *method, const char *pattern, bool is_open,
                        const char *const headers[6]) {
    const char *path = fill_in(server, pattern);
    assert_false(is_open && (strncmp(pattern, "/v1/", 4) == 0 || strcmp(pattern, "/metrics") == 0));
    bool is_for_viewers = (strcmp(method, "GET") == 0 || strstr(pattern, ":query")) &&
                          strstr(pattern, "/v1/worlds/{id}") && !strstr(pattern, "/tokens");
    bool is_seats =
        strstr(pattern, "/v1/worlds/{id}") && is_for_seats(format(server, "%s %s", method, strchr(pattern, '}') + 1));
    const long refusals[] = {401, is_for_viewers ? 0 : 403, 403, 401, is_seats ? 0 : 403, 403, 0};
    for (size_t role = 0; role < MUSTER_COUNT_OF(refusals); role++) {
        if (role == 6 && strcmp(method, "DELETE") == 0 && strcmp(pattern, "/v1/worlds/{id}") == 0) continue;
        long status = status_with(server, role < 6 ? headers[role] : ADMIN, method, path);
        long refusal = status == 401 || status == 403 ? status : 0;
        if (status == 0 || refusal != (is_open ? 0 : refusals[role]))
            fail_msg("%s %s: role %zu got %ld", method, path, role, status);
    }
}

static void every_route_holds_every_role_to_its_rights(void **state) {
    Server *server = *state;
    server->header = ADMIN;
    assert_int_equal(status_with(server, ADMIN, "DELETE", "duel"), 200);
    create_from(server, "duel", DUEL, "{'seats': {'red': {'teams': [0]}}}");
    create_from(server, "other", DUEL, "{'seats': {'red': {'teams': [0]}}}");
    json_t *revoked = post(server, "duel/tokens", "{'role': 'VIEWER'}");
    assert_int_equal(status_with(server, ADMIN, "DELETE", format(server, "duel/tokens/%s", text_at(revoked, "id"))),
                     200);
    const char *headers[] = {NULL,
                             header_of(server, post(server, "duel/tokens", "")),
                             header_of(server, post(server, "other/tokens", "")),
                             header_of(server, revoked),
                             take_seat(server, "duel", "red"),
                             take_seat(server, "other", "red")};
    const char *path, *method;
    json_t *paths = at(get(server, "/openapi.json"), "paths"), *item, *operation;
    assert_true(json_object_size(paths) > 30);
    json_object_foreach (paths, path, item) {
        json_object_foreach (item, method, operation) {
            char *verb = format(server, "%s", method);
            for (char *letter = verb; *letter; letter++) *letter = (char)toupper(*letter);
            check_route(server, verb, path, at(operation, "security"), headers);
        }
    }
    assert_int_equal(status_with(server, ADMIN, "DELETE", "duel"), 200);
    create_from(server, "duel", DUEL, "{}");
    assert_int_equal(status_with(server, headers[1], "GET", "duel"), 401);
}

static void a_token_is_stored_as_a_hash_and_ends_with_its_streams(void **state) {
    Server *server = *state;
    server->header = ADMIN;
    assert_error(send_json(server, "POST", "duel/tokens", "{'role': 'seat', 'seat': 'red'}"), 400, "no seats");
    json_t *token = post(server, "duel/tokens", "{'requestId': 'once'}");
    server_kill(server);
    const char *secret = strrchr(text_at(token, "token"), '_');
    assert_int_equal(shell(server, format(server, "grep -rq %s $FOLDER", secret)).status, 1);
    server_start(server);
    assert_same_json(post(server, "duel/tokens", "{'requestId': 'once'}"), token);
    assert_int_equal(size_at(get(server, "duel/tokens"), "tokens"), 1);
    assert_int_equal(status_with(server, format(server, "%s0", header_of(server, token)), "GET", "duel"), 401);
    post(server, "duel:fork", "{'id': 'fork'}");
    assert_int_equal(size_at(get(server, "fork/tokens"), "tokens"), 0);

    server->header = NULL;
    OpenRequest *pending =
        open_stream(server, format(server, "duel/events?access_token=%s", text_at(token, "token")), NULL);
    await_message(pending, "hello");
    assert_int_equal(status_with(server, ADMIN, "DELETE", format(server, "duel/tokens/%s", text_at(token, "id"))), 200);
    assert_string_equal(text_at(drain_messages(pending), "0.data.reason"), "TOKEN_DELETED");
    assert_null(strstr(shell_ok(server, "cat $FOLDER/log"), secret));
}

static const char *preflight(Server *server, const char *origin) {
    return shell_ok(
        server,
        format(server, "curl -si --noproxy '*' -X OPTIONS %s -H 'Origin: %s' -H 'Access-Control-Request-Method: GET'",
               url_of(server, "duel/events"), origin));
}

static void only_allowed_origins_may_read(void **state) {
    Server *server = *state;
    const char *answer = preflight(server, "https://game.test");
    assert_contains(answer, " 204 ");
    assert_contains(answer, "Access-Control-Allow-Origin: https://game.test\r\n");
    assert_contains(answer, "Last-Event-ID");
    static const char *const others[] = {"http://game.test", "https://game.test:8", "https://game.test.site.test",
                                         "null"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(others); i++) {
        answer = preflight(server, others[i]);
        assert_contains(answer, " 403 ");
        assert_null(strstr(answer, "Access-Control-Allow"));
    }
    server->header = "Origin: https://game.test";
    Response response = send_json(server, "GET", "nowhere", NULL);
    assert_int_equal(response.status, 404);
    assert_contains(response.headers, "Access-Control-Allow-Origin: https://game.test\r\n");
    assert_contains(response.headers, "Vary: Origin");
    assert_int_equal(shell(server, "$MUSTER serve --port 0 --data :memory: --allow-origin game.test").status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(every_route_holds_every_role_to_its_rights, "--token sesame " DUEL),
        SERVER_TEST(a_token_is_stored_as_a_hash_and_ends_with_its_streams, "--token sesame " DUEL),
        SERVER_TEST(only_allowed_origins_may_read, "--allow-origin https://Game.test:443/ " DUEL),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
