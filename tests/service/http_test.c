/* What shows only on bare sockets: requests that come at the same moment, the limit on connections, and what follows a
 * response. */
#include "harness/sockets.h"

#include <signal.h>
#include <unistd.h>

#define HEALTH "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define STEP "POST /v1/worlds/w:step HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n"
#define NO_TIMEOUTS "--idle-timeout-seconds 86400 --header-timeout-seconds 86400"

/* The server is frozen while they send, so that exactly this many sockets are ready when it next looks. */
static void send_at_once(Server *server, const int *clients, int count, const char *request) {
    server_freeze(server);
    for (int i = 0; i < count; i++) socket_send(clients[i], request);
    kill(server->pid, SIGCONT);
    for (int i = 0; i < count; i++) assert_contains(socket_read_response(server, clients[i]), "HTTP/1.1 200");
}

static void any_number_of_ready_sockets_is_served(void **state) {
    Server *server = *state;
    const int counts[] = {127, 128, 129, 256, 384};
    int clients[384], steps = 0;
    post(server, "/v1/worlds", "{'id': 'w', 'durable': false}");
    for (size_t i = 0; i < sizeof clients / sizeof *clients; i++) {
        clients[i] = socket_connect(server->port);
        socket_send(clients[i], HEALTH);
        socket_read_response(server, clients[i]);
    }
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        send_at_once(server, clients, counts[i], HEALTH);
        send_at_once(server, clients, counts[i], STEP);
        steps += counts[i];
    }
    assert_int_equal(tick_of(server, "w"), steps);
    for (size_t i = 0; i < sizeof clients / sizeof *clients; i++) close(clients[i]);
}

static void a_client_past_the_limit_is_served_when_another_leaves(void **state) {
    Server *server = *state;
    int clients[8];
    for (int i = 0; i < 8; i++) {
        clients[i] = socket_connect(server->port);
        socket_send(clients[i], HEALTH);
        if (i >= 3) {
            assert_false(socket_has_input(clients[i], 20));
            close(clients[i - 3]);
        }
        assert_contains(socket_read_response(server, clients[i]), "HTTP/1.1 200");
    }
    for (int i = 5; i < 8; i++) close(clients[i]);
}

static void a_head_of_a_stream_leaves_the_connection_usable(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w'}");
    int client = socket_connect(server->port);
    socket_send(client, "HEAD /v1/worlds/w/events HTTP/1.1\r\nHost: localhost\r\n\r\n");
    const char *head = socket_read_head(server, client);
    assert_contains(head, "HTTP/1.1 200");
    assert_contains(head, "Content-Type: text/event-stream");
    socket_send(client, STEP);
    assert_memory_equal(socket_read_response(server, client), "HTTP/1.1 200", 12);
    close(client);
}

/* A request that is half sent keeps the server in its shutdown for a moment. The end of an open stream tells that the
 * shutdown has begun. */
static void a_stream_that_opens_during_a_shutdown_is_told_to_come_back(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w'}");
    int late = socket_connect(server->port);
    socket_send(late, "GET /v1/worlds/w/events HTTP/1.1\r\nHost: localhost\r\n");
    OpenRequest *early = open_stream(server, "w/events", NULL);
    await_message(early, "hello");
    kill(server->pid, SIGTERM);
    drain_messages(early);
    socket_send(late, "\r\n");
    const char *response = socket_read_response(server, late);
    assert_contains(response, "HTTP/1.1 200");
    assert_contains(response, "Content-Type: text/event-stream");
    assert_contains(response, "\nretry: 1000\n\n");
    close(late);
    assert_int_equal(server_end_with(server, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(any_number_of_ready_sockets_is_served, "--threads 1 " NO_TIMEOUTS),
        SERVER_TEST(a_client_past_the_limit_is_served_when_another_leaves, "--max-connections 3 " NO_TIMEOUTS),
        SERVER_TEST(a_head_of_a_stream_leaves_the_connection_usable, ""),
        SERVER_TEST(a_stream_that_opens_during_a_shutdown_is_told_to_come_back, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
