/* Clients that are idle, slow or stalled. A test waits for the server to give up, or for its answer, and never requires
 * that either comes by some time. */
#include "metric.h"

#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "service/http/http.h"

enum { DRIP_MILLISECONDS = 50, MOST_DRIPS = 1200 };

#define HEALTH "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define IMPORT "POST /v1/worlds:import?id=copy HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n"
/* Its snapshot, and its events of one tick, are more than the kernel's buffers take. */
#define CROWD "{'id': 'crowd', 'size': [1000, 1000], 'durable': false, 'spawns': [{'count': 60000}]}"

static void say(int client, const char *text) {
    assert_int_equal(send(client, text, strlen(text), MSG_NOSIGNAL), strlen(text));
}

static int call_saying(int port, const char *text) {
    int client = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(client, SOL_SOCKET, SO_RCVBUF, &(int){16384}, sizeof(int));
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    say(client, text);
    return client;
}

static bool has_spoken(int client, int milliseconds) {
    return poll(&(struct pollfd){.fd = client, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Sends `drip` again and again, until the server answers or hangs up. Returns what it said first. */
static const char *hear_while_dripping(Server *server, int client, const char *drip) {
    for (int drips = 0; !has_spoken(client, DRIP_MILLISECONDS); drips++) {
        if (drips == MOST_DRIPS) fail_msg("the server never gave up");
        send(client, drip, strlen(drip), MSG_NOSIGNAL);
    }
    char text[1024];
    ssize_t size = recv(client, text, sizeof text, 0);
    return format(server, "%.*s", size > 0 ? (int)size : 0, text);
}

static void await_hang_up(Server *server, int client, const char *drip) {
    while (hear_while_dripping(server, client, drip)[0]) continue;
    close(client);
}

static void an_idle_connection_is_closed(void **state) {
    Server *server = *state;
    int silent = call_saying(server->port, ""), finished = call_saying(server->port, HEALTH);
    await_hang_up(server, silent, "");
    await_hang_up(server, finished, "");
}

static void dribbled_headers_are_cut_off(void **state) {
    Server *server = *state;
    int client = call_saying(server->port, "GET /healthz HTTP/1.1\r\nHost: localhost\r\nX-Slow: ");
    const char *answer = hear_while_dripping(server, client, "a");
    assert_contains(answer, "HTTP/1.1 408");
    assert_contains(answer, "--header-timeout-seconds");
    await_hang_up(server, client, "a");

    await_hang_up(server, call_saying(server->port, "GET /"), "a");
}

static void a_dribbled_second_request_is_cut_off(void **state) {
    Server *server = *state;
    await_hang_up(server, call_saying(server->port, HEALTH "GET /"), "a");
}

/* At 1 KiB a second, its first megabyte would pay for a quarter of an hour. */
static void a_dribbled_body_gives_its_memory_back(void **state) {
    Server *server = *state;
    int client = call_saying(server->port, format(server, IMPORT "%1000000s", (size_t)50000000, ""));
    assert_contains(hear_while_dripping(server, client, " "), "the body came too slowly");
    await_hang_up(server, client, " ");
    AWAIT(metric(server, "muster_memory_used_bytes") == 0);
    assert_true(metric(server, "muster_http_requests_total{code=\"408\"}") == 1);
    assert_true(metric(server, "muster_slow_clients_total") == 1);
}

/* Both outlast a dribbler that began after them, and so the timeout too. */
static void a_slow_import_and_a_quiet_stream_go_on(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", CROWD);
    create_from(server, "duel", DUEL, "{}");
    ApiBuffer snapshot = download(server, "crowd/snapshot");
    OpenRequest *stream = open_stream(server, "duel/events", NULL);
    await_message(stream, "hello");
    int importer = call_saying(server->port, format(server, IMPORT, snapshot.size));
    size_t sent = 0;
    for (int round = 0; round < 2; round++) {
        int dribbler = call_saying(server->port, format(server, IMPORT, snapshot.size));
        while (!has_spoken(dribbler, DRIP_MILLISECONDS)) sent += (size_t)send(importer, snapshot.bytes + sent, 2048, 0);
        close(dribbler);
    }
    assert_int_equal(send(importer, snapshot.bytes + sent, snapshot.size - sent, MSG_NOSIGNAL), snapshot.size - sent);
    assert_contains(hear_while_dripping(server, importer, ""), "HTTP/1.1 200");
    assert_string_equal(hash_of(server, "copy"), hash_of(server, "crowd"));
    step(server, "duel", 1);
    await_message(stream, "pool");
    close_request(stream);
    close(importer);
}

static void a_slow_reader_is_cut_off(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", CROWD);
    int client = call_saying(server->port, "GET /v1/worlds/crowd/snapshot HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert_contains(hear_while_dripping(server, client, ""), "HTTP/1.1 200");
    AWAIT(recv(client, (char[256]){0}, 256, MSG_DONTWAIT) == 0 || metric(server, "muster_connections") == 1);
    close(client);
}

/* Every timeout is a day, so none of them is what lets the server go. */
static void no_client_holds_up_a_shutdown(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", CROWD);
    create_from(server, "duel", DUEL, "{}");
    int clients[] = {
        call_saying(server->port, ""),
        call_saying(server->port, HEALTH),
        call_saying(server->port, "GET /heal"),
        call_saying(server->port, "GET /healthz HTTP/1.1\r\nHo"),
        call_saying(server->port, format(server, IMPORT "MUST", (size_t)1000)),
        call_saying(server->port, "GET /v1/worlds/crowd/snapshot HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        call_saying(server->port, "GET /v1/worlds/crowd/events HTTP/1.1\r\nHost: localhost\r\n\r\n"),
    };
    AWAIT(metric(server, "muster_subscribers") == 1 && has_spoken(clients[5], 0));
    step(server, "crowd", 1);
    OpenRequest *endless = begin_post(server, "duel:step", "{'ticks': 1000000000}");
    AWAIT(tick_of(server, "duel") > 0);
    server_stop(server);
    assert_error(finish_request(endless), 503, "shutting down");
    for (size_t i = 0; i < MUSTER_COUNT_OF(clients); i++) close(clients[i]);
}

/* Its database is a socket that never answers, so the server never gets through its start. */
static void a_server_that_is_still_starting_can_be_stopped(void **state) {
    (void)state;
    Server *server = server_prepare("");
    Listener silent;
    assert_true(listener_open(&silent, "127.0.0.1", 0, &(MusterError){0}));
    for (int is_patient = 0; is_patient <= 1; is_patient++) {
        server_launch(server, format(server,
                                     "exec $MUSTER serve --port 0 --shutdown-timeout-seconds %d"
                                     " --data 'postgresql://127.0.0.1:%d/x?connect_timeout=0'",
                                     is_patient ? 86400 : 1, silent.port));
        AWAIT(has_spoken(silent.socket, 0));
        int connection = accept(silent.socket, NULL, NULL);
        if (is_patient) {
            shell_ok(server, format(server, ": >$FOLDER/log; kill %d", server->pid));
            AWAIT(strstr(shell_ok(server, "cat $FOLDER/log"), "stopping"));
        }
        assert_int_equal(server_end_with(server, SIGINT), is_patient ? 128 + SIGINT : 1);
        close(connection);
    }
    close(silent.socket);
    server_close(server);
}

static void *redirect(void *context, Exchange *exchange, const char *method, const char *path, size_t *max_body_bytes) {
    (void)context, (void)method, (void)path, (void)max_body_bytes;
    Reply reply = {0};
    reply_redirect(&reply, "http://127.0.0.1:1", exchange_target(exchange));
    exchange_reply(exchange, &reply);
    return NULL;
}

static void a_redirect_keeps_its_target_or_says_why_not(void **state) {
    (void)state;
    Server *server = server_prepare("");
    Listener listener;
    MusterError error;
    RequestLimits limits = {.max_connections = 8, 60, 60, 60, 1};
    assert_true(listener_open(&listener, "127.0.0.1", 0, &error));
    server->port = listener.port;
    HttpOptions options = {{.begin = redirect}, &limits, .thread_count = 1};
    HttpServer *http = http_start(&listener, &options, &error);
    assert_non_null(http);
    for (int digits = 1; digits < 20000; digits += 500) {
        const char *target = format(server, "/a%%2Fb:c?x=%%20+&y&z=%0*d", digits, 0);
        Response response = send_json(server, "GET", target, NULL);
        if (digits > 9000 && response.status != 307) {
            assert_error(response, 413, "too long to redirect");
        } else {
            assert_contains(response.headers, format(server, "Location: http://127.0.0.1:1%s\r\n", target));
        }
    }
    http_drain(http);
    http_stop(http);
    server_close(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(an_idle_connection_is_closed, "--idle-timeout-seconds 1 --header-timeout-seconds 86400"),
        SERVER_TEST(dribbled_headers_are_cut_off, "--header-timeout-seconds 2"),
        SERVER_TEST(a_dribbled_second_request_is_cut_off, "--header-timeout-seconds 1 --idle-timeout-seconds 1"),
        SERVER_TEST(a_dribbled_body_gives_its_memory_back, "--body-timeout-seconds 1 --min-kib-per-second 1"),
        SERVER_TEST(a_slow_import_and_a_quiet_stream_go_on, "--body-timeout-seconds 2 --header-timeout-seconds 2"),
        SERVER_TEST(a_slow_reader_is_cut_off, "--idle-timeout-seconds 2 --min-kib-per-second 1000000"),
        SERVER_TEST(no_client_holds_up_a_shutdown,
                    "--idle-timeout-seconds 86400 --header-timeout-seconds 86400 --body-timeout-seconds 86400"),
        cmocka_unit_test(a_server_that_is_still_starting_can_be_stopped),
        cmocka_unit_test(a_redirect_keeps_its_target_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
