/* What a cluster promises when a replica dies, freezes or stops, and when the database does. */
#include "harness/replicas.h"
#include "harness/sink.h"
#include "metric.h"

#include <signal.h>
#include <string.h>

/* A running world `w`, with a subscriber and a commander at the gateway, and a webhook. */
typedef struct {
    Server *gateway, *owner, *heir;
    Spectator spectator;
    Sink *sink;
    json_t *ticks; /* Of the commands that were acknowledged. */
} Battle;

static const char *next_spawn(const Battle *battle) {
    size_t number = json_array_size(battle->ticks);
    return format(battle->gateway, "{'requestId': 'r%zu', 'spawns': [{'team': %zu, 'positions': [[%zu, 9]]}]}", number,
                  number % 2, number + 1);
}

static void fight_on(Battle *battle) {
    for (int i = 0; i < 3; i++) {
        json_t *reply = post_until_answered(battle->gateway, "w/agents:spawn", next_spawn(battle));
        json_array_append(battle->ticks, at(reply, "tick"));
        spectator_read_to(&battle->spectator, (int)integer_at(reply, "tick") + 1);
    }
}

static Battle begin_battle(const Replicas *cluster) {
    Server *gateway = cluster->gateway;
    Battle battle = {gateway, .sink = sink_open(gateway), .ticks = keep_json(gateway, json_array())};
    const char *more =
        format(gateway, ", 'running': true, 'receivers': {'r': {'webhook': {'url': '%s'}}}", sink_url(battle.sink));
    post(gateway, "/v1/worlds", rich_scenario(gateway, "w", 11, more));
    battle.owner = owner_of(cluster, "w");
    battle.heir = other_than(cluster, battle.owner);
    battle.spectator = spectator_open(gateway, "w/events?fromTick=0");
    fight_on(&battle);
    return battle;
}

static void assert_nothing_is_lost(Battle *battle) {
    Server *gateway = battle->gateway;
    fight_on(battle);
    spectator_assert_whole(&battle->spectator, "w");
    json_t *replay = get(gateway, "w/replay");
    assert_int_equal(size_at(replay, "commands"), json_array_size(battle->ticks));
    for (size_t i = 0; i < json_array_size(battle->ticks); i++) {
        assert_same_json(at(json_array_get(at(replay, "commands"), i), "tick"), json_array_get(battle->ticks, i));
    }
    json_t *streamed = events_among(gateway, battle->spectator.messages);
    size_t count = json_array_size(streamed);
    long long last_tick = integer_at(json_array_get(streamed, count - 1), "data.tick");
    AWAIT(integer_at(get(gateway, "w/receivers/r"), "delivery.deliveredTick") >= last_tick);
    json_t *delivered = sink_close(battle->sink);
    assert_int_equal(json_array_size(delivered), count);
    for (size_t i = 0; i < count; i++)
        assert_same_json(json_array_get(delivered, i), at(json_array_get(streamed, i), "data"));
}

static void await_ticks(Server *replica, const char *id) {
    AWAIT(send_json(replica, "GET", id, NULL).status == 200);
    int tick = tick_of(replica, id);
    AWAIT(tick_of(replica, id) > tick);
}

static void a_killed_owners_world_runs_on_the_other(void **state) {
    Battle battle = begin_battle(*state);
    create_on(battle.owner, "fleeting", DUEL, "{'durable': false}");
    OpenRequest *doubtful = begin_post(battle.gateway, "w/agents:spawn", next_spawn(&battle));
    int seen_tick = tick_of(battle.gateway, "w");
    server_kill(battle.owner);
    close_request(doubtful);
    Response meanwhile = send_json(battle.gateway, "GET", "w", NULL);
    if (meanwhile.status != 200) assert_contains(meanwhile.headers, "Retry-After: 1");
    OpenRequest *newcomer = open_stream(battle.gateway, "w/events?toTick=1&fromTick=0", NULL);
    assert_contains(finish_request(newcomer).headers, "HTTP/1.1 200");

    await_ticks(battle.heir, "w");
    assert_true(tick_of(battle.heir, "w") > seen_tick);
    assert_nothing_is_lost(&battle);
    assert_true(metric(battle.heir, "muster_takeovers_total") == 1);
    assert_error(send_json(battle.gateway, "GET", "fleeting", NULL), 404, "no world");
    create_from(battle.gateway, "fleeting", DUEL, "{}");
}

static void a_thawed_owner_writes_and_shows_nothing_that_conflicts(void **state) {
    Battle battle = begin_battle(*state);
    create_on(battle.owner, "fleeting", DUEL, "{'durable': false}");
    step(battle.owner, "fleeting", 7);
    OpenRequest *direct = open_stream(battle.owner, "w/events?fromTick=0", NULL);
    server_freeze(battle.owner);
    OpenRequest *stale = begin_post(battle.owner, "w/agents:spawn", "{'spawns': [{'count': 9}]}");
    await_ticks(battle.heir, "w");
    json_array_append(battle.ticks, at(post(battle.heir, "w/agents:spawn", next_spawn(&battle)), "tick"));

    kill(battle.owner->pid, SIGCONT);
    long status = finish_request(stale).status;
    if (status != 307) assert_int_equal(status, 503);
    json_t *shown = drain_messages(direct);
    const char *last_message = text_at(json_array_get(shown, json_array_size(shown) - 1), "event");
    assert_string_not_equal(last_message, "end");
    /* It says this if it was frozen while it made the stream's history. */
    if (strcmp(last_message, "interrupted") == 0) json_array_remove(shown, json_array_size(shown) - 1);
    AWAIT(send_json(battle.owner, "GET", "w", NULL).status == 307);
    assert_true(metric(battle.owner, "muster_leases_lost_total") == 1);
    assert_int_equal(tick_of(battle.gateway, "fleeting"), 7);
    assert_nothing_is_lost(&battle);
    json_t *truth = events_among(battle.gateway, battle.spectator.messages), *message;
    shown = events_among(battle.gateway, shown);
    size_t index;
    json_array_foreach (shown, index, message) assert_same_json(message, json_array_get(truth, index));
}

/* A process that keeps all others from the table until it gets SIGINT. */
static Server *lock_table(const Replicas *cluster, const char *table) {
    Server *holder = server_prepare("");
    server_launch(holder, format(holder, "exec %s '%s' -c 'BEGIN; LOCK muster.%s; SELECT pg_sleep(600)'",
                                 database_program("psql"), cluster->url, table));
    AWAIT(database_ask(cluster->url, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")[0]);
    return holder;
}

static void unlock_table(Server *holder) {
    server_end_with(holder, SIGINT);
    server_close(holder);
}

static void a_past_that_cannot_be_read_just_now_is_no_gap(void **state) {
    Replicas *cluster = *state;
    Server *owner = cluster->replicas[0];
    create_on(owner, "w", DUEL, "{}");
    step(owner, "w", 30);
    Server *holder = lock_table(cluster, "blobs");
    OpenRequest *cut = open_stream(owner, "w/events?fromTick=0&toTick=30", NULL);
    AWAIT(database_ask(cluster->url,
                       "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'relation'")[0]);
    unlock_table(holder);
    json_t *messages = drain_messages(cut);
    assert_int_equal(json_array_size(messages), 2);
    assert_string_equal(text_at(messages, "1.event"), "interrupted");
    assert_string_equal(text_at(messages, "1.data.reason"), "UNAVAILABLE");
    assert_true(json_array_size(events_of(owner, "w/events?fromTick=0&toTick=30")) > 0);
}

/* The lock holds its write up until it is frozen, and it then holds the world's lease locked. */
static void an_owner_that_freezes_within_a_transaction_keeps_nobody_waiting(void **state) {
    Replicas *cluster = *state;
    Server *owner = cluster->replicas[0], *heir = cluster->replicas[1];
    create_on(owner, "w", DUEL, "{}");
    Server *holder = lock_table(cluster, "journal");
    OpenRequest *stale = begin_post(owner, "w/agents:spawn", "{'spawns': [{'count': 9}]}");
    AWAIT(database_ask(cluster->url, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'relation'")[0]);
    server_freeze(owner);
    unlock_table(holder);
    AWAIT(send_json(heir, "GET", "w", NULL).status == 200);
    kill(owner->pid, SIGCONT);
    assert_error(finish_request(stale), 503, "database");
    assert_int_equal(size_at(get(heir, "w/replay"), "commands"), 0);
}

static void a_restart_of_the_database_is_a_503_and_then_all_goes_on(void **state) {
    Replicas *cluster = *state;
    Battle battle = begin_battle(cluster);
    create_on(battle.heir, "fleeting", DUEL, "{'durable': false}");
    create_on(battle.heir, "unasked", DUEL, "{'running': true}");
    database_stop();
    assert_error(send_json(battle.gateway, "POST", "w/agents:spawn", next_spawn(&battle)), 503, "database");
    for (int i = 0; i < 2; i++) {
        Server *replica = cluster->replicas[i];
        AWAIT(send_json(replica, "GET", "/readyz", NULL).status == 503);
        assert_contains(send_json(replica, "GET", "w", NULL).headers, "Retry-After: 1");
        assert_error(send_json(replica, "GET", "/v1/worlds", NULL), 503, "database");
        assert_error(send_json(replica, "POST", "/v1/worlds", "{}"), 503, "database");
        get(replica, "/healthz");
    }
    assert_contains(finish_request(open_stream(battle.gateway, "w/events", NULL)).body.bytes, "\nretry: 1000\n");

    database_start();
    for (int i = 0; i < 2; i++) AWAIT(send_json(cluster->replicas[i], "GET", "/readyz", NULL).status == 200);
    await_ticks(battle.heir, "unasked");
    get(battle.gateway, "fleeting");
    assert_nothing_is_lost(&battle);
}

/* Waiting for a standby that never comes, a commit has happened but is not answered. */
static void a_commit_whose_answer_is_lost_is_done_once(void **state) {
    Replicas *cluster = *state;
    Battle battle = begin_battle(cluster);
    database_ask(cluster->url,
                 "CREATE FUNCTION wait_for_standby() RETURNS trigger LANGUAGE plpgsql"
                 " AS 'BEGIN SET LOCAL synchronous_commit = on; RETURN NULL; END';"
                 "CREATE TRIGGER wait_for_standby AFTER INSERT ON journal EXECUTE FUNCTION wait_for_standby();"
                 "ALTER SYSTEM SET synchronous_commit = local; SELECT pg_reload_conf();"
                 "ALTER SYSTEM SET synchronous_standby_names = nobody; SELECT pg_reload_conf()");
    AWAIT(database_ask(cluster->url, "SHOW synchronous_standby_names")[0]);
    database_ask(cluster->url, "CHECKPOINT"); /* The process that does those is the one that must know of it. */
    OpenRequest *doubtful = begin_post(battle.gateway, "w/agents:spawn", next_spawn(&battle));
    AWAIT(database_ask(cluster->url,
                       "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")[0]);
    database_ask(cluster->url, "ALTER SYSTEM RESET ALL; SELECT pg_reload_conf()");
    assert_error(finish_request(doubtful), 503, "may or may not");
    AWAIT(strcmp(database_ask(cluster->url, "SELECT count(*) FROM journal"), "4") == 0);
    assert_nothing_is_lost(&battle);
}

/* The lease would outlast the test. */
static void a_stopping_replica_hands_its_worlds_over(void **state) {
    Replicas *cluster = *state;
    Battle battle = begin_battle(cluster);
    for (int i = 0; i < 20; i++) create_on(battle.owner, format(battle.gateway, "idle-%d", i), DUEL, "{}");
    step(battle.gateway, "idle-7", 33);
    const char *hash = hash_of(battle.gateway, "idle-7");
    server_stop(battle.owner);
    assert_string_equal(hash_of(battle.gateway, "idle-7"), hash);
    await_ticks(battle.heir, "w");
    fight_on(&battle);
    AWAIT(metric(battle.heir, "muster_takeovers_total") == 21);

    server_start(battle.owner);
    server_stop(battle.heir);
    await_ticks(battle.owner, "w");
    assert_nothing_is_lost(&battle);
}

static void a_follower_goes_on_following_from_the_other_replica(void **state) {
    Replicas *cluster = *state;
    Server *gateway = cluster->gateway, *leader = server_open(DUEL);
    post(gateway, "/v1/worlds:follow", format(gateway, "{'id': 'copy', 'url': '%s'}", url_of(leader, "duel")));
    Server *owner = owner_of(cluster, "copy");
    server_stop(owner);
    step(leader, "duel", 40);
    AWAIT(tick_of(owner_of(cluster, "copy"), "copy") == 40);
    assert_string_equal(hash_of(gateway, "copy"), hash_of(leader, "duel"));
    server_close(leader);
}

/* Either world fits a replica's memory, but not both, and `kept` cannot give way because it is running. Returns once
 * `heir` has `kept`, and has failed to load `w`. */
static void overfill(Server *heir, Server *owner) {
    const char *crowd = "{'size': [1000, 1000], 'spawns': [{'count': 35000}]}";
    create_on(heir, "kept", DUEL, crowd);
    post(heir, "kept:run", "");
    create_on(owner, "w", DUEL, crowd);
    server_stop(owner);
    AWAIT(metric(heir, "muster_worlds{state=\"broken\"}") == 1);
}

/* No request for the world is sent, since that would have it tried again. */
static void a_world_that_lacked_memory_loads_when_some_is_free(void **state) {
    Replicas *cluster = *state;
    Server *heir = cluster->replicas[0];
    overfill(heir, cluster->replicas[1]);
    assert_int_equal(send_json(heir, "DELETE", "kept", NULL).status, 200);
    AWAIT(metric(heir, "muster_worlds{state=\"broken\"}") == 0);
    assert_int_equal(integer_at(get(heir, "w"), "agentCount"), 35000);
}

static void a_world_that_lacks_memory_moves_to_a_replica_that_joins(void **state) {
    Replicas *cluster = *state;
    Server *heir = cluster->replicas[0], *newcomer = cluster->replicas[1];
    overfill(heir, newcomer);
    assert_error(send_json(cluster->gateway, "GET", "w", NULL), 503, "not enough memory");
    server_start(newcomer);
    AWAIT(send_json(newcomer, "GET", "w", NULL).status == 200);
    assert_int_equal(integer_at(get(cluster->gateway, "w"), "agentCount"), 35000);
    get(heir, "kept");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_killed_owners_world_runs_on_the_other, ""),
        CLUSTER_TEST(a_thawed_owner_writes_and_shows_nothing_that_conflicts, "--lease-seconds 3"),
        CLUSTER_TEST(an_owner_that_freezes_within_a_transaction_keeps_nobody_waiting, "--lease-seconds 3"),
        CLUSTER_TEST(a_restart_of_the_database_is_a_503_and_then_all_goes_on, ""),
        CLUSTER_TEST(a_past_that_cannot_be_read_just_now_is_no_gap, ""),
        CLUSTER_TEST(a_commit_whose_answer_is_lost_is_done_once, ""),
        CLUSTER_TEST(a_stopping_replica_hands_its_worlds_over, "--lease-seconds 3600"),
        CLUSTER_TEST(a_follower_goes_on_following_from_the_other_replica, ""),
        CLUSTER_TEST(a_world_that_lacked_memory_loads_when_some_is_free, "--lease-seconds 60 --max-memory-mib 24"),
        CLUSTER_TEST(a_world_that_lacks_memory_moves_to_a_replica_that_joins, "--lease-seconds 60 --max-memory-mib 24"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
