/* A DNS lookup that never returns fails its own call, and holds up no other call and no shutdown. */
#include "harness/endpoint.h"
#include "harness/replicas.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void start_with_mock_resolver(Server *server) {
    setenv("LD_PRELOAD", MOCK_RESOLVER, true);
    server_start(server);
    unsetenv("LD_PRELOAD");
}

static int lookup_count(Server *server, const char *name) {
    return (int)strtol(shell(server, format(server, "grep -c 'looking up %s' $FOLDER/log", name)).output, NULL, 10);
}

static void other_webhooks_and_followers_go_on(void **state) {
    (void)state;
    Server *server = server_prepare("--allow-outbound hook.stuck.test --allow-outbound leader.stuck.test");
    start_with_mock_resolver(server);
    create_from(server, "w", DUEL, "{'receivers': {'stuck': {'webhook': {'url': 'http://hook.stuck.test/'}}}}");
    step(server, "w", 20);
    OpenRequest *following =
        begin_post(server, "/v1/worlds:follow", "{'id': 'lost', 'url': 'http://leader.stuck.test/v1/worlds/w'}");
    assert_contains(finish_request(following).body.bytes, "the leader cannot be reached");
    AWAIT(lookup_count(server, "hook") == 2);
    assert_true(integer_at(get(server, "w/receivers/stuck"), "delivery.failures") > 0);

    Endpoint endpoint = endpoint_open(server);
    const char *receiver = format(server, "{'webhook': {'url': '%s'}}", endpoint.url);
    assert_int_equal(send_json(server, "PUT", "w/receivers/sound", receiver).status, 200);
    step(server, "w", 20);
    endpoint_answer(server, endpoint_receive(server, endpoint), 200, "");
    post(server, "/v1/worlds:follow", format(server, "{'id': 'copy', 'url': '%s'}", url_of(server, "w")));
    assert_string_equal(hash_of(server, "copy"), hash_of(server, "w"));
    close(endpoint.socket);
    server_close(server);
}

static void a_replica_does_without_a_peer_whose_name_is_stuck(void **state) {
    (void)state;
    const char *url = database_create();
    Server *asker = server_prepare("--lease-seconds 60");
    Server *peer = server_prepare("--lease-seconds 60 --advertise http://peer.stuck.test:1");
    server_use_database(asker, url);
    server_use_database(peer, url);
    start_with_mock_resolver(asker);
    start_with_mock_resolver(peer);
    create_on(peer, "far", DUEL, "{'durable': false}");
    assert_contains(text_at(get(asker, "/v1/worlds"), "worlds.0.error"), "does not answer");
    assert_true(lookup_count(asker, "peer") > 0);
    server_close(asker);
    server_close(peer);
}

int main(void) {
    /* AddressSanitizer would refuse to start behind a preloaded library. */
    const char *options = getenv("ASAN_OPTIONS");
    char amended[512];
    snprintf(amended, sizeof amended, "%s:verify_asan_link_order=0", options ? options : "");
    setenv("ASAN_OPTIONS", amended, true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_webhooks_and_followers_go_on),
        cmocka_unit_test(a_replica_does_without_a_peer_whose_name_is_stuck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
