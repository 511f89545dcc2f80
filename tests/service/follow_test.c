/* A second server that follows a world by its commands. */
#include "harness/harness.h"

#include <string.h>

static Server *open_follower(Server *leader, const char *token) {
    Server *follower = server_open("");
    json_t *world = post(follower, "/v1/worlds:follow",
                         format(follower, "{'id': 'copy', 'url': '%s/', 'token': '%s'}", url_of(leader, "w"), token));
    assert_int_equal(integer_at(world, "follow.resyncs"), 0);
    return follower;
}

static bool is_in_state(Server *follower, const char *state) {
    return strcmp(text_at(get(follower, "copy"), "follow.state"), state) == 0;
}

static void await_lockstep(Server *leader, Server *follower, int resyncs) {
    AWAIT(strcmp(hash_of(follower, "copy"), hash_of(leader, "w")) == 0 && is_in_state(follower, "FOLLOWING"));
    json_t *world = get(follower, "copy");
    assert_int_equal(integer_at(world, "follow.resyncs"), resyncs);
    assert_int_equal(integer_at(world, "follow.lagTicks"), 0);
}

static void a_follower_keeps_step_by_commands_alone(void **state) {
    Server *leader = *state;
    leader->header = "Authorization: Bearer sesame";
    post(leader, "/v1/worlds", rich_scenario(leader, "w", 1, ", 'speed': 30"));
    play(leader, "w", 1, 20);
    post(leader, "w/agents:spawn", "{'spawns': [{}]}");
    Server *follower = open_follower(leader, "sesame");
    json_t *own = post(follower, "copy/fxHosts:spawn",
                       "{'hosts': [{'config': {'lockstepNetworked': false, 'lifeSpan': -1}, 'position': [1, 1, 0]}]}");
    post(leader, "w/fxHosts:despawn", format(leader, "{'hosts': [%lld]}", integer_at(own, "ids.0")));
    play(leader, "w", 2, 80);
    post(leader, "w:run", "");
    AWAIT(tick_of(follower, "copy") > 120);
    post(leader, "w:pause", "");
    await_lockstep(leader, follower, 0);
    get(follower, format(follower, "copy/fxHosts/%lld", integer_at(own, "ids.0")));
    assert_same_json(at(events_of(follower, "copy/events?types=hit&fromTick=21&toTick=120&batch=true"), "3"),
                     at(events_of(leader, "w/events?types=hit&fromTick=21&toTick=120&batch=true"), "3"));

    for (const char **verb = (const char *[]){":step", ":run", ":reset", "/agents:spawn", NULL}; *verb; verb++) {
        assert_error(send_json(follower, "POST", format(follower, "copy%s", *verb), ""), 400, "follower");
    }
    assert_error(send_json(follower, "POST", "copy/fxHosts:spawn", "{'hosts': [{'position': [1, 1, 0]}]}"), 400,
                 "follower");
    assert_null(strstr(download(follower, "/v1/worlds").bytes, "sesame"));
    assert_null(at(post(follower, "copy:fork", "{'id': 'free'}"), "follow"));
    step(follower, "free", 1);
    assert_int_equal(send_json(follower, "DELETE", "copy", NULL).status, 200);
    server_close(follower);
}

static void a_follower_outlasts_outages_and_resets(void **state) {
    Server *leader = *state;
    post(leader, "/v1/worlds", rich_scenario(leader, "w", 2, ""));
    Server *follower = open_follower(leader, "");
    play(leader, "w", 3, 30);
    server_kill(leader);
    AWAIT(is_in_state(follower, "DISCONNECTED"));
    server_start(leader);
    play(leader, "w", 4, 60);
    await_lockstep(leader, follower, 0);

    server_kill(follower);
    play(leader, "w", 5, 70);
    for (int i = 0; i < 300; i++)
        post(leader, "w/agents:command",
             format(leader, "{'orders': [{'team': 0, 'type': 'MOVE_TO', 'to': [5, %d]}]}", i % 50));
    step(leader, "w", 10);
    server_start(follower);
    await_lockstep(leader, follower, 0);

    OpenRequest *pending = open_stream(follower, "copy/events", NULL);
    post(leader, "w:reset", "{'seed': 9}");
    play(leader, "w", 6, 20);
    await_lockstep(leader, follower, 1);
    assert_int_equal(integer_at(await_message(pending, "resync"), "data.epoch"), 2);
    close_request(pending);
    server_close(follower);
}

static void a_follower_resyncs_after_a_mismatch(void **state) {
    Server *leader = *state;
    create_from(leader, "w", SKIRMISH, "{'durable': true}");
    Server *follower = open_follower(leader, "");
    server_stop(follower);
    post(leader, "w/agents:despawn", "{'agents': [1]}");
    step(leader, "w", 45);
    shell_ok(leader, "sqlite3 -cmd '.timeout 10000' $FOLDER/data/muster.db \"UPDATE journal SET command = "
                     "replace(command, '[1]', '[2]')\"");
    server_start(follower);
    await_lockstep(leader, follower, 1);
    assert_contains(shell_ok(follower, "cat $FOLDER/log"), "tick 20 has the hash");
    server_close(follower);
}

static void a_leader_that_cannot_be_followed_is_explained(void **state) {
    Server *leader = *state, *follower = server_open("");
    const char *url = url_of(leader, "w");
    assert_error(send_json(follower, "POST", "/v1/worlds:follow", format(leader, "{'url': '%s'}", url)), 400, "401");
    assert_error(
        send_json(follower, "POST", "/v1/worlds:follow", format(leader, "{'url': '%s', 'token': 'sesame'}", url)), 400,
        "no world w");
    assert_error(
        send_json(follower, "POST", "/v1/worlds:follow", format(leader, "{'url': '%s', 'token': 'a\\nb'}", url)), 400,
        "token");
    assert_error(send_json(follower, "POST", "/v1/worlds:follow", format(leader, "{'url': 'ftp%s'}", url + 4)), 400,
                 "http");
    server_stop(leader);
    assert_error(send_json(follower, "POST", "/v1/worlds:follow", format(leader, "{'url': '%s'}", url)), 503,
                 "cannot be reached");
    assert_int_equal(size_at(get(follower, "/v1/worlds"), "worlds"), 0);
    server_close(follower);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_follower_keeps_step_by_commands_alone, "--token sesame"),
        SERVER_TEST(a_follower_outlasts_outages_and_resets, ""),
        SERVER_TEST(a_follower_resyncs_after_a_mismatch, ""),
        SERVER_TEST(a_leader_that_cannot_be_followed_is_explained, "--token sesame"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
