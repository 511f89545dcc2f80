/* The costliest requests that are legal. Each of those that are accepted would take hours if nothing stopped it. */
#include "harness/slow_worlds.h"

#include <signal.h>
#include <sys/wait.h>

#define PILE "{'count': 30000, 'positions': [[50, 50]]}"
#define PILES PILE "," PILE "," PILE "," PILE
#define ARMIES                                                                                                         \
    "'size': [1000, 1000], 'spawns': [{'count': 150000, 'formation': 'SCATTER'}, {'count': 150000, 'formation': "      \
    "'SCATTER', 'team': 1}]"

static void what_is_sure_to_take_minutes_is_refused(void **state) {
    Server *server = *state;
    const struct {
        const char *scenario, *words;
    } cases[] = {
        {"{'spawns': [" PILES "]}", "more room"},
        {"{'archetypes': {'default': {'trace': {'radius': 30000, 'sortMode': 'WEAKEST'}}}, " ARMIES "}", "NEAREST"},
        {"{'archetypes': {'default': {'damage': {'radius': 30000}}}, " ARMIES "}", "damage.radius"},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++)
        assert_error(send_json(server, "POST", "/v1/worlds", cases[i].scenario), 413, cases[i].words);
    post(server, "/v1/worlds", "{'id': 'far', 'archetypes': {'default': {'trace': {'radius': 30000}}}, " ARMIES "}");
    assert_error(send_json(server, "POST", "far/agents:spawn", "{'spawns': [" PILES "]}"), 429, "more room");
    assert_true(metric(server, "muster_agents") == 300000);
}

static void a_tick_that_takes_too_long_is_undone(void **state) {
    Server *server = *state;
    create_ambush(server, "stepped");
    step(server, "stepped", 2);
    const char *hash = hash_of(server, "stepped");
    assert_error(send_json(server, "POST", "stepped:step", "{}"), 429, "--max-tick-seconds");
    assert_string_equal(hash_of(server, "stepped"), hash);

    post(server, "stepped:run", "{}");
    AWAIT(json_is_false(at(get(server, "stepped"), "running")));
    assert_contains(shell_ok(server, "cat $FOLDER/log"), "world stepped is paused at tick 2");
    server_kill(server);
    server_start(server);
    assert_string_equal(hash_of(server, "stepped"), hash);
    assert_int_equal(send_json(server, "DELETE", "stepped", NULL).status, 200);
}

/* There is one HTTP thread, on which a world as small as this one would otherwise be stepped. */
static void others_are_served_and_a_shutdown_does_not_wait_for_ever(void **state) {
    Server *server = *state;
    create_from(server, "duel", DUEL, "{}");
    create_ambush(server, "heavy");
    step(server, "heavy", 2);
    const char *hash = hash_of(server, "heavy");
    double bytes = metric(server, "muster_memory_used_bytes");
    OpenRequest *endless = begin_post(server, "heavy:step", "{}");
    AWAIT(metric(server, "muster_memory_used_bytes") > bytes + 1e7);
    step(server, "duel", 10);

    assert_int_equal(kill(server->pid, SIGTERM), 0);
    int status = 0;
    assert_int_equal(waitpid(server->pid, &status, 0), server->pid);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) != 0);
    assert_contains(shell_ok(server, "cat $FOLDER/log"), "--shutdown-timeout-seconds");
    close_request(endless);
    server->flags[0] = '\0'; /* Its next stop may take its time. */
    server_start(server);
    assert_string_equal(hash_of(server, "heavy"), hash);
    assert_int_equal(tick_of(server, "duel"), 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(what_is_sure_to_take_minutes_is_refused, "--data :memory: --max-tick-seconds 600"),
        SERVER_TEST(a_tick_that_takes_too_long_is_undone, "--max-tick-seconds 2"),
        SERVER_TEST(others_are_served_and_a_shutdown_does_not_wait_for_ever,
                    "--threads 1 --max-tick-seconds 86400 --shutdown-timeout-seconds 1"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
