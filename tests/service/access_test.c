/* Who may call the server, and whom it may call. */
#include "harness/harness.h"
#include "service/http/outbound_rule.h"

#include <string.h>

static long status_with(Server *server, const char *header, const char *path) {
    server->header = header;
    long status = send_json(server, "GET", path, NULL).status;
    server->header = NULL;
    return status;
}

static void without_a_token_only_this_machine_may_call(void **state) {
    Server *server = *state;
    static const char *const local[] = {"Host: localhost:1", "Host: LOCALHOST", "Host: [::1]:80", "Host: 127.0.0.2"};
    static const char *const foreign[] = {"Host: site.test",           "Host: localhost.site.test",
                                          "Host: 127.0.0.1.site.test", "Host: localhost@site.test",
                                          "Origin: http://site.test",  "Origin: null",
                                          "Origin: http://localhost:1"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(local); i++)
        assert_int_equal(status_with(server, local[i], "/v1/worlds"), 200);
    for (size_t i = 0; i < MUSTER_COUNT_OF(foreign); i++)
        assert_int_equal(status_with(server, foreign[i], "/v1/worlds"), 403);
    assert_int_equal(status_with(server, format(server, "Origin: http://127.0.0.1:%d", server->port), "/v1/worlds"),
                     200);
}

static void the_token_comes_in_a_header_or_on_a_stream(void **state) {
    Server *server = *state;
    assert_int_equal(status_with(server, NULL, "/healthz"), 200);
    assert_int_equal(status_with(server, "Authorization: Bearer sesam", "duel"), 401);
    assert_int_equal(status_with(server, "Authorization: bearer sesame", "duel"), 200);
    assert_int_equal(status_with(server, "Host: proxied.test", "duel/events?toTick=0&access_token=sesame"), 200);
    assert_int_equal(status_with(server, NULL, "duel/events?toTick=0&access_token=wrong"), 401);
    assert_int_equal(status_with(server, NULL, "duel?access_token=sesame"), 401);
    assert_null(strstr(shell_ok(server, "cat $FOLDER/log"), "sesame"));
}

static void a_token_file_may_come_from_any_editor(void **state) {
    (void)state;
    Server *server = server_prepare("--token-file $FOLDER/token");
    shell_ok(server, "printf '\\357\\273\\277sesame\\r\\n' > $FOLDER/token");
    server_start(server);
    assert_int_equal(status_with(server, NULL, "/v1/worlds"), 401);
    assert_int_equal(status_with(server, "Authorization: Bearer sesame", "/v1/worlds"), 200);
    server_close(server);
}

static void beyond_loopback_a_token_is_made_once(void **state) {
    Server *server = *state;
    const char *token = shell_ok(server, "grep -oE '[0-9a-f]{64}' $FOLDER/log | tr -d '\\n'");
    server_stop(server);
    assert_int_equal(shell(server, format(server, "grep -rq %s $FOLDER/data", token)).status, 1);
    server_start(server);
    assert_string_equal(shell_ok(server, "grep -cE '[0-9a-f]{64}' $FOLDER/log"), "1\n");
    assert_int_equal(status_with(server, NULL, "duel"), 401);
    server->header = format(server, "Authorization: Bearer %s", token);
    get(server, "duel");

    const char *follow_itself = format(server, "{'url': '%s', 'token': '%s'}", url_of(server, "duel"), token);
    assert_error(send_json(server, "POST", "/v1/worlds:follow", follow_itself), 403, "--allow-outbound");
    server_stop(server);
    strcpy(server->flags, format(server, "--host 0.0.0.0 --allow-outbound 127.0.0.1:%d", server->port));
    server_start(server);
    post(server, "/v1/worlds:follow", follow_itself);
}

/* The rule alone: nothing here opens a socket. */
static void the_outbound_rule_holds_for_the_resolved_address(void **state) {
    (void)state;
    static const struct {
        const char *target, *resolved;
        bool allows_loopback, is_allowed;
    } cases[] = {
        {"localhost:80", "127.0.0.1", true, true},
        {"localhost:80", "::1", true, true},
        {"localhost:80", "192.0.2.9", true, false},
        {"localhost:80", "127.0.0.1", false, false},
        {"other.test:80", "127.0.0.1", true, false},
        {"192.0.2.9:80", "192.0.2.9", true, false},
        {"LEADER.test:80", "192.0.2.9", false, true},
        {"leader.test:80", "127.0.0.1", false, false},
        {"leader.test:80", "::ffff:127.0.0.1", false, false},
        {"leader.test:80", "0.0.0.0", false, false},
        {"leader.test:80", "169.254.1.1", true, false},
        {"leader.test:80", "fe80::1", true, false},
        {"192.0.2.7:8080", "192.0.2.7", false, true},
        {"192.0.2.7:81", "192.0.2.7", false, false},
    };
    char *hosts[] = {"leader.test", "192.0.2.7:8080"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        OutboundRule rule = {cases[i].allows_loopback, {hosts, MUSTER_COUNT_OF(hosts), true}};
        Authority target;
        SocketAddress address;
        assert_true(authority_parse(cases[i].target, &target) && address_parse(cases[i].resolved, &address));
        bool is_allowed = outbound_allows_target(&rule, &target) && outbound_allows_address(&rule, &target, &address);
        if (is_allowed != cases[i].is_allowed) fail_msg("%s at %s", cases[i].target, cases[i].resolved);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(without_a_token_only_this_machine_may_call, ""),
        SERVER_TEST(the_token_comes_in_a_header_or_on_a_stream, "--token sesame " DUEL),
        cmocka_unit_test(a_token_file_may_come_from_any_editor),
        SERVER_TEST(beyond_loopback_a_token_is_made_once, "--host 0.0.0.0 " DUEL),
        cmocka_unit_test(the_outbound_rule_holds_for_the_resolved_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
