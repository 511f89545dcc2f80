/* A world that cannot keep up with its clock slows down, says so, and starves no other. How evenly the worlds
 * share the time is for the benchmark `overload` to measure. */
#include "harness/greedy.h"

static void those_that_cannot_keep_up_say_so_and_take_turns(void **state) {
    Server *server = *state;
    assert_null(at(create_from(server, "modest", DUEL, "{'running': true, 'tickRate': 5}"), "actualSpeed"));
    create_greedy_worlds(server);
    int first_ticks[GREEDY_COUNT];
    for (int i = 0; i < GREEDY_COUNT; i++) {
        const json_t *actual;
        AWAIT((actual = at(get(server, greedy_id(server, i)), "actualSpeed")));
        assert_true(json_number_value(actual) > 0 && json_number_value(actual) < 1000);
        first_ticks[i] = tick_of(server, greedy_id(server, i));
    }

    int goal = tick_of(server, "modest") + 3;
    AWAIT(tick_of(server, "modest") >= goal);
    for (int i = 0; i < GREEDY_COUNT; i++) AWAIT(tick_of(server, greedy_id(server, i)) > first_ticks[i]);
    assert_string_equal(shell_ok(server, "grep -c 'greedy-0 cannot keep up' $FOLDER/log"), "1\n");

    assert_null(at(post(server, "greedy-0:pause", ""), "actualSpeed"));
    assert_null(at(send_json(server, "PATCH", "greedy-1", "{'speed': 0.01}").json, "actualSpeed"));
    assert_null(at(get(server, "greedy-1"), "actualSpeed"));
}

int main(void) {
    const struct CMUnitTest tests[] = {SERVER_TEST(those_that_cannot_keep_up_say_so_and_take_turns, "--threads 1")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
