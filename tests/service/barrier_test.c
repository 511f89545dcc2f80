/* Seats that step together. No deadline here is meant to pass while a test could still vote. */
#include "harness/seats.h"
#include "muster/base.h"

#include <string.h>

typedef struct {
    Server *server;
    const char *red, *blue;
} Table;

/* Both play team 0, so that the order of their orders shows. */
static Table sit_down(void **state, double deadline_seconds) {
    Server *server = *state;
    create_from(
        server, "w", DUEL,
        format(server,
               "{'durable': true, 'seats': {'red': {'teams': [0]}, 'blue': {'teams': [0, 1]}}, 'stepDeadline': %g}",
               deadline_seconds));
    return (Table){server, take_seat(server, "w", "red"), take_seat(server, "w", "blue")};
}

static Response vote(Table table, const char *seat, const char *id, const char *keys) {
    return send_as(table.server, seat, "POST", format(table.server, "w:step?requestId=%s", id),
                   format(table.server, "{%s}", keys));
}

/* Returns once the vote counts, which is when its requestId is taken. */
static OpenRequest *cast(Table table, const char *seat, const char *id, const char *keys) {
    OpenRequest *pending = begin_post_as(table.server, seat, format(table.server, "w:step?requestId=%s", id),
                                         format(table.server, "{%s}", keys));
    AWAIT(vote(table, seat, id, "'expectedTick': 99999").status == 400);
    return pending;
}

static void the_world_goes_the_least_ticks_with_orders_by_seat_name(void **state) {
    Table table = sit_down(state, 3600);
    OpenRequest *red =
        cast(table, table.red, "1", "'ticks': 3, 'orders': [{'team': 0, 'type': 'HOLD'}], 'events': true");
    assert_int_equal(tick_of(table.server, "w"), 0);
    assert_true(json_is_null(at(get(table.server, "w/agents/1"), "order")));
    /* A vote that is refused is none. */
    assert_error(vote(table, table.blue, "1", "'expectedTick': 5"), 409, "expectedTick");
    assert_error(vote(table, table.blue, "1", "'orders': [{'team': 1, 'type': 'MOVE_TO', 'to': [999, 0]}]"), 400,
                 "off the field");
    assert_int_equal(tick_of(table.server, "w"), 0);

    json_t *blue = json_of(
        vote(table, table.blue, "1", "'ticks': 7, 'expectedTick': 0, 'orders': [{'team': 0, 'type': 'SLEEP'}]"));
    json_t *reply = json_of(finish_request(red));
    assert_int_equal(integer_at(blue, "world.tick"), 3);
    assert_int_equal(integer_at(reply, "world.tick"), 3);
    assert_true(size_at(reply, "events") > 0 && !at(blue, "events") && size_at(reply, "lateSeats") == 0);
    assert_string_equal(text_at(get(table.server, "w/agents/1"), "order.type"), "HOLD");

    red = cast(table, table.red, "2", "'untilOutcome': true");
    assert_true(json_is_object(at(json_of(vote(table, table.blue, "2", "'ticks': 5000")), "world.outcome")));
    reply = json_of(finish_request(red));
    assert_int_equal(integer_at(reply, "world.tick"), integer_at(reply, "world.outcome.tick"));
    /* A round that runs no tick is answered too. */
    red = cast(table, table.red, "3", "'untilOutcome': true");
    json_of(vote(table, table.blue, "3", ""));
    assert_same_json(at(json_of(finish_request(red)), "world"), at(reply, "world"));
}

static void a_late_seat_is_named_and_not_waited_for_until_it_votes(void **state) {
    Table table = sit_down(state, 1);
    /* With a deadline each, these would outlast the suite's time limit. */
    for (int tick = 1; tick <= 700; tick++) {
        json_t *reply = json_of(vote(table, table.red, "", ""));
        assert_int_equal(integer_at(reply, "world.tick"), tick);
        assert_string_equal(text_at(reply, "lateSeats.0"), "blue");
    }
    assert_string_equal(text_at(json_of(vote(table, table.blue, "", "")), "lateSeats.0"), "red");
}

/* Red goes first. If it does not wait, it is a tick ahead before blue can vote. */
static bool blue_catches_up(Table table) {
    assert_error(vote(table, table.blue, "", "'expectedTick': 0"), 409, "expectedTick");
    int tick = tick_of(table.server, "w");
    const char *id = format(table.server, "%d", tick);
    OpenRequest *red = cast(table, table.red, id, "");
    long status = vote(table, table.blue, "", format(table.server, "'expectedTick': %d", tick)).status;
    json_of(finish_request(red));
    if (status == 200) return true;
    json_of(vote(table, table.red, "", "")); /* The deadline may have passed, so blue is left late for another try. */
    return false;
}

static void a_late_seat_that_names_a_past_tick_is_waited_for(void **state) {
    Table table = sit_down(state, 0.5);
    json_of(vote(table, table.red, "", ""));
    AWAIT(blue_catches_up(table));
}

static void a_vote_ends_with_its_token(void **state) {
    Table table = sit_down(state, 3600);
    Server *server = table.server;
    json_t *token = post(server, "w/tokens", "{'role': 'SEAT', 'seat': 'red'}");
    const char *header = format(server, "Authorization: Bearer %s", text_at(token, "token"));
    OpenRequest *revoked = cast(table, header, "1", "'orders': [{'team': 0, 'type': 'HOLD'}], 'observe': true");
    json_of(send_json(server, "DELETE", format(server, "w/tokens/%s", text_at(token, "id")), NULL));
    assert_error(finish_request(revoked), 401, "deleted");

    OpenRequest *blue = cast(table, table.blue, "1", "");
    json_of(vote(table, table.red, "1", ""));
    assert_int_equal(integer_at(json_of(finish_request(blue)), "world.tick"), 1);
    assert_true(json_is_null(at(get(server, "w/agents/1"), "order")));
}

static void a_retry_gets_the_first_reply_and_counts_once(void **state) {
    Table table = sit_down(state, 3600);
    const char *keys = "'ticks': 9, 'observe': true, 'events': true, 'orders': [{'team': 0, 'type': 'HOLD'}]";
    close_request(cast(table, table.red, "1", keys));
    OpenRequest *retry =
        begin_post_as(table.server, table.red, "w:step?requestId=1", format(table.server, "{%s}", keys));
    json_t *blue = json_of(vote(table, table.blue, "1", "'ticks': 4")), *red = json_of(finish_request(retry));
    assert_int_equal(integer_at(red, "world.tick"), 4);
    assert_true(size_at(red, "events") > 0 && size_at(red, "results") == 1);

    server_kill(table.server);
    server_start(table.server);
    assert_same_json(json_of(vote(table, table.red, "1", keys)), red);
    assert_same_json(json_of(vote(table, table.blue, "1", "'ticks': 4")), blue);
    assert_error(vote(table, table.blue, "1", "'ticks': 5"), 400, "different request");
    assert_int_equal(size_at(get(table.server, "w/replay"), "commands"), 1);

    OpenRequest *replaced = cast(table, table.red, "2", "'ticks': 1"),
                *later = cast(table, table.red, "3", "'ticks': 2");
    assert_error(finish_request(replaced), 409, "replaced");
    assert_int_equal(integer_at(json_of(vote(table, table.blue, "2", "'ticks': 2")), "world.tick"), 6);
    json_of(finish_request(later));
    assert_error(vote(table, table.red, "1", keys), 409, "only the latest");
}

/* The round is as long as the shorter vote, and each seat's retry must keep to that. */
static void a_round_that_is_cut_short_finishes_on_retry(void **state) {
    Table table = sit_down(state, 3600);
    Server *server = table.server;
    enum { TICKS = 60000 };
    const char *red_keys =
        "'ticks': 900000000, 'events': {'types': ['death']}, 'orders': [{'team': 0, 'type': 'HOLD'}]";
    const char *blue_keys = format(server, "'ticks': %d, 'observe': true", TICKS);
    OpenRequest *red = cast(table, table.red, "1", red_keys);
    OpenRequest *blue = begin_post_as(server, table.blue, "w:step?requestId=1", format(server, "{%s}", blue_keys));
    while (tick_of(server, "w") == 0) continue;
    server_kill(server);
    close_request(red);
    close_request(blue);
    server_start(server);
    assert_in_range(tick_of(server, "w"), 1, TICKS - 1);

    json_t *reds = json_of(vote(table, table.red, "1", red_keys)),
           *blues = json_of(vote(table, table.blue, "1", blue_keys));
    assert_int_equal(integer_at(reds, "world.tick"), TICKS);
    assert_int_equal(integer_at(blues, "observation.tick"), TICKS);
    assert_true(size_at(reds, "results") == 1 && size_at(reds, "lateSeats") == 0 && at(reds, "nextEventId"));
    assert_same_json(json_of(vote(table, table.red, "1", red_keys)), reds);
    assert_int_equal(tick_of(server, "w"), TICKS);
    assert_int_equal(size_at(get(server, "w/replay"), "commands"), 1);

    red = cast(table, table.red, "2", "'ticks': 1");
    assert_int_equal(integer_at(json_of(vote(table, table.blue, "2", "'ticks': 1")), "world.tick"), TICKS + 1);
    json_of(finish_request(red));
}

static void votes_end_with_what_they_were_cast_for(void **state) {
    Table table = sit_down(state, 3600);
    Server *server = table.server;
    static const char *const changes[] = {"w:reset", "w:step", "w:run"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(changes); i++) {
        OpenRequest *red = cast(table, table.red, changes[i], "'orders': [{'team': 0, 'type': 'HOLD'}]");
        post(server, changes[i], "");
        assert_error(finish_request(red), 409, "vote again");
    }
    post(server, "w:pause", "");
    assert_int_equal(size_at(get(server, "w/replay"), "commands"), 0);

    OpenRequest *red = cast(table, table.red, "long", "'ticks': 900000000");
    int tick = tick_of(server, "w");
    OpenRequest *blue = cast(table, table.blue, "long", "'ticks': 900000000");
    AWAIT(tick_of(server, "w") > tick);
    post(server, "w:pause", "");
    assert_error(finish_request(red), 409, "stopped at tick");
    assert_error(finish_request(blue), 409, "stopped at tick");
    assert_error(vote(table, table.red, "long", "'ticks': 900000000"), 409, "cut short");

    red = cast(table, table.red, "stop", "");
    server_stop(server);
    long status = finish_request(red).status;
    assert_true(status == 503 || status == 0);
    server_start(server);
    red = cast(table, table.red, "stop", "");
    assert_int_equal(send_json(server, "DELETE", "w", NULL).status, 200);
    assert_error(finish_request(red), 404, "deleted");
}

static void more_votes_wait_than_there_are_threads(void **state) {
    enum { WORLDS = 24 };
    Server *server = *state;
    OpenRequest *votes[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        const char *id = format(server, "w%d", i);
        create_from(server, id, DUEL,
                    "{'durable': false, 'seats': {'a': {'teams': [0]}, 'b': {'teams': [1]}}, 'stepDeadline': 3600}");
        votes[i] = begin_post_as(server, take_seat(server, id, "a"), format(server, "%s:step", id), "");
    }
    for (int i = WORLDS - 1; i >= 0; i--) {
        json_of(send_as(server, take_seat(server, format(server, "w%d", i), "b"), "POST", format(server, "w%d:step", i),
                        ""));
        assert_int_equal(integer_at(json_of(finish_request(votes[i])), "world.tick"), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(the_world_goes_the_least_ticks_with_orders_by_seat_name, ""),
        SERVER_TEST(a_late_seat_is_named_and_not_waited_for_until_it_votes, "--data :memory:"),
        SERVER_TEST(a_late_seat_that_names_a_past_tick_is_waited_for, "--data :memory:"),
        SERVER_TEST(a_vote_ends_with_its_token, ""),
        SERVER_TEST(a_retry_gets_the_first_reply_and_counts_once, ""),
        SERVER_TEST(a_round_that_is_cut_short_finishes_on_retry, ""),
        SERVER_TEST(votes_end_with_what_they_were_cast_for, ""),
        SERVER_TEST(more_votes_wait_than_there_are_threads, "--threads 1"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
