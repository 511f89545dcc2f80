/* A slow world holds up its own requests, and no others. The slow ticks here outlast the suite's time limit. */
#include "harness/slow_worlds.h"
#include "metric.h"

static void a_batch_of_slow_worlds_holds_up_no_other(void **state) {
    enum { SLOW_COUNT = 6 };
    Server *server = *state;
    create_from(server, "duel", DUEL, "{}");
    ApiBuffer steps = {0};
    for (int i = 0; i < SLOW_COUNT; i++) {
        create_ambush(server, format(server, "slow-%d", i));
        api_buffer_printf(&steps, "%s{'id': 'slow-%d', 'ticks': %d}", i > 0 ? "," : "", i, AMBUSH_TICK);
    }
    const char *body = format(server, "{'steps': [%s]}", (char *)keep(server, api_buffer_take_text(&steps)));
    double bytes = metric(server, "muster_memory_used_bytes");
    OpenRequest *endless = begin_post(server, "/v1/worlds:batchStep", body);
    AWAIT(metric(server, "muster_memory_used_bytes") > bytes + SLOW_COUNT * 6e7);

    post(server, "duel:step", "{'ticks': 10, 'requestId': 'a'}");
    post(server, "duel:fork", "{'id': 'fork', 'tick': 5}");
    assert_int_equal(size_at(get(server, "/v1/worlds"), "worlds"), SLOW_COUNT + 2);
    server_kill(server);
    close_request(endless);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_batch_of_slow_worlds_holds_up_no_other, "--threads 1 --max-tick-seconds 86400"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
