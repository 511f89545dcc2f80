/* Any replica answers for any world, and the gateway hides that there is more than one. */
#include "harness/replicas.h"

#include <string.h>

static void a_replica_sends_a_request_on_to_the_owner_as_it_came(void **state) {
    Replicas *cluster = *state;
    Server *owner = cluster->replicas[0], *other = cluster->replicas[1], *gateway = cluster->gateway;
    create_on(owner, "kept", DUEL, "{}");
    create_on(owner, "fleeting", DUEL, "{'durable': false}");
    const char *paths[] = {"kept/agents?pageSize=%31", "fleeting/events?fromTick=0&toTick=0"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(paths); i++) {
        Response response = send_json(other, "GET", paths[i], NULL);
        assert_int_equal(response.status, 307);
        assert_contains(response.headers, format(other, "Location: %s\r\n", url_of(owner, paths[i])));
    }
    assert_error(send_json(other, "GET", "absent", NULL), 404, "no world");
    assert_error(send_json(other, "GET", "a,%FF'", NULL), 404, "no world");

    /* The gateway takes the replicas in turn, so each of these is tried at both. */
    for (int round = 1; round <= 2; round++)
        assert_int_equal(integer_at(step(gateway, "fleeting", 5), "tick"), 5 * round);
    for (int round = 0; round < 2; round++)
        assert_error(send_json(gateway, "PATCH", "kept", "{'sped': 1}"), 400, "speed");
    for (int round = 0; round < 2; round++)
        assert_error(send_json(gateway, "POST", "/v1/worlds", "{'id': 'fleeting'}"), 409, "exists");
    for (int round = 0; round < 2; round++) assert_int_equal(size_at(get(gateway, paths[0]), "agents"), 1);

    for (int i = 0; i < 2; i++) {
        const char *id = i ? "kept" : "fleeting";
        assert_int_equal(send_json(gateway, "DELETE", id, NULL).status, 200);
        for (int round = 0; round < 2; round++) assert_error(send_json(gateway, "GET", id, NULL), 404, "no world");
        create_from(gateway, id, DUEL, "{}");
    }
    server_kill(other);
    for (int round = 0; round < 4; round++) post(gateway, "/v1/fxConfigs:migrate", "{'configs': []}");
}

static void new_worlds_go_where_the_load_is_least(void **state) {
    Replicas *cluster = *state;
    Server *first = cluster->replicas[0], *second = cluster->replicas[1];
    int count_on_first = 0;
    for (int i = 0; i < 20; i++) {
        const char *body = format(first, "{'requestId': 'r%d', 'durable': %s}", i, i % 2 ? "true" : "false");
        json_t *world = post(first, "/v1/worlds", body);
        assert_same_json(post(cluster->gateway, "/v1/worlds", body), world);
        count_on_first += owner_of(cluster, text_at(world, "id")) == first;
    }
    assert_in_range(count_on_first, 7, 13);

    create_on(second, "crowd", DUEL, "{'size': [900, 900], 'spawns': [{'count': 30000, 'area': [0, 0, 900, 900]}]}");
    AWAIT(database_ask(cluster->url, "SELECT 1 FROM replicas WHERE load > 30")[0]);
    for (int i = 0; i < 4; i++) {
        assert_ptr_equal(owner_of(cluster, text_at(post(cluster->replicas[i % 2], "/v1/worlds", "{}"), "id")), first);
    }
}

static void a_list_has_the_worlds_of_all(void **state) {
    Replicas *cluster = *state;
    const char *ids[] = {"a-z", "aa", "b", "c", "d"};
    for (int i = 0; i < 5; i++) {
        create_on(cluster->replicas[i % 2], ids[i], DUEL, i < 3 ? "{}" : "{'durable': false}");
        step(cluster->gateway, ids[i], i + 1);
    }
    for (int i = 0; i < 2; i++) {
        Server *replica = cluster->replicas[i];
        json_t *page = get(replica, "/v1/worlds?pageSize=2");
        for (int place = 0; place < 5; place++) {
            if (place > 0 && place % 2 == 0)
                page =
                    get(replica, format(replica, "/v1/worlds?pageSize=2&pageToken=%s", text_at(page, "nextPageToken")));
            assert_same_json(json_array_get(at(page, "worlds"), place % 2), get(cluster->gateway, ids[place]));
        }
        assert_null(at(page, "nextPageToken"));
    }
    server_kill(cluster->replicas[1]);
    assert_contains(text_at(get(cluster->replicas[0], "/v1/worlds"), "worlds.1.error"), "replica");
}

static void a_world_token_works_at_every_replica(void **state) {
    Replicas *cluster = *state;
    Server *gateway = cluster->gateway, *other = cluster->replicas[1];
    create_on(cluster->replicas[0], "w", DUEL, "{}");
    create_on(other, "x", DUEL, "{}");
    const char *token = text_at(post(gateway, "w/tokens", ""), "token");
    gateway->header = other->header = format(gateway, "Authorization: Bearer %s", token);
    for (int round = 0; round < 2; round++) get(gateway, "w");
    for (int round = 0; round < 2; round++) assert_error(send_json(gateway, "GET", "x", NULL), 403, "only reads");
    gateway->header = format(gateway, "Authorization: Bearer %s0", token);
    for (int round = 0; round < 2; round++) assert_error(send_json(gateway, "GET", "w", NULL), 401, "wrong");
    gateway->header = "Authorization: Bearer muster_absent_00_00";
    assert_error(send_json(gateway, "GET", "w", NULL), 401, "wrong");
    gateway->header = NULL;
    for (int round = 0; round < 2; round++) assert_error(send_json(gateway, "GET", "w", NULL), 401, "needed");
    const char *stream = format(gateway, "w/events?toTick=0&access_token=%s", token);
    for (int round = 0; round < 2; round++) events_of(gateway, stream);

    server_stop(cluster->replicas[0]);
    get(other, "w");
    server_stop(other);
    assert_contains(download(gateway, stream).bytes, "retry:");
    server_stop(gateway);
    const char *log = shell_ok(gateway, "cat $FOLDER/log");
    assert_contains(log, "/v1/worlds/w/events");
    assert_null(strstr(log, token));
}

static void a_batch_steps_the_worlds_of_several_owners_once(void **state) {
    Replicas *cluster = *state;
    Server *first = cluster->replicas[0], *second = cluster->replicas[1];
    for (int i = 0; i < 4; i++)
        create_on(cluster->replicas[i % 2], format(first, "w%d", i), DUEL, i < 2 ? "{}" : "{'durable': false}");
    const char *body =
        "{'requestId': 'once', 'autoReset': true, 'steps': [{'id': 'w3', 'ticks': 200}, {'id': 'w0', 'ticks': 1},"
        "{'id': 'absent'}, {'id': 'w1', 'ticks': 2}, {'id': 'w2', 'tics': 1}, {'id': 'a,b'}]}";
    json_t *reply = post(first, "/v1/worlds:batchStep", body);
    assert_int_equal(integer_at(reply, "steps.0.reset.world.epoch"), 2);
    assert_int_equal(integer_at(reply, "steps.1.world.tick"), 1);
    assert_int_equal(integer_at(reply, "steps.2.error.code"), 404);
    assert_int_equal(integer_at(reply, "steps.3.world.tick"), 2);
    assert_contains(text_at(reply, "steps.4.error.message"), "ticks");
    assert_int_equal(integer_at(reply, "steps.5.error.code"), 404);
    assert_same_json(post(second, "/v1/worlds:batchStep", body), reply);
    assert_int_equal(tick_of(second, "w1"), 2);

    server_kill(second);
    reply = post(first, "/v1/worlds:batchStep", "{'steps': [{'id': 'w1'}, {'id': 'w0'}]}");
    assert_int_equal(integer_at(reply, "steps.0.error.code"), 503);
    assert_int_equal(integer_at(reply, "steps.1.world.tick"), 2);
}

static void a_matchup_is_read_and_cancelled_at_any_replica(void **state) {
    Replicas *cluster = *state;
    Server *gateway = cluster->gateway;
    const char *body =
        "{'requestId': 'once', 'runs': 100000, 'scenario': {'spawns': [{'at': [1, 1]}, {'team': 1, 'at': [90, 90]}]}}";
    json_t *begun = post(cluster->replicas[0], "/v1/matchups", body);
    const char *path = format(gateway, "/v1/matchups/%s", text_at(begun, "id"));
    assert_int_equal(send_json(cluster->replicas[1], "GET", path, NULL).status, 307);
    for (int round = 0; round < 2; round++) assert_same_json(post(gateway, "/v1/matchups", body), begun);
    for (int round = 0; round < 2; round++) post(gateway, format(gateway, "%s:cancel", path), "");
    for (int round = 0; round < 2; round++)
        assert_string_equal(text_at(get(gateway, path), "error.status"), "CANCELLED");
    assert_error(send_json(gateway, "GET", "/v1/matchups/7", NULL), 404, "no such");
    server_stop(cluster->replicas[0]);
    assert_error(send_json(gateway, "GET", path, NULL), 404, "no such");
}

static void forks_imports_and_followers_are_made_at_any_replica(void **state) {
    Replicas *cluster = *state;
    Server *gateway = cluster->gateway;
    post(gateway, "/v1/worlds", rich_scenario(gateway, "w", 3, ""));
    play(gateway, "w", 3, 60);
    Server *owner = owner_of(cluster, "w"), *other = other_than(cluster, owner);
    create_on(other, "taken", DUEL, "{}");
    assert_error(send_json(gateway, "POST", "w:fork", "{'id': 'taken'}"), 409, "exists");
    ApiBuffer replay = download(gateway, "w/replay"), snapshot = download(gateway, "w/snapshot");
    /* Past the limit of other bodies, and of what nginx holds in memory. */
    ApiBuffer padded = {.bytes = format(gateway, "%s%*s", replay.bytes, 17 << 20, ""),
                        .size = replay.size + (17 << 20)};
    assert_error(send_bytes(gateway, "POST", "/v1/worlds", padded), 413, "gateway");
    for (int i = 0; i < 2; i++) post_bytes(gateway, "/v1/worlds:import?id=import-0&requestId=r", padded);
    for (int i = 0; i < 2; i++) {
        Server *replica = cluster->replicas[i];
        post(gateway, "w:fork", format(gateway, "{'id': 'fork-%d', 'requestId': 'f%d'}", i, i));
        post_bytes(replica, format(gateway, "/v1/worlds:import?id=import-%d", i + 1), snapshot);
        post(replica, "/v1/worlds:follow",
             format(gateway, "{'id': 'follower-%d', 'url': '%s', 'token': 'sesame'}", i, url_of(gateway, "w")));
    }
    server_stop(owner);
    post(gateway, "w:fork", "{'id': 'fork-1', 'requestId': 'f1'}");
    const char *stepped[] = {"w", "fork-0", "fork-1", "import-0"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(stepped); i++) {
        step(gateway, stepped[i], 10);
        assert_string_equal(hash_of(gateway, stepped[i]), hash_of(gateway, "w"));
    }
    assert_int_equal(tick_of(gateway, "import-1"), tick_of(gateway, "import-2"));
    AWAIT(tick_of(gateway, "follower-0") == tick_of(gateway, "w") &&
          tick_of(gateway, "follower-1") == tick_of(gateway, "w"));
}

static void idle_worlds_cost_no_writes(void **state) {
    Replicas *cluster = *state;
    for (int i = 0; i < 4; i++) post(cluster->gateway, "/v1/worlds", "{}");
    const char *versions = "SELECT xmin, xmax FROM worlds UNION ALL SELECT xmin, xmax FROM leases";
    const char *before = database_ask(cluster->url, versions),
               *now = database_ask(cluster->url, "SELECT max(lapses_at) FROM replicas");
    const char *renewed =
        format(cluster->gateway, "SELECT min(lapses_at) > timestamptz '%s' + '1 s' FROM replicas", now);
    AWAIT(database_ask(cluster->url, renewed)[0] == 't');
    assert_string_equal(database_ask(cluster->url, versions), before);
}

static void replicas_that_start_at_once_share_one_schema_token_and_scenario(void **state) {
    (void)state;
    const char *url = database_create();
    Server *all = server_prepare("");
    const char *log = shell_ok(
        all,
        format(all,
               "for i in 1 2 3 4; do $MUSTER serve --host 0.0.0.0 --port 0 --threads 1 --data '%s' " DUEL
               " --advertise http://127.0.0.1:$i >$FOLDER/$i.log 2>&1 & pids=\"$pids $!\"; done;"
               "until [ $(cat $FOLDER/*.log | grep -c '^listening\\|^muster:') = 4 ]; do sleep 0.02; done;"
               "kill $pids; for pid in $pids; do wait $pid || exit; done; cat $FOLDER/*.log | grep -c 'shown only'",
               url));
    assert_string_equal(log, "1\n");
    assert_string_equal(database_ask(url, "SELECT id FROM worlds"), "duel");
    assert_string_equal(database_ask(url, "SELECT count(*) FROM replicas"), "0");
    server_close(all);
}

static void a_replica_may_not_take_the_address_of_a_live_one(void **state) {
    Replicas *cluster = *state;
    Server *first = cluster->replicas[0];
    create_on(first, "w", DUEL, "{}");
    const char *command = format(first, "timeout 10 $MUSTER serve --port 0 --data '%s' --advertise http://127.0.0.1:%d",
                                 cluster->url, first->port);
    Exit twin;
    /* It looks only for a moment, in which the first may be starved. */
    for (int tries = 0; tries < 5 && (twin = shell(first, command)).status == 124; tries++) continue;
    assert_contains(twin.output, "--advertise: another replica is running as");
    assert_int_equal(twin.status, 2);
    assert_string_equal(database_ask(cluster->url, "SELECT count(*) FROM replicas"), "2");
    step(cluster->gateway, "w", 1);

    /* A machine that is lost leaves its connections open. */
    server_freeze(first);
    Server *heir = server_prepare(format(first, "--advertise http://127.0.0.1:%d", first->port));
    server_use_database(heir, cluster->url);
    server_start(heir);
    server_close(heir);
}

static void worlds_that_find_no_room_are_told_of_and_wait_for_it(void **state) {
    Replicas *cluster = *state;
    Server *gone = cluster->replicas[0], *full = cluster->replicas[1];
    create_on(gone, "homeless", DUEL, "{}");
    create_on(full, "own", DUEL, "{}");
    server_stop(gone);
    AWAIT(strstr(shell_ok(full, "cat $FOLDER/log"), "no replica has room for 1 world; add a replica"));
    assert_int_equal(send_json(full, "DELETE", "own", NULL).status, 200);
    AWAIT(send_json(full, "GET", "homeless", NULL).status == 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_replica_sends_a_request_on_to_the_owner_as_it_came, "--lease-seconds 60"),
        CLUSTER_TEST(new_worlds_go_where_the_load_is_least, "--lease-seconds 60"),
        CLUSTER_TEST(a_list_has_the_worlds_of_all, "--lease-seconds 60"),
        CLUSTER_TEST(a_world_token_works_at_every_replica, "--lease-seconds 60"),
        CLUSTER_TEST(a_batch_steps_the_worlds_of_several_owners_once, "--lease-seconds 60"),
        CLUSTER_TEST(a_matchup_is_read_and_cancelled_at_any_replica, "--lease-seconds 60"),
        CLUSTER_TEST(forks_imports_and_followers_are_made_at_any_replica, "--lease-seconds 60"),
        CLUSTER_TEST(idle_worlds_cost_no_writes, "--lease-seconds 60"),
        CLUSTER_TEST(a_replica_may_not_take_the_address_of_a_live_one, "--lease-seconds 60"),
        CLUSTER_TEST(worlds_that_find_no_room_are_told_of_and_wait_for_it, "--lease-seconds 60 --max-worlds 1"),
        cmocka_unit_test(replicas_that_start_at_once_share_one_schema_token_and_scenario),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
