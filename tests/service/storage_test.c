/* A data folder that is full, damaged, older or newer. */
#include "harness/harness.h"
#include "muster/lockstep.h"

#include <glob.h>
#include <string.h>
#include <sys/resource.h>

static const char *run_sql(Server *server, const char *statement) {
    return shell_ok(server, format(server, "sqlite3 -cmd '.timeout 10000' $FOLDER/data/muster.db \"%s\"", statement));
}

/* No write to any file then succeeds, as on a full disk or in a folder that has become read-only. */
static void forbid_writes(const Server *server, bool is_forbidden) {
    struct rlimit limit;
    assert_int_equal(prlimit(server->pid, RLIMIT_FSIZE, NULL, &limit), 0);
    limit.rlim_cur = is_forbidden ? 0 : limit.rlim_max;
    assert_int_equal(prlimit(server->pid, RLIMIT_FSIZE, &limit, NULL), 0);
}

static void a_full_disk_refuses_changes_and_loses_nothing(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 1, ""));
    play(server, "w", 1, 30);
    const char *hash = hash_of(server, "w");
    OpenRequest *pending = open_stream(server, "w/events?toTick=40", NULL);
    create_from(server, "running", DUEL, "{'running': true, 'speed': 50}");

    forbid_writes(server, true);
    assert_error(send_json(server, "POST", "w/agents:spawn", "{'spawns': [{}], 'requestId': 'a'}"), 503, "not stored");
    assert_error(send_json(server, "POST", "w:step", "{'ticks': 5, 'orders': [{'team': 0, 'type': 'HOLD'}]}"), 503,
                 "not stored");
    assert_error(send_json(server, "POST", "w:reset", ""), 503, "not stored");
    assert_error(send_json(server, "POST", "w:fork", "{'id': 'new'}"), 503, "not stored");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'id': 'new'}"), 503, "not stored");
    assert_error(send_json(server, "DELETE", "w", NULL), 503, "not stored");
    assert_error(send_json(server, "POST", "running:pause", ""), 503, "not stored");
    assert_error(send_json(server, "GET", "/readyz", NULL), 503, "disk is full");
    assert_string_equal(hash_of(server, "w"), hash);
    assert_int_equal(send_json(server, "GET", "new", NULL).status, 404);
    post(server, "/v1/worlds", "{'id': 'new', 'durable': false}");
    hash_of(server, "running");
    int stalled_tick = tick_of(server, "running");

    forbid_writes(server, false);
    AWAIT(tick_of(server, "running") > stalled_tick);
    AWAIT(send_json(server, "GET", "/readyz", NULL).status == 200);
    post(server, "w/agents:spawn", "{'spawns': [{}], 'requestId': 'a'}");
    step(server, "w", 10);
    json_t *seen = events_among(server, drain_messages(pending));
    hash = hash_of(server, "w");
    server_kill(server);
    server_start(server);
    assert_string_equal(hash_of(server, "w"), hash);
    assert_same_json(events_of(server, "w/events?fromTick=31&toTick=40"), seen);
}

#define OF_WORLD(id) "world = (SELECT key FROM worlds WHERE id = '" id "')"

static void damage_stays_within_its_world(void **state) {
    Server *server = *state;
    for (const char **id = (const char *[]){"dented", "ruined", "holed", NULL}; *id; id++) {
        post(server, "/v1/worlds", rich_scenario(server, *id, 2, ""));
        play(server, *id, 2, 50);
    }
    const char *hash = hash_of(server, "dented");
    server_stop(server);
    run_sql(server, "UPDATE blobs SET bytes = substr(bytes, 1, length(bytes) - 9) WHERE id IN"
                    " (SELECT blob FROM checkpoints WHERE " OF_WORLD("ruined") " OR tick = 50);"
                                                                               "DELETE FROM journal WHERE " OF_WORLD(
                                                                                   "holed") " AND sequence = 1");
    server_start(server);
    assert_string_equal(hash_of(server, "dented"), hash);
    assert_contains(shell_ok(server, "cat $FOLDER/log"), "trying the checkpoint before");
    assert_error(send_json(server, "GET", "ruined", NULL), 503, "damaged");
    assert_error(send_json(server, "POST", "holed:step", ""), 503, "journal is damaged");
    assert_contains(text_at(get(server, "/v1/worlds"), "worlds.2.error"), "damaged");
    assert_int_equal(send_json(server, "DELETE", "ruined", NULL).status, 200);
    post(server, "/v1/worlds", "{'id': 'ruined'}");
}

static void a_world_that_differs_from_its_hashes_goes_on_in_a_new_epoch(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    step(server, "w", 30);
    const char *hash = hash_of(server, "w");
    server_kill(server);
    run_sql(server, "UPDATE hashes SET hash = 1");
    server_start(server);
    assert_int_equal(integer_at(get(server, "w"), "epoch"), 2);
    assert_string_equal(hash_of(server, "w"), hash);
}

static void retention_and_deletion_give_space_back(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    for (int i = 0; i < 10; i++) {
        post(server, "w:step", "{'ticks': 20, 'orders': [{'team': 0, 'type': 'HOLD'}]}");
        post(server, "w:reset", "");
    }
    post(server, "w:fork", "{'id': 'fork'}");
    const char *count =
        "SELECT (SELECT count(*) FROM blobs), (SELECT count(*) FROM journal), (SELECT count(*) FROM hashes)";
    assert_string_equal(run_sql(server, count), "3|2|2\n");
    assert_error(send_json(server, "GET", "w/replay?epoch=8", NULL), 400, "oldest is 9");
    send_json(server, "DELETE", "w", NULL);
    assert_string_equal(run_sql(server, count), "1|0|0\n");
}

static void a_newer_data_folder_is_left_alone(void **state) {
    Server *server = *state;
    server_stop(server);
    run_sql(server, "PRAGMA user_version = 1000");
    const char *checksum = shell_ok(server, "cksum $FOLDER/data/*");
    Exit result = shell(server, "exec $MUSTER serve --port 0 --data $FOLDER/data");
    assert_int_equal(result.status, 1);
    assert_contains(result.output, "newer");
    assert_string_equal(shell_ok(server, "cksum $FOLDER/data/*"), checksum);
}

static void open_fixture(const char *folder) {
    Server *server = server_prepare("");
    shell_ok(server, format(server, "cp -r %s/data $FOLDER", folder));
    server_start(server);
    json_t *expected = keep_json(server, json_load_file(format(server, "%s/expected.json", folder), 0, NULL));
    const char *hash = text_at(expected, "hash");
    assert_string_equal(hash_of(server, "fixture"), hash);
    post_bytes(server, "/v1/worlds:import?id=snapshot", read_file(server, format(server, "%s/world.snapshot", folder)));
    assert_string_equal(hash_of(server, "snapshot"), hash);
    post_bytes(server, "/v1/worlds:import?id=replay", read_file(server, format(server, "%s/replay.json", folder)));
    assert_int_equal(tick_of(server, "replay"), integer_at(expected, "tick"));
    assert_int_equal(integer_at(get(server, "replay"), "rules"), integer_at(expected, "rulesVersion"));
    assert_string_equal(hash_of(server, "replay"), hash);
    post_bytes(server, "/v1/worlds:import?id=journal", download(server, "fixture/replay"));
    assert_string_equal(hash_of(server, "journal"), hash);
    for (const char **id = (const char *[]){"fixture", "snapshot", NULL}; *id; id++) {
        step(server, *id, 40);
        assert_string_equal(hash_of(server, *id), text_at(expected, "hashAfter40Ticks"));
    }
    server_close(server);
}

static void what_each_release_stored_still_opens(void **state) {
    (void)state;
    glob_t folders;
    assert_int_equal(glob("tests/fixtures/v*", GLOB_ONLYDIR, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++) open_fixture(folders.gl_pathv[i]);
    globfree(&folders);
}

static void a_deletion_that_a_crash_cut_short_is_finished_and_not_backed_up(void **state) {
    Server *server = *state;
    for (const char **id = (const char *[]){"gone", "kept", NULL}; *id; id++) {
        post(server, "/v1/worlds", rich_scenario(server, *id, 1, ""));
        play(server, *id, 1, 30);
        post(server, format(server, "%s:reset", *id), "{'requestId': 'a'}");
    }
    const char *hash = hash_of(server, "kept");
    server_kill(server);
    run_sql(server, "DELETE FROM worlds WHERE id = 'gone'");
    assert_contains(run_sql(server, "PRAGMA foreign_key_check"), "journal");
    shell_ok(server, "$MUSTER backup $FOLDER/data $FOLDER/backup");
    server_start(server);
    assert_string_equal(run_sql(server, "PRAGMA foreign_key_check"), "");
    assert_string_equal(run_sql(server, "SELECT count(*) FROM blobs"),
                        shell_ok(server, "sqlite3 $FOLDER/backup/muster.db 'SELECT count(*) FROM blobs'"));
    assert_string_equal(hash_of(server, "kept"), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_full_disk_refuses_changes_and_loses_nothing, ""),
        SERVER_TEST(a_deletion_that_a_crash_cut_short_is_finished_and_not_backed_up, ""),
        SERVER_TEST(damage_stays_within_its_world, ""),
        SERVER_TEST(a_world_that_differs_from_its_hashes_goes_on_in_a_new_epoch, ""),
        SERVER_TEST(retention_and_deletion_give_space_back, "--retain-epochs 3"),
        SERVER_TEST(a_newer_data_folder_is_left_alone, ""),
        cmocka_unit_test(what_each_release_stored_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
