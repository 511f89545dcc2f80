/* One of three replicas is frozen: it accepts connections and answers none. Its lease outlasts each test, so nothing
 * here is owed to a take-over. */
#include "harness/replicas.h"

#include <signal.h>
#include <string.h>

static void freeze_the_third(Replicas *cluster) {
    const char *ids[] = {"a", "b", "frozen"};
    for (int i = 0; i < 3; i++) create_on(cluster->replicas[i], ids[i], DUEL, "{}");
    for (int i = 0; i < 6; i++) get(cluster->gateway, "a"); /* The gateway then has open connections to all. */
    server_freeze(cluster->replicas[2]);
}

static void the_gateway_passes_it_over(void **state) {
    Replicas *cluster = *state;
    Server *gateway = cluster->gateway;
    freeze_the_third(cluster);
    OpenRequest *step_of_frozen = begin_post(gateway, "frozen:step", "");
    for (int round = 1; round <= 6; round++) {
        assert_int_equal(integer_at(step(gateway, "a", 1), "tick"), round);
        assert_int_equal(integer_at(step(gateway, "b", 1), "tick"), round);
        OpenRequest *stream = open_stream(gateway, "a/events", NULL);
        assert_int_equal(integer_at(await_message(stream, "hello"), "data.tick"), round);
        close_request(stream);
    }
    assert_error(finish_request(step_of_frozen), 503, "did not answer");

    /* The step that was refused never reached it. */
    kill(cluster->replicas[2]->pid, SIGCONT);
    assert_int_equal(integer_at(post_until_answered(gateway, "frozen:step", ""), "world.tick"), 1);
}

static void the_other_replicas_do_not_wait_for_it(void **state) {
    enum { STUCK_COUNT = 40 };
    Replicas *cluster = *state;
    Server *asker = cluster->replicas[0];
    freeze_the_third(cluster);
    OpenRequest *stuck[STUCK_COUNT];
    for (int i = 0; i < STUCK_COUNT; i++)
        stuck[i] = begin_post(asker, "/v1/worlds:batchStep", "{'steps': [{'id': 'frozen'}]}");

    json_t *batch = post(asker, "/v1/worlds:batchStep", "{'steps': [{'id': 'a'}, {'id': 'b'}]}");
    assert_int_equal(integer_at(batch, "steps.1.world.tick"), 1);
    json_t *list = get(asker, "/v1/worlds");
    assert_int_equal(integer_at(list, "worlds.1.tick"), 1);
    assert_contains(text_at(list, "worlds.2.error"), "does not answer");

    /* The frozen replica has the least load, so it is the first choice for a new world. */
    database_ask(cluster->url,
                 format(asker, "UPDATE replicas SET load = -1 WHERE url LIKE '%%:%d'", cluster->replicas[2]->port));
    create_from(asker, "new", DUEL, "{}");
    assert_ptr_equal(owner_of(cluster, "new"), asker);

    kill(cluster->replicas[2]->pid, SIGCONT);
    for (int i = 0; i < STUCK_COUNT; i++) assert_int_equal(finish_request(stuck[i]).status, 200);
    assert_int_equal(tick_of(cluster->gateway, "frozen"), STUCK_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_OF_THREE_TEST(the_gateway_passes_it_over, "--lease-seconds 3600"),
        CLUSTER_OF_THREE_TEST(the_other_replicas_do_not_wait_for_it, "--lease-seconds 3600"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
