/* A served world keeps its rules through restarts, copies and replays, until a fork or a reset moves it on. */
#include "harness/harness.h"

static long long rules_of(Server *server, const char *id) {
    return integer_at(get(server, id), "rules");
}

static void assert_copies_have_rules(Server *server, const char *id, int rules) {
    assert_int_equal(rules_of(server, id), rules);
    assert_int_equal(integer_at(get(server, format(server, "%s/scenario", id)), "rules"), rules);
    assert_int_equal(integer_at(post(server, format(server, "%s:fork", id), ""), "rules"), rules);
    for (const char **form = (const char *[]){"snapshot", "replay", NULL}; *form; form++) {
        json_t *copy = post_bytes(server, "/v1/worlds:import", download(server, format(server, "%s/%s", id, *form)));
        assert_int_equal(integer_at(copy, "rules"), rules);
        assert_int_equal(json_array_size(at(copy, "warnings")), 0);
        assert_string_equal(hash_of(server, text_at(copy, "id")), hash_of(server, id));
    }
}

static void each_world_keeps_its_own_rules(void **state) {
    Server *server = *state;
    create_from(server, "old", DUEL, "{'rules': 1}");
    create_from(server, "new", DUEL, "{}");
    step(server, "old", 30);
    step(server, "new", 30);
    /* The first start loads each world from its scenario, and the second from a snapshot. */
    for (int start = 0; start < 2; start++) {
        (start == 0 ? server_kill : server_stop)(server);
        server_start(server);
        assert_copies_have_rules(server, "old", 1);
        assert_copies_have_rules(server, "new", 2);
    }
    assert_int_equal(integer_at(post(server, "old:reset", ""), "rules"), 1);
    assert_error(send_json(server, "POST", "/v1/worlds", "{'rules': 3}"), 400, "from 1 to 2");
}

static void a_fork_moves_on_and_its_past_stays(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 3, ", 'rules': 1"));
    play(server, "w", 3, 40);
    assert_int_equal(integer_at(post(server, "w:fork", "{'id': 'next', 'tick': 25, 'rules': 2}"), "rules"), 2);
    play(server, "next", 4, 50);
    server_kill(server);
    server_start(server);

    assert_int_equal(rules_of(server, "w"), 1);
    assert_copies_have_rules(server, "next", 2);
    assert_same_json(events_of(server, "next/events?fromTick=0&toTick=25"),
                     events_of(server, "w/events?fromTick=0&toTick=25"));
    assert_int_equal(integer_at(get(server, "next/replay"), "rulesVersion"), 1);
    assert_int_equal(integer_at(post(server, "next:fork", "{'tick': 20}"), "rules"), 1);
    assert_error(send_json(server, "POST", "next:fork", "{'id': 'back', 'rules': 1}"), 400, "reset");
    assert_int_equal(send_json(server, "GET", "back", NULL).status, 404);
}

static void a_reset_changes_the_rules_of_the_new_epoch_alone(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{'rules': 1}");
    step(server, "w", 40);
    json_t *before = events_of(server, "w/events?fromTick=0&toTick=40");
    assert_int_equal(integer_at(post(server, "w:reset", "{'rules': 2}"), "rules"), 2);
    server_kill(server);
    server_start(server);

    assert_copies_have_rules(server, "w", 2);
    assert_same_json(events_of(server, "w/events?epoch=1&fromTick=0&toTick=40"), before);
    assert_int_equal(integer_at(get(server, "w/replay?epoch=1"), "rulesVersion"), 1);
    assert_int_equal(integer_at(post(server, "w:reset", "{'rules': 1}"), "rules"), 1);
}

static void a_follower_takes_its_leaders_rules(void **state) {
    Server *leader = *state, *follower = server_open("");
    create_from(leader, "w", DUEL, "{'rules': 1}");
    post(follower, "/v1/worlds:follow", format(follower, "{'id': 'copy', 'url': '%s'}", url_of(leader, "w")));
    step(leader, "w", 30);
    AWAIT(tick_of(follower, "copy") == 30);
    assert_int_equal(rules_of(follower, "copy"), 1);
    post(leader, "w:reset", "{'rules': 2}");
    step(leader, "w", 45);
    AWAIT(tick_of(follower, "copy") == 45);
    assert_int_equal(rules_of(follower, "copy"), 2);
    server_close(follower);
}

static void a_replay_cannot_name_two_rules(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    json_t *replay = get(server, "w/replay");
    json_object_set_new(replay, "rulesVersion", json_integer(1));
    assert_error(send_json(server, "POST", "/v1/worlds:import", keep(server, json_dumps(replay, 0))), 400,
                 "but rulesVersion is 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(each_world_keeps_its_own_rules, ""),
        SERVER_TEST(a_fork_moves_on_and_its_past_stays, ""),
        SERVER_TEST(a_reset_changes_the_rules_of_the_new_epoch_alone, ""),
        SERVER_TEST(a_follower_takes_its_leaders_rules, ""),
        SERVER_TEST(a_replay_cannot_name_two_rules, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
