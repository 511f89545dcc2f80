/* Backups, transfers into PostgreSQL, and what a database's URL may not give away. */
#include "harness/database.h"

#include <string.h>

/* History over two epochs, a fork that shares it, a receiver, a token and a receipt. */
static void fill(Server *server) {
    post(server, "/v1/worlds", rich_scenario(server, "w", 5, ", 'receivers': {'r': {}}"));
    play(server, "w", 5, 30);
    post(server, "w:reset", "");
    play(server, "w", 6, 90);
    post(server, "w:fork", "{'id': 'fork', 'tick': 50}");
    post(server, "w/tokens", "");
    post(server, "w/agents:spawn", "{'requestId': 'once', 'spawns': [{}]}");
}

static json_t *portrait(Server *server) {
    return keep_json(server,
                     json_pack("[O O O O O O O O O]", get(server, "w"), get(server, "w/replay"),
                               get(server, "w/hashes"), get(server, "w/tokens"), get(server, "w/receivers"),
                               get(server, "fork/replay"), events_of(server, "w/events?epoch=1&fromTick=0&toTick=30"),
                               events_of(server, "fork/events?fromTick=0&toTick=50"),
                               post(server, "w/agents:spawn", "{'requestId': 'once', 'spawns': [{}]}")));
}

static void assert_serves(const char *data, const json_t *expected) {
    Server *restored = server_prepare("");
    server_use_database(restored, data);
    server_start(restored);
    assert_same_json(portrait(restored), expected);
    server_close(restored);
}

static void assert_refused(Server *server, const char *arguments, int status, const char *words) {
    Exit result = shell(server, format(server, "$MUSTER %s", arguments));
    assert_contains(result.output, words);
    assert_int_equal(result.status, status);
    assert_null(strstr(result.output, "hunter"));
}

static Server *open_on(const char *url) {
    Server *server = server_prepare("--checkpoint-ticks 20");
    server_use_database(server, url);
    server_start(server);
    return server;
}

static void a_backup_of_a_live_server_is_served_as_it_was(void **state) {
    Server *server =
        strcmp(*state, "postgres") == 0 ? open_on(database_create()) : server_open("--checkpoint-ticks 20");
    fill(server);
    json_t *expected = portrait(server);
    post(server, "/v1/worlds", rich_scenario(server, "busy", 7, ", 'running': true, 'speed': 20"));
    int seen_tick;
    AWAIT((seen_tick = tick_of(server, "busy")) > 40);
    const char *backup = format(server, "backup '%s' $FOLDER/copy", server->data);
    assert_contains(shell_ok(server, format(server, "$MUSTER %s", backup)), "3 worlds");
    assert_string_equal(shell_ok(server, "cd $FOLDER/copy; stat -c '%n %a' *"), "muster.db 600\n");
    assert_refused(server, backup, 2, "holds data already");
    assert_refused(server, format(server, "backup '%s' $FOLDER/a $FOLDER/b", server->data), 2, "backup --help");
    step(server, "w", 1);

    Server *restored = server_open(format(server, "--data %s/copy", server->folder));
    assert_same_json(portrait(restored), expected);
    assert_true(integer_at(post(restored, "busy:pause", ""), "tick") >= seen_tick);
    assert_int_equal(integer_at(get(restored, "busy"), "epoch"), 1);
    server_close(restored);
    server_close(server);
}

static void a_transfer_moves_all_or_nothing(void **state) {
    Server *server = *state, *replica = open_on(database_create());
    const char *transfer = format(server, "transfer $FOLDER/data '%s'", replica->data);
    fill(server);
    json_t *expected = portrait(server);
    assert_refused(server, transfer, 1, "in use");
    server_kill(server);

    create_from(replica, "own", DUEL, "{}");
    create_from(replica, "w", DUEL, "{'durable': false}");
    assert_refused(server, transfer, 1, "a world named w already");
    assert_string_equal(database_ask(replica->data, "SELECT id FROM leases ORDER BY id"), "own\nw");
    assert_int_equal(send_json(replica, "DELETE", "w", NULL).status, 200);
    AWAIT(strcmp(database_ask(replica->data, "SELECT id FROM leases"), "own") == 0);

    database_ask(replica->data, "ALTER TABLE receipts ADD CONSTRAINT refusal CHECK (false)");
    assert_refused(server, transfer, 1, "refusal");
    assert_string_equal(database_ask(replica->data, "SELECT id FROM worlds"), "own");
    database_ask(replica->data, "ALTER TABLE receipts DROP CONSTRAINT refusal");

    assert_contains(shell_ok(server, format(server, "$MUSTER %s", transfer)), "2 worlds");
    assert_same_json(portrait(replica), expected);
    assert_int_equal(tick_of(replica, "own"), 0);
    assert_refused(server, transfer, 1, "already");
    assert_refused(server, format(server, "transfer $FOLDER/absent '%s'", replica->data), 2, "not a data folder");
    assert_refused(server, "transfer postgresql://me:hunter2@db/x $FOLDER/data", 2, "and then a postgresql:// URL");
    assert_refused(server, "backup $FOLDER/data postgresql://me:hunter2@db/x", 2, "a new folder");
    server_close(replica);
    assert_serves(format(server, "%s/data", server->folder), expected);
}

static void a_dump_of_a_live_database_is_restored(void **state) {
    (void)state;
    Server *server = open_on(database_create());
    fill(server);
    const char *restored = database_create();
    shell_ok(server, format(server,
                            "%s --format=custom --schema=muster --file=$FOLDER/dump '%s' &&"
                            "%s --single-transaction --no-owner --dbname='%s' $FOLDER/dump",
                            database_program("pg_dump"), server->data, database_program("pg_restore"), restored));
    const char *connections = "SELECT pid FROM pg_stat_activity"
                              " WHERE datname = current_database() AND application_name LIKE 'muster %' ORDER BY pid";
    const char *before = database_ask(server->data, connections);
    Server *heir = open_on(restored);
    AWAIT(send_json(heir, "GET", "w", NULL).status == 200);
    assert_string_equal(database_ask(server->data, connections), before);
    assert_same_json(portrait(heir), portrait(server));
    server_close(heir);
    server_close(server);
}

static void a_password_may_come_from_anywhere_and_is_never_shown(void **state) {
    Server *server = *state;
    const char *url = database_create();
    server_close(open_on(url));
    const char *guarded = format(server, "%s&user=guarded", url);
    shell_ok(server, format(server, "PGPASSWORD=hunter2 $MUSTER backup '%s' $FOLDER/a", guarded));
    shell_ok(server, format(server,
                            "umask 077; echo '*:*:*:guarded:hunter2' >$FOLDER/pass;"
                            "PGPASSFILE=$FOLDER/pass $MUSTER backup '%s' $FOLDER/b",
                            guarded));
    assert_refused(server, format(server, "serve --port 0 --data '%s&password=hunter3'", guarded), 1,
                   "authentication failed");
    const char *malformed[] = {"me:hunter%2@", "me:x@hunter2@", "me:hunter2/x@", "me:hunter2@["};
    for (size_t i = 0; i < MUSTER_COUNT_OF(malformed); i++) {
        assert_refused(server,
                       format(server, "serve --port 0 --data 'postgres://%s%s'", malformed[i], strstr(url, "///") + 2),
                       2, "percent-encode");
    }

    Server *replica = open_on(format(server, "%s&password=hunter2", guarded));
    database_stop();
    AWAIT(strstr(shell_ok(replica, "cat $FOLDER/log"), "database"));
    server_stop(replica);
    assert_null(strstr(shell_ok(replica, "cat $FOLDER/log"), "hunter"));
    assert_refused(server, format(server, "serve --port 0 --data '%s'", url), 1, "cannot be reached");
    server_close(replica);
}

static void what_was_meant_as_a_database_is_not_taken_for_a_folder(void **state) {
    Server *server = *state;
    const char *const slips[] = {"'host=db password=hunter2'", "dbname=hunter2", "postgresql:/me:hunter2@db/x",
                                 "POSTGRES:hunter2", "mysql://me:hunter2@db/x"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(slips); i++) {
        assert_refused(server, format(server, "serve --port 0 --data %s", slips[i]), 2, "postgresql:// URL");
        assert_refused(server, format(server, "backup %s $FOLDER/copy", slips[i]), 2, "postgresql:// URL");
        assert_refused(server, format(server, "backup $FOLDER/data %s", slips[i]), 2, "postgresql:// URL");
        assert_refused(server, format(server, "transfer %s postgresql:///x", slips[i]), 2, "postgresql:// URL");
    }
    shell_ok(server, "cd $FOLDER && $MUSTER backup data ./host=a && $MUSTER backup host=a day=1");
}

static void a_user_without_rights_is_told_the_cure(void **state) {
    Server *server = *state;
    const char *url = database_create();
    database_ask(url, "CREATE USER stranger");
    assert_refused(server, format(server, "serve --port 0 --data '%s&user=stranger'", url), 1, "database's owner");
}

static void a_database_of_a_newer_release_is_left_alone(void **state) {
    Server *server = *state;
    const char *url = database_create();
    assert_refused(server, format(server, "backup '%s' $FOLDER/copy", url), 1, "none of Muster's tables");
    server_close(open_on(url));
    database_ask(url, "UPDATE version SET number = 99");
    assert_refused(server, format(server, "serve --port 0 --data '%s'", url), 1, "use a newer Muster");
    assert_string_equal(database_ask(url, "SELECT number FROM version"), "99");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_backup_of_a_live_server_is_served_as_it_was, "sqlite"),
        cmocka_unit_test_prestate(a_backup_of_a_live_server_is_served_as_it_was, "postgres"),
        SERVER_TEST(a_transfer_moves_all_or_nothing, "--checkpoint-ticks 20"),
        cmocka_unit_test(a_dump_of_a_live_database_is_restored),
        SERVER_TEST(a_password_may_come_from_anywhere_and_is_never_shown, ""),
        SERVER_TEST(what_was_meant_as_a_database_is_not_taken_for_a_folder, ""),
        SERVER_TEST(a_user_without_rights_is_told_the_cure, ""),
        SERVER_TEST(a_database_of_a_newer_release_is_left_alone, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
