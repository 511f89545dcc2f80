/* Fair matches: turns of a fixed length, time banks, and the record of late turns. */
#include "harness/seats.h"

typedef struct {
    Server *server;
    const char *red, *blue;
} Match;

static Match begin(void **state, const char *terms) {
    Server *server = *state;
    create_from(
        server, "w", DUEL,
        format(server, "{'durable': true, 'seats': {'red': {'teams': [0]}, 'blue': {'teams': [1]}}, %s}", terms));
    return (Match){server, take_seat(server, "w", "red"), take_seat(server, "w", "blue")};
}

static json_t *vote(Match match, const char *seat, const char *body) {
    return json_of(send_as(match.server, seat, "POST", "w:step", body));
}

static json_t *blue_seat(Match match, const char *world) {
    return at(get(match.server, world), "match.seats.1");
}

static void a_seat_that_is_alone_still_gets_one_turn_at_a_time(void **state) {
    Match match = begin(state, "'turnTicks': 3, 'stepDeadline': 0.01, 'timeBank': 0.05");
    for (int turn = 1; turn <= 3; turn++)
        assert_int_equal(integer_at(vote(match, match.red, "{'untilOutcome': true}"), "world.tick"), 3 * turn);
    assert_int_equal(integer_at(blue_seat(match, "w"), "lateTurns"), 3);
    assert_true(json_number_value(at(blue_seat(match, "w"), "timeBank")) == 0);
    assert_true(json_number_value(at(get(match.server, "w"), "match.seats.0.timeBank")) == 0.05);

    const char *orders = "{'orders': [{'team': 1, 'type': 'HOLD'}]}";
    json_t *flag = at(vote(match, match.blue, orders), "staleOrders");
    assert_true(json_is_true(flag));
    assert_null(at(vote(match, match.blue, orders), "staleOrders"));
    assert_null(at(vote(match, match.red, "{'expectedTick': 15, 'orders': []}"), "staleOrders"));
}

static void the_record_is_in_replays_forks_and_restarts(void **state) {
    Match match = begin(state, "'turnTicks': 3, 'stepDeadline': 0.01");
    Server *server = match.server;
    for (int turn = 0; turn < 2; turn++) vote(match, match.red, "");
    post(server, "w:fork", "{'id': 'fork', 'tick': 3}");
    post_bytes(server, "/v1/worlds:import?id=replayed", download(server, "w/replay"));
    post_bytes(server, "/v1/worlds:import?id=loaded", download(server, "w/snapshot"));
    server_kill(server);
    server_start(server);
    assert_int_equal(integer_at(blue_seat(match, "fork"), "lateTurns"), 1);
    assert_int_equal(integer_at(blue_seat(match, "replayed"), "lateTurns"), 2);
    assert_int_equal(integer_at(blue_seat(match, "loaded"), "lateTurns"), 2);
    assert_int_equal(integer_at(blue_seat(match, "w"), "lateTurns"), 2);
    assert_int_equal(integer_at(post(server, "w:reset", ""), "match.seats.1.lateTurns"), 0);
}

static double seconds_left(Match match) {
    json_t *left = at(json_of(send_as(match.server, match.blue, "GET", "w", NULL)), "match.seats.1.secondsLeft");
    return left ? json_number_value(left) : -1;
}

static void a_slow_seat_sees_its_deadline_and_draws_on_its_bank(void **state) {
    Match match = begin(state, "'turnTicks': 3, 'stepDeadline': 0.01, 'timeBank': 3600");
    assert_true(seconds_left(match) == -1);
    OpenRequest *red = begin_post_as(match.server, match.red, "w:step", "");
    AWAIT(seconds_left(match) > 0 && seconds_left(match) < 3599.99);
    json_t *seat = at(vote(match, match.blue, ""), "world.match.seats.1");
    assert_int_equal(size_at(json_of(finish_request(red)), "lateSeats"), 0);
    assert_int_equal(integer_at(seat, "lateTurns"), 0);
    assert_in_range((long)(json_number_value(at(seat, "timeBank")) * 1000), 3000000, 3599990);
}

static void a_seat_gets_the_replay_once_the_match_is_over(void **state) {
    Match match = begin(state, "'fog': true");
    assert_error(send_as(match.server, match.red, "GET", "w/replay", NULL), 403, "outcome");
    post(match.server, "w:step", "{'untilOutcome': true}");
    assert_non_null(at(json_of(send_as(match.server, match.red, "GET", "w/replay", NULL)), "scenario"));
    post(match.server, "w:reset", "");
    assert_error(send_as(match.server, match.red, "GET", "w/replay?epoch=1", NULL), 403, "outcome");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_seat_that_is_alone_still_gets_one_turn_at_a_time, ""),
        SERVER_TEST(the_record_is_in_replays_forks_and_restarts, ""),
        SERVER_TEST(a_slow_seat_sees_its_deadline_and_draws_on_its_bank, ""),
        SERVER_TEST(a_seat_gets_the_replay_once_the_match_is_over, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
