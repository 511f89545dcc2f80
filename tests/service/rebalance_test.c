/* Worlds move from a replica with much load to those with little, and their clients lose nothing by it. */
#include "harness/replicas.h"
#include "harness/seats.h"

#include <stdlib.h>
#include <string.h>

#define EAGER "--rebalance-seconds 1 --lease-seconds 60"

/* `counts` are the numbers of worlds that the replicas have, the least first, as in "0/1/8". */
static bool is_spread(const Replicas *cluster, const char *counts) {
    return strcmp(counts, database_ask(
                              cluster->url,
                              "SELECT string_agg(count::text, '/' ORDER BY count) FROM (SELECT count(key) FROM replicas"
                              " LEFT JOIN leases ON replica = replicas.id GROUP BY url) AS counts")) == 0;
}

static long move_count(const Replicas *cluster) {
    long count = 0;
    for (int i = 0; i < cluster->count; i++)
        count += strtol(shell(cluster->replicas[i], "grep -c 'moves to a replica' $FOLDER/log").output, NULL, 10);
    return count;
}

/* Returns once the replica has renewed its leases, and so thought of moving a world, for this much longer. */
static void await_renewals(const Replicas *cluster, const Server *replica, double seconds) {
    Server *gateway = cluster->gateway;
    const char *row = format(gateway, "FROM replicas WHERE url LIKE '%%:%d'", replica->port);
    const char *start = database_ask(cluster->url, format(gateway, "SELECT lapses_at %s", row));
    const char *query =
        format(gateway, "SELECT lapses_at > '%s'::timestamptz + interval '%f s' %s", start, seconds, row);
    AWAIT(strcmp(database_ask(cluster->url, query), "t") == 0);
}

static void create_many(Server *replica, const char *prefix, int count, const char *changes) {
    for (int i = 0; i < count; i++) create_on(replica, format(replica, "%s%d", prefix, i), DUEL, changes);
}

static void nine_worlds_even_out_while_they_are_stepped(void **state) {
    Replicas *cluster = *state;
    Server *gateway = cluster->gateway;
    create_many(cluster->replicas[2], "w", 8, "{}");
    create_on(cluster->replicas[0], "w8", DUEL, "{}");
    for (int tick = 1; !is_spread(cluster, "3/3/3"); tick++) {
        pause_or_fail(tick * 10, "an even spread");
        for (int i = 0; i < 9; i++)
            assert_int_equal(integer_at(step(gateway, format(gateway, "w%d", i), 1), "tick"), tick);
    }
    assert_int_equal(move_count(cluster), 5);
}

static void the_stream_of_a_running_world_goes_on(void **state) {
    Replicas *cluster = *state;
    Server *gateway = cluster->gateway, *crowded = cluster->replicas[0];
    create_on(crowded, "w", SKIRMISH, "{'running': true, 'durable': true}");
    Spectator spectator = spectator_open(gateway, "w/events?fromTick=0");
    spectator_read_to(&spectator, 1);
    create_on(crowded, "ballast", DUEL, "{'durable': false, 'size': [999, 999], 'spawns': [{'count': 50000}]}");
    AWAIT(is_spread(cluster, "1/1"));
    assert_ptr_equal(owner_of(cluster, "ballast"), crowded);
    spectator_read_to(&spectator, tick_of(gateway, "w") + 2);
    spectator_assert_whole(&spectator, "w");
}

static void a_world_with_a_waiting_request_stays_until_it_is_answered(void **state) {
    Replicas *cluster = *state;
    Server *crowded = cluster->replicas[0];
    create_on(crowded, "w", DUEL, "{'seats': {'red': {'teams': [0]}, 'blue': {'teams': [1]}}, 'stepDeadline': 600}");
    const char *red = take_seat(crowded, "w", "red"), *blue = take_seat(crowded, "w", "blue");
    OpenRequest *vote = begin_post_as(crowded, red, "w:step", "{}");
    create_many(crowded, "fleeting", 2, "{'durable': false}");
    await_renewals(cluster, crowded, 1.9);
    assert_int_equal(move_count(cluster), 0);

    json_of(send_as(crowded, blue, "POST", "w:step", "{}"));
    assert_int_equal(finish_request(vote).status, 200);
    AWAIT(is_spread(cluster, "1/2"));
    assert_int_equal(tick_of(cluster->gateway, "w"), 1);
}

static void restart_with(Server *replica, const char *flags) {
    server_stop(replica);
    snprintf(replica->flags, sizeof replica->flags, "--token sesame --lease-seconds 60 %s", flags);
    server_start(replica);
}

/* A replica of an older release looks like one that has it turned off. */
static void nothing_moves_to_a_replica_that_is_unwilling_or_short_of_memory(void **state) {
    Replicas *cluster = *state;
    Server *crowded = cluster->replicas[0], *empty = cluster->replicas[1];
    restart_with(empty, "--rebalance-seconds 0");
    create_many(crowded, "w", 2, "{'size': [999, 999], 'spawns': [{'count': 50000}]}");
    await_renewals(cluster, crowded, 1.9);
    restart_with(empty, "--max-memory-mib 8");
    await_renewals(cluster, crowded, 1.9);
    assert_int_equal(move_count(cluster), 0);
    restart_with(empty, "");
    AWAIT(is_spread(cluster, "1/1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_OF_THREE_TEST(nine_worlds_even_out_while_they_are_stepped, EAGER),
        CLUSTER_TEST(the_stream_of_a_running_world_goes_on, EAGER),
        CLUSTER_TEST(a_world_with_a_waiting_request_stays_until_it_is_answered, EAGER),
        CLUSTER_TEST(nothing_moves_to_a_replica_that_is_unwilling_or_short_of_memory, EAGER),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
