/* A world whose tick is too slow or too large comes back, paused before that tick, and takes no other with it. */
#include "harness/replicas.h"
#include "harness/slow_worlds.h"

#include <string.h>

enum { GROWER_COUNT = 4 };

static void restart_with(Server *server, const char *flags) {
    if (server->pid) server_kill(server);
    snprintf(server->flags, sizeof server->flags, "%s", flags);
    server_start(server);
}

/* An older release stored no proof, and no reason for a pause. */
static void forget_what_older_releases_lack(Server *server) {
    server_kill(server);
    shell_ok(server, "sqlite3 $FOLDER/data/muster.db 'DELETE FROM entries WHERE kind = 4'");
}

static const char *hash_before_ambush(Server *server) {
    create_ambush(server, "reference");
    step(server, "reference", AMBUSH_TICK - 1);
    return hash_of(server, "reference");
}

static void assert_paused_before_ambush(Server *server, const char *hash) {
    json_t *world = get(server, "w");
    assert_true(json_is_false(at(world, "running")));
    assert_int_equal(integer_at(world, "epoch"), 1);
    assert_int_equal(integer_at(world, "tick"), AMBUSH_TICK - 1);
    assert_contains(text_at(world, "pauseReason"), "--max-tick-seconds");
    assert_string_equal(hash_of(server, "w"), hash);
}

static void a_crash_in_a_tick_that_is_too_slow_pauses_the_world_before_it(void **state) {
    Server *server = *state;
    const char *hash = hash_before_ambush(server);
    create_ambush(server, "w");
    run_into_ambush(server, "w");
    forget_what_older_releases_lack(server);
    restart_with(server, "--max-tick-seconds 1");
    assert_paused_before_ambush(server, hash);

    restart_with(server, "--max-tick-seconds 86400");
    assert_paused_before_ambush(server, hash);
    assert_null(at(post(server, "w:reset", ""), "pauseReason"));
}

static void so_does_a_failover(void **state) {
    Replicas *cluster = *state;
    Server *owner = cluster->replicas[0], *heir = cluster->replicas[1];
    server_stop(heir);
    const char *hash = hash_before_ambush(owner);
    create_ambush(owner, "w");
    run_into_ambush(owner, "w");
    restart_with(heir, format(heir, "%s --max-tick-seconds 1", heir->flags));
    server_kill(owner);
    AWAIT(send_json(heir, "GET", "w", NULL).status == 200);
    assert_paused_before_ambush(heir, hash);
}

static const char *grower(Server *server, int index) {
    return format(server, "grower-%d", index);
}

static void create_growers(Server *server) {
    create_from(server, "healthy", DUEL, "{'running': true}");
    for (int i = 0; i < GROWER_COUNT; i++) {
        post(server, "/v1/worlds",
             format(server,
                    "{'id': '%s', 'size': [2000, 2000], 'running': true, 'speed': 5,"
                    " 'spawns': [{'count': %d, 'formation': 'SCATTER', 'atTick': 1, 'everyTicks': 1}]}",
                    grower(server, i), 1000 + 300 * i));
    }
}

static void assert_healthy_world_runs(Server *server) {
    int tick = tick_of(server, "healthy");
    AWAIT(tick_of(server, "healthy") > tick);
    assert_true(json_is_true(at(get(server, "healthy"), "running")));
    assert_true(metric(server, "muster_worlds{state=\"broken\"}") == 0);
}

static void await_paused_growers(Server *server, const char *hashes[GROWER_COUNT]) {
    for (int i = 0; i < GROWER_COUNT; i++) {
        AWAIT(json_is_false(at(get(server, grower(server, i)), "running")));
        assert_contains(text_at(get(server, grower(server, i)), "pauseReason"), "memory");
        hashes[i] = hash_of(server, grower(server, i));
    }
    assert_healthy_world_runs(server);
}

static void assert_same_growers(Server *server, const char *hashes[GROWER_COUNT]) {
    for (int i = 0; i < GROWER_COUNT; i++) assert_string_equal(hash_of(server, grower(server, i)), hashes[i]);
    assert_healthy_world_runs(server);
}

static void worlds_that_outgrow_the_budget_are_paused(void **state) {
    Server *server = *state;
    const char *hashes[GROWER_COUNT];
    create_growers(server);
    await_paused_growers(server, hashes);
    restart_with(server, "--max-memory-mib 48");
    assert_same_growers(server, hashes);
    assert_null(strstr(shell_ok(server, "cat $FOLDER/log"), "cannot be loaded"));
}

static void so_they_are_after_a_crash_while_they_grow(void **state) {
    Server *server = *state;
    create_growers(server);
    AWAIT(metric(server, "muster_memory_used_bytes") > 30 << 20);
    int seen_tick = tick_of(server, grower(server, 0));
    restart_with(server, "--max-memory-mib 48");
    await_paused_growers(server, (const char *[GROWER_COUNT]){0});
    assert_true(tick_of(server, grower(server, 0)) >= seen_tick);
}

static void paused_worlds_that_do_not_fit_together_take_turns(void **state) {
    Server *server = *state;
    const char *hashes[GROWER_COUNT];
    create_from(server, "healthy", DUEL, "{'running': true}");
    for (int i = 0; i < GROWER_COUNT; i++) {
        create_from(server, grower(server, i), DUEL, "{'size': [1000, 1000], 'spawns': [{'count': 30000}]}");
        step(server, grower(server, i), 1 + i);
        hashes[i] = hash_of(server, grower(server, i));
    }
    forget_what_older_releases_lack(server);
    restart_with(server, "--max-memory-mib 24");
    assert_same_growers(server, hashes);
    assert_same_growers(server, hashes);
    assert_true(metric(server, "muster_memory_used_bytes") <= 27 << 20);
    assert_int_equal(integer_at(get(server, "/v1/worlds"), "worlds.3.tick"), 4);
    assert_contains(shell_ok(server, "cat $FOLDER/log"), "gives its memory to another");
}

static void a_world_that_fills_the_budget_can_be_reset(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'size': [2000, 2000], 'spawns': [{'count': 18000}, "
         "{'count': 3000, 'area': [0, 0, 2000, 2000], 'atTick': 2, 'everyTicks': 2}]}");
    const char *hash = hash_of(server, "w");
    assert_int_equal(send_json(server, "POST", "w:step", "{'ticks': 1000}").status, 429);
    assert_int_equal(integer_at(post(server, "w:reset", ""), "epoch"), 2);
    assert_string_equal(hash_of(server, "w"), hash);
    step(server, "w", 1);
    hash = hash_of(server, "w");
    restart_with(server, "--max-memory-mib 16");
    assert_string_equal(hash_of(server, "w"), hash);
}

static void every_world_that_is_accepted_can_take_its_first_tick(void **state) {
    Server *server = *state;
    const char *scenario = "{'size': [2000, 2000], 'spawns': [{'count': 10000}]}";
    int count = 0;
    while (send_json(server, "POST", format(server, "/v1/worlds?worldId=%s", grower(server, count)), scenario).status ==
           200)
        count++;
    assert_in_range(count, 4, 8);
    for (int i = 0; i < count; i++) step(server, grower(server, i), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_crash_in_a_tick_that_is_too_slow_pauses_the_world_before_it, "--max-tick-seconds 86400"),
        CLUSTER_TEST(so_does_a_failover, "--lease-seconds 2 --max-tick-seconds 86400"),
        SERVER_TEST(worlds_that_outgrow_the_budget_are_paused, "--max-memory-mib 48"),
        SERVER_TEST(so_they_are_after_a_crash_while_they_grow, "--max-memory-mib 48"),
        SERVER_TEST(paused_worlds_that_do_not_fit_together_take_turns, ""),
        SERVER_TEST(a_world_that_fills_the_budget_can_be_reset, "--max-memory-mib 16"),
        SERVER_TEST(every_world_that_is_accepted_can_take_its_first_tick, "--max-memory-mib 32"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
