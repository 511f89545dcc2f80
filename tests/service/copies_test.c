/* Snapshots, forks and replays go on exactly as the world that they came from. */
#include "harness/harness.h"

#include <string.h>

enum { LAST_TICK = 80, LOCAL_HOST_BIT = 1 << 30 };

static json_t *networked_events(Server *server, const char *id, int from_tick) {
    json_t *all = events_of(server, format(server, "%s/events?fromTick=%d&toTick=%d", id, from_tick, LAST_TICK));
    json_t *networked = keep_json(server, json_array()), *message;
    size_t index;
    json_array_foreach (all, index, message) {
        json_t *data = at(message, "data");
        bool is_own = at(data, "hostId") && ((integer_at(data, "hostId") & LOCAL_HOST_BIT) ||
                                             strcmp(text_at(data, "operation"), "REFRESH") == 0);
        if (!is_own) json_array_append(networked, data);
    }
    return networked;
}

static void assert_same_future(Server *server, const char *original, const char *copy, int tick, unsigned seed) {
    assert_int_equal(tick_of(server, copy), tick);
    play(server, copy, seed, LAST_TICK);
    assert_string_equal(hash_of(server, copy), hash_of(server, original));
    assert_same_json(get(server, format(server, "%s/hashes?fromTick=%d", copy, tick + 1)),
                     get(server, format(server, "%s/hashes?fromTick=%d", original, tick + 1)));
    assert_same_json(networked_events(server, copy, tick + 1), networked_events(server, original, tick + 1));
    send_json(server, "DELETE", copy, NULL);
}

static void copies_have_the_same_future(void **state) {
    Server *server = *state;
    for (unsigned seed = 1; seed <= 4; seed++) {
        int tick = 1 + (int)(seed * 37 % (LAST_TICK - 20));
        post(server, "/v1/worlds", rich_scenario(server, "w", seed, seed % 2 ? "" : ", 'durable': false"));
        play(server, "w", seed, tick);
        post_bytes(server, "/v1/worlds:import?id=imported-then", download(server, "w/snapshot"));
        post(server, "w:fork", "{'id': 'forked-then'}");
        play(server, "w", seed + 100, LAST_TICK);
        post_bytes(server, "/v1/worlds:import?id=imported-later",
                   download(server, format(server, "w/snapshot?tick=%d", tick)));
        post(server, "w:fork", format(server, "{'id': 'forked-later', 'tick': %d}", tick));
        assert_same_json(events_of(server, format(server, "forked-later/events?fromTick=0&toTick=%d", tick)),
                         events_of(server, format(server, "w/events?fromTick=0&toTick=%d", tick)));
        for (const char **copy =
                 (const char *[]){"imported-then", "forked-then", "imported-later", "forked-later", NULL};
             *copy; copy++) {
            assert_same_future(server, "w", *copy, tick, seed + 100);
        }
        send_json(server, "DELETE", "w", NULL);
    }
}

static void reading_changes_nothing(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "read", 9, ""));
    post(server, "/v1/worlds", rich_scenario(server, "unread", 9, ""));
    OpenRequest *pending = open_stream(server, "read/events?initialState=true", NULL);
    for (int tick = 10; tick <= LAST_TICK; tick += 10) {
        play(server, "read", (unsigned)tick, tick);
        play(server, "unread", (unsigned)tick, tick);
        for (const char **path = (const char *[]){"scenario", "hash", "hashes", "agents", "projectiles", "fxHosts",
                                                  "pools", "snapshot", "snapshot?tick=3", "replay", NULL};
             *path; path++) {
            download(server, format(server, "read/%s", *path));
        }
    }
    assert_string_equal(hash_of(server, "read"), hash_of(server, "unread"));
    close_request(pending);
}

static void a_fork_outlives_its_parent_and_may_take_a_seed(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 2, ", 'description': 'kept'"));
    play(server, "w", 2, 40);
    const char *before_command = hash_of(server, "w");
    post(server, "w/agents:spawn", "{'spawns': [{}]}");
    assert_string_equal(text_at(post(server, "w:fork", "{'id': 'now'}"), "description"), "kept");
    assert_string_equal(hash_of(server, "now"), hash_of(server, "w"));
    post(server, "w:fork", "{'id': 'at', 'tick': 40}");
    assert_string_equal(hash_of(server, "at"), before_command);
    assert_int_equal(integer_at(post(server, "w:fork", "{'id': 'other', 'seed': 77}"), "seed"), 77);
    step(server, "now", 40);
    step(server, "other", 40);
    const char *hash = hash_of(server, "other");
    assert_string_not_equal(hash, hash_of(server, "now"));

    post(server, "w:reset", "");
    post(server, "w:fork", "{'id': 'old', 'epoch': 1}");
    assert_string_equal(hash_of(server, "old"), before_command);
    send_json(server, "DELETE", "w", NULL);
    server_kill(server);
    server_start(server);
    assert_string_equal(hash_of(server, "other"), hash);
    assert_string_equal(hash_of(server, "old"), before_command);
}

static void a_resync_begins_an_epoch_and_refreshes_hosts(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'source', 'seed': 4}");
    post(server, "source/fxHosts:spawn", "{'hosts': [{'config': {'quantity': 3}, 'position': [1, 1, 0]}]}");
    step(server, "source", 10);
    create_from(server, "w", DUEL, "{}");
    OpenRequest *pending = open_stream(server, "w/events?toTick=12", NULL);
    json_t *world = post_bytes(server, "w:resync", download(server, "source/snapshot"));
    assert_string_equal(text_at(world, "id"), "w");
    assert_int_equal(integer_at(world, "epoch"), 2);
    assert_string_equal(hash_of(server, "w"), hash_of(server, "source"));
    step(server, "w", 2);
    json_t *messages = events_among(server, drain_messages(pending));
    assert_int_equal(json_array_size(messages), 4);
    assert_string_equal(text_at(messages, "0.event"), "resync");
    assert_string_equal(text_at(messages, "3.data.operation"), "REFRESH");

    server_kill(server);
    server_start(server);
    assert_same_json(events_of(server, "w/events?epoch=1&toTick=12"), messages);
}

static void a_replay_runs_and_imports(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 6, ""));
    play(server, "w", 6, 63);
    post(server, "w/agents:spawn", "{'spawns': [{}]}");
    ApiBuffer replay = download(server, "w/replay");
    write_file(format(server, "%s/replay", server->folder), replay);
    assert_contains(shell_ok(server, "$MUSTER replay --json $FOLDER/replay"), hash_of(server, "w"));
    assert_int_equal(integer_at(post_bytes(server, "/v1/worlds:import?id=copy", replay), "tick"), 63);
    assert_string_equal(hash_of(server, "copy"), hash_of(server, "w"));
    assert_same_json(events_of(server, "copy/events?fromTick=0&toTick=63"),
                     events_of(server, "w/events?fromTick=0&toTick=63"));
    json_t *page = get(server, "w/hashes?fromTick=10&toTick=30&pageSize=3");
    page = get(server, format(server, "w/hashes?toTick=30&pageToken=%s", text_at(page, "nextPageToken")));
    assert_int_equal(size_at(page, "hashes"), 2);
    assert_int_equal(integer_at(page, "hashes.0.tick"), 25);

    json_t *forged = get(server, "w/replay");
    json_object_set_new(at(forged, "hashes.3"), "hash", json_string("0123456789abcdef"));
    assert_error(send_json(server, "POST", "/v1/worlds:import?id=forged", keep(server, json_dumps(forged, 0))), 400,
                 "tick 20");
    assert_int_equal(send_json(server, "GET", "forged", NULL).status, 404);
    json_object_set_new(forged, "rulesVersion", json_integer(0));
    assert_contains(
        text_at(post(server, "/v1/worlds:import?id=forged", keep(server, json_dumps(forged, 0))), "warnings.0"),
        "unverified");

    post_bytes(server, "w:resync", download(server, "w/snapshot?tick=30"));
    play(server, "w", 7, 50);
    post_bytes(server, "/v1/worlds:import?id=resynced", download(server, "w/replay"));
    assert_string_equal(hash_of(server, "resynced"), hash_of(server, "w"));
}

static void a_damaged_snapshot_is_refused(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 8, ""));
    step(server, "w", 30);
    const char *hash = hash_of(server, "w");
    ApiBuffer snapshot = download(server, "w/snapshot");
    for (size_t place = 0; place < snapshot.size; place += 1 + place / 2) {
        assert_error(
            send_bytes(server, "POST", "/v1/worlds:import", (ApiBuffer){.bytes = snapshot.bytes, .size = place}), 400,
            "snapshot");
        snapshot.bytes[place] ^= 4;
        assert_error(send_bytes(server, "POST", "w:resync", snapshot), 400, "snapshot");
        snapshot.bytes[place] ^= 4;
    }
    enum { VERSION_OFFSET = 8 };
    snapshot.bytes[VERSION_OFFSET]++;
    assert_error(send_bytes(server, "POST", "/v1/worlds:import", snapshot), 400, "newer version");
    snapshot.bytes[VERSION_OFFSET]--;
    assert_int_equal(size_at(get(server, "/v1/worlds"), "worlds"), 1);
    assert_string_equal(hash_of(server, "w"), hash);

    Server *smaller = server_open("--max-agents 100");
    assert_error(send_bytes(smaller, "POST", "/v1/worlds:import", snapshot), 413, "--max-agents");
    server_close(smaller);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(copies_have_the_same_future, "--checkpoint-ticks 17"),
        SERVER_TEST(reading_changes_nothing, ""),
        SERVER_TEST(a_fork_outlives_its_parent_and_may_take_a_seed, "--checkpoint-ticks 30"),
        SERVER_TEST(a_resync_begins_an_epoch_and_refreshes_hosts, ""),
        SERVER_TEST(a_replay_runs_and_imports, ""),
        SERVER_TEST(a_damaged_snapshot_is_refused, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
