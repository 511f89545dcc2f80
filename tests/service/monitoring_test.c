/* Probes, metrics and the log. tests/checks/metrics has promtool read the metrics too. */
#include "metric.h"

static void metrics_count_what_happens(void **state) {
    Server *server = *state;
    assert_string_equal(text_at(get(server, "/readyz?probe=1"), "status"), "ok");
    assert_true(metric(server, "muster_ready") == 1 && metric(server, "muster_memory_budget_bytes") == 100 << 20);
    create_from(server, "skirmish", SKIRMISH, "{'durable': true}");
    size_t events = size_at(post(server, "skirmish:step", "{'ticks': 7, 'events': true}"), "events");
    post(server, "skirmish/agents:spawn", "{'spawns': [{'count': 2}]}");
    send_json(server, "GET", "nowhere", NULL);
    send_json(server, "POST", "/v1/worlds", "{'id': 'skirmish'}");
    send_json(server, "POST", "skirmish:step", "{'expectedTick': 1}");
    const struct {
        const char *series;
        double value;
    } expected[] = {
        {"muster_worlds{state=\"paused\"}", 1},
        {"muster_worlds{state=\"running\"}", 0},
        {"muster_agents", 130},
        {"muster_events_total", (double)events},
        {"muster_commands_total", 1},
        {"muster_tick_duration_seconds_count", 7},
        {"muster_tick_duration_seconds_bucket{le=\"+Inf\"}", 7},
        {"muster_http_requests_total{code=\"404\"}", 1},
        {"muster_http_requests_total{code=\"409\"}", 2},
        {"muster_http_requests_total{code=\"503\"}", 0},
        {"muster_connections", 1},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(expected); i++) {
        double value = metric(server, expected[i].series);
        if (value != expected[i].value) fail_msg("%s is %g", expected[i].series, value);
    }
    assert_true(metric(server, "muster_tick_duration_seconds_sum") > 0);
    assert_true(metric(server, "muster_store_write_duration_seconds_count") >= 3);
    assert_true(metric(server, "process_resident_memory_bytes") > metric(server, "muster_memory_used_bytes"));
}

static void gauges_rise_and_fall(void **state) {
    Server *server = *state;
    create_from(server, "duel", DUEL, "{'running': true, 'speed': 2}");
    double files = metric(server, "process_open_fds");
    OpenRequest *stream = open_stream(server, "duel/events", NULL);
    await_message(stream, "hello");
    AWAIT(metric(server, "muster_subscribers") == 1 && metric(server, "muster_tick_lag_seconds_count") > 0);
    assert_true(metric(server, "process_open_fds") == files + 1);
    assert_true(metric(server, "muster_worlds{state=\"running\"}") == 1);
    assert_true(metric(server, "muster_due_ticks_per_second") == 40);
    close_request(stream);
    send_json(server, "DELETE", "duel", NULL);
    AWAIT(metric(server, "muster_subscribers") == 0 && metric(server, "muster_connections") == 1);
    assert_true(metric(server, "muster_agents") == 0 && metric(server, "muster_worlds{state=\"running\"}") == 0);
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

static void the_series_are_the_same_whatever_users_do(void **state) {
    Server *server = *state;
    size_t lines = count_lines(download(server, "/metrics").bytes);
    create_from(server, "xyzzy", SKIRMISH, "{'description': 'xyzzy'}");
    send_json(server, "XYZZY", "/xyzzy", NULL);
    OpenRequest *endless = begin_post(server, "xyzzy:step", "{'ticks': 1000000000}");
    AWAIT(metric(server, "muster_tick_duration_seconds_count") > 0);
    const char *text = download(server, "/metrics").bytes;
    assert_null(strcasestr(text, "xyzzy"));
    assert_int_equal(count_lines(text), lines);
    close_request(endless);
}

static void the_metrics_token_opens_metrics_alone(void **state) {
    (void)state;
    Server *server = server_prepare("--token sesame --metrics-token-file $FOLDER/token");
    shell_ok(server, "printf 'gauge\\r\\n' >$FOLDER/token");
    server_start(server);
    assert_error(send_json(server, "GET", "/metrics", NULL), 401, "token");
    get(server, "/readyz");
    server->header = "Authorization: Bearer gauge";
    assert_contains(send_json(server, "GET", "/metrics", NULL).headers, "text/plain; version=0.0.4");
    assert_error(send_json(server, "GET", "/v1/worlds", NULL), 403, "/metrics");
    server->header = "Authorization: Bearer sesame";
    download(server, "/metrics");
    assert_contains(shell(server, "$MUSTER serve --metrics-token a --metrics-token-file b").output, "give one");
    server_close(server);
}

/* Asserts that every line is an object with the usual keys. Returns the last whose message has `words`. */
static json_t *find_line(Server *server, const char *log, const char *words) {
    json_t *found = NULL;
    for (const char *line = log; *line; line = strchr(line, '\n') + 1) {
        json_t *entry = keep_json(server, json_loadb(line, strcspn(line, "\n"), 0, NULL));
        if (!entry) fail_msg("not JSON: %s", line);
        assert_true(text_at(entry, "time")[10] == 'T' && text_at(entry, "level")[0]);
        if (strstr(text_at(entry, "message"), words)) found = entry;
    }
    if (!found) fail_msg("\"%s\" is not in: %s", words, log);
    return found;
}

static void a_json_log_has_nothing_else_and_no_token(void **state) {
    Server *server = *state;
    server_stop(server);
    server_start(server);
    server->header = "Authorization: Bearer sesame";
    const char *token = text_at(post(server, "duel/tokens", "{}"), "token");
    send_json(server, "DELETE", format(server, "duel/tokens/%s", token), NULL);
    download(server, "duel/events?fromTick=0&toTick=0&access_token=sesame");
    send_json(server, "GET", "/\"\\\xff%0A", NULL);
    server->header = "Content-Length: many";
    assert_int_equal(send_json(server, "POST", "/v1/worlds", NULL).status, 400);
    server_stop(server);

    const char *log = shell_ok(server, "cat $FOLDER/log");
    json_t *line = find_line(server, log, "stored already");
    assert_string_equal(text_at(line, "world"), "duel");
    assert_string_equal(text_at(line, "level"), "info");
    assert_null(at(find_line(server, log, "stopping"), "world"));
    find_line(server, log, "GET /v1/worlds/duel/events: 200");
    find_line(server, log, "Content-Length");
    assert_null(strstr(log, "sesame"));
    assert_null(strstr(log, strrchr(token, '_')));

    Exit failure = shell(server, "MUSTER_LOG_FORMAT=json $MUSTER serve --data :memory: missing.json");
    assert_string_equal(text_at(find_line(server, failure.output, "missing.json"), "level"), "error");
}

static void the_level_hides_what_is_below_it(void **state) {
    Server *server = *state;
    get(server, "/healthz");
    server_stop(server);
    assert_string_equal(shell_ok(server, "cat $FOLDER/log"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(metrics_count_what_happens, "--max-memory-mib 100"),
        SERVER_TEST(gauges_rise_and_fall, "--data :memory:"),
        SERVER_TEST(the_series_are_the_same_whatever_users_do, ""),
        cmocka_unit_test(the_metrics_token_opens_metrics_alone),
        SERVER_TEST(a_json_log_has_nothing_else_and_no_token,
                    "--log-format json --log-level debug --token sesame " DUEL),
        SERVER_TEST(the_level_hides_what_is_below_it, "--log-level warning"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
