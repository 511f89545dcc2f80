/* A slow world holds up its own requests, and no others. The slow ticks here outlast the suite's time limit. */
#include "harness/seats.h"
#include "harness/slow_worlds.h"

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
    AWAIT(metric(server, "muster_memory_used_bytes") > bytes + SLOW_COUNT * 1.2e8);

    post(server, "duel:step", "{'ticks': 10, 'requestId': 'a'}");
    post(server, "duel:fork", "{'id': 'fork', 'tick': 5}");
    assert_int_equal(size_at(get(server, "/v1/worlds"), "worlds"), SLOW_COUNT + 2);
    server_kill(server);
    close_request(endless);
}

/* There are more slow worlds than load side by side, and they come first. */
static void slow_loads_hold_up_no_start(void **state) {
    enum { SLOW_COUNT = 3 };
    Server *server = *state;
    create_from(server, "z-running", DUEL, "{'running': true}");
    create_from(server, "z-seated", DUEL, "{'seats': {'red': {'teams': [0]}}}");
    const char *seat = take_seat(server, "z-seated", "red");
    for (int i = 0; i < SLOW_COUNT; i++) {
        create_ambush(server, format(server, "slow-%d", i));
        run_into_ambush(server, format(server, "slow-%d", i));
    }
    server_kill(server);
    shell_ok(server, "echo '{}' >$FOLDER/slow-0.json");
    snprintf(server->flags, sizeof server->flags, "--threads 1 --max-tick-seconds 86400 %s/slow-0.json",
             server->folder);
    server_start(server);

    get(server, "/healthz");
    get(server, "/readyz");
    json_of(send_as(server, seat, "GET", "z-seated", NULL));
    AWAIT(metric(server, "muster_due_ticks_per_second") > 0); /* It runs again without having been asked for. */
    json_t *list = get(server, "/v1/worlds");
    assert_contains(text_at(list, "worlds.0.error"), "still being loaded");
    assert_true(json_is_true(at(list, "worlds.3.running")));
    assert_int_equal(send_json(server, "DELETE", "slow-1", NULL).status, 200);
    server_stop(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_batch_of_slow_worlds_holds_up_no_other, "--threads 1 --max-tick-seconds 86400"),
        SERVER_TEST(slow_loads_hold_up_no_start, "--max-tick-seconds 86400"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
