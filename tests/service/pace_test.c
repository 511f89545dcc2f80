/* A world that cannot keep up with its clock slows down, says so, and starves no other. */
#include "harness/harness.h"

enum { GREEDY_COUNT = 8 }; /* Twice the threads on which worlds take turns. */

#define GREEDY                                                                                                         \
    "{'running': true, 'speed': 1000, 'tickRate': 100, 'size': [60, 60], 'durable': %s,"                               \
    " 'spawns': [{'count': 2000, 'area': [0, 0, 60, 60], 'order': {'type': 'MOVE_TO', 'to': [30, 30]}}]}"

static const char *greedy(Server *server, int index) {
    return format(server, "greedy-%d", index);
}

static void those_that_cannot_keep_up_say_so_and_take_turns(void **state) {
    Server *server = *state;
    assert_null(at(create_from(server, "modest", DUEL, "{'running': true, 'tickRate': 5}"), "actualSpeed"));
    for (int i = 0; i < GREEDY_COUNT; i++)
        create_from(server, greedy(server, i), DUEL, format(server, GREEDY, i % 2 ? "true" : "false"));
    int first_ticks[GREEDY_COUNT];
    for (int i = 0; i < GREEDY_COUNT; i++) {
        const json_t *actual;
        AWAIT((actual = at(get(server, greedy(server, i)), "actualSpeed")));
        assert_true(json_number_value(actual) > 0 && json_number_value(actual) < 1000);
        first_ticks[i] = tick_of(server, greedy(server, i));
    }

    int goal = tick_of(server, "modest") + 15;
    AWAIT(tick_of(server, "modest") >= goal);
    AWAIT(!at(get(server, "modest"), "actualSpeed"));
    int least = INT32_MAX, most = 0;
    for (int i = 0; i < GREEDY_COUNT; i += 2) {
        int ticks = tick_of(server, greedy(server, i)) - first_ticks[i];
        if (ticks < least) least = ticks;
        if (ticks > most) most = ticks;
        AWAIT(tick_of(server, greedy(server, i + 1)) > first_ticks[i + 1]);
    }
    assert_in_range(most, 1, 5 * least);
    assert_string_equal(shell_ok(server, "grep -c 'greedy-0 cannot keep up' $FOLDER/log"), "1\n");

    assert_null(at(post(server, "greedy-0:pause", ""), "actualSpeed"));
    assert_null(at(send_json(server, "PATCH", "greedy-1", "{'speed': 0.01}").json, "actualSpeed"));
    assert_null(at(get(server, "greedy-1"), "actualSpeed"));
}

int main(void) {
    const struct CMUnitTest tests[] = {SERVER_TEST(those_that_cannot_keep_up_say_so_and_take_turns, "--threads 1")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
