/* Powers, outcomes and reports over HTTP. fog_test.c shows that they tell a seat nothing of the hidden. */
#include "harness/seats.h"

#include <string.h>

static void create_game(Server *server) {
    post(server, "/v1/worlds",
         "{'id': 'w', 'lastTeamStanding': false, 'stepDeadline': 0.01, 'counters': {'gold': 50},"
         " 'seats': {'red': {'teams': [0]}, 'blue': {'teams': [1]}}, 'zones': {'yard': {'rect': [0, 0, 50, 50]}},"
         " 'powers': {'hire': {'cost': {'gold': 10}, 'zone': 'yard', 'effects': [{'spawn': {}}]},"
         "  'tax': {'teams': [1], 'cooldown': 1, 'effects': [{'add': {'counter': 'gold', 'amount': 7}}]}},"
         " 'triggers': [{'name': 'broke', 'when': {'counter': 'gold', 'atMost': 0}}]}");
}

static double gold_of(Server *server, int team) {
    return json_number_value(at(get(server, "w"), format(server, "teams.%d.counters.gold", team)));
}

static void racing_uses_do_not_overspend(void **state) {
    enum { RACERS = 24 };
    Server *server = *state;
    create_game(server);
    const char *red = take_seat(server, "w", "red");
    OpenRequest *racers[RACERS];
    for (int i = 0; i < RACERS; i++) racers[i] = begin_post_as(server, red, "w/powers/hire:use", "{'at': [5, 5]}");
    int used = 0;
    for (int i = 0; i < RACERS; i++) {
        Response response = finish_request(racers[i]);
        if (response.status == 200)
            used++;
        else
            assert_string_equal(text_at(response.json, "error.details.0.field"), "cost");
    }
    assert_int_equal(used, 5);
    assert_int_equal(integer_at(get(server, "w"), "agentCount"), 5);
    assert_true(gold_of(server, 0) == 0 && gold_of(server, 1) == 50);
}

static void a_retry_pays_once_even_after_a_kill(void **state) {
    Server *server = *state;
    create_game(server);
    const char *red = take_seat(server, "w", "red");
    for (int i = 0; i < 2; i++) {
        json_of(send_as(server, red, "POST", "w/powers/hire:use", "{'at': [5, 5], 'requestId': 'use'}"));
        json_t *reply = json_of(send_as(server, red, "POST", "w:step",
                                        "{'powers': [{'name': 'hire', 'at': [9, 9]}], 'requestId': 'step'}"));
        assert_true(json_is_true(at(reply, "powers.0.applied")));
        server_kill(server);
        server_start(server);
        assert_true(gold_of(server, 0) == 30);
    }
}

static void a_seat_has_only_its_own_powers(void **state) {
    Server *server = *state;
    create_game(server);
    const char *red = take_seat(server, "w", "red"), *blue = take_seat(server, "w", "blue");
    assert_error(send_as(server, red, "POST", "w/powers/tax:use", ""), 403, "other teams");
    assert_error(send_as(server, red, "POST", "w/powers/hire:use", "{'team': 1, 'at': [5, 5]}"), 403, "team");
    assert_error(send_as(server, red, "POST", "w:step", "{'powers': [{'name': 'tax', 'team': 1}]}"), 403, "team");
    assert_error(send_as(server, red, "POST", "w/powers/hier:use", ""), 404, "hire");
    assert_int_equal(send_as(server, red, "POST", "w:declareOutcome", "{'winner': 0}").status, 403);
    json_t *world = json_of(send_as(server, blue, "POST", "w/powers/tax:use", ""));
    assert_int_equal(size_at(world, "teams"), 1);
    assert_int_equal(integer_at(world, "teams.0.powerReadyTicks.tax"), 20);
    assert_true(gold_of(server, 0) == 50 && gold_of(server, 1) == 57);
}

static void a_step_goes_on_past_a_refused_power(void **state) {
    Server *server = *state;
    create_game(server);
    json_t *reply = post(server, "w:step",
                         "{'events': {'types': ['counter']}, 'powers': [{'name': 'hire', 'at': [70, 5]},"
                         " {'name': 'tax', 'team': 1}, {'name': 'tax', 'team': 1}]}");
    assert_string_equal(text_at(reply, "powers.0.field"), "at");
    assert_true(json_is_true(at(reply, "powers.1.applied")));
    assert_string_equal(text_at(reply, "powers.2.field"), "cooldown");
    assert_int_equal(size_at(reply, "events"), 1);
    assert_int_equal(integer_at(reply, "events.0.value"), 57);
}

static void a_declared_outcome_is_final(void **state) {
    Server *server = *state;
    create_game(server);
    assert_error(send_json(server, "POST", "w:declareOutcome", "{'winner': 9}"), 400, "no part");
    assert_string_equal(text_at(post(server, "w:declareOutcome", "{'winner': 1}"), "outcome.reason"), "DECLARED");
    assert_int_equal(integer_at(post(server, "w:step", "{'events': true}"), "events.0.winner"), 1);
    assert_int_equal(send_json(server, "POST", "w:declareOutcome", "{'winner': 0}").status, 400);
    assert_int_equal(send_json(server, "POST", "w/powers/hire:use", "{'at': [5, 5]}").status, 400);
    assert_true(json_is_null(at(post(server, "w:reset", ""), "outcome")));
}

static void the_past_is_as_it_was_and_comes_through_a_kill(void **state) {
    Server *server = *state;
    static const char *const paths[] = {"report", "agents", "agents/70", "observation"};
    for (int rules = 1; rules <= 2; rules++) {
        create_from(server, "w", SKIRMISH, format(server, "{'durable': true, 'rules': %d}", rules));
        step(server, "w", 140);
        json_t *then[4];
        for (int i = 0; i < 4; i++) then[i] = get(server, format(server, "w/%s", paths[i]));
        step(server, "w", 300);
        json_t *report = get(server, "w/report");
        assert_true(integer_at(report, "teams.0.lost") > integer_at(then[0], "teams.0.lost"));
        (rules == 1 ? server_stop : server_kill)(server);
        server_start(server);
        assert_same_json(get(server, "w/report"), report);
        for (int i = 0; i < 4; i++) assert_same_json(get(server, format(server, "w/%s?tick=140", paths[i])), then[i]);
        post(server, "w:fork", "{'id': 'fork', 'tick': 140}");
        assert_same_json(get(server, "fork/report"), then[0]);
        send_json(server, "DELETE", "w", NULL);
        send_json(server, "DELETE", "fork", NULL);
    }
}

static void a_sample_is_from_before_its_ticks_commands(void **state) {
    Server *server = *state;
    create_game(server);
    for (int i = 0; i < 2; i++) post(server, "w:step", "{'ticks': 20, 'powers': [{'name': 'hire', 'at': [5, 5]}]}");
    for (int i = 0; i < 3; i++) post(server, "w/powers/hire:use", "{'at': [5, 5]}");
    json_t *team = at(get(server, "w/report"), "series.teams.0");
    assert_same_json(at(team, "counters.gold"), keep_json(server, json_pack("[iii]", 50, 40, 0)));
    assert_same_json(at(team, "alive"), keep_json(server, json_pack("[iii]", 0, 1, 5)));
}

static void likely_slips_are_named(void **state) {
    Server *server = *state;
    json_t *world =
        post(server, "/v1/worlds",
             "{'tieBreak': 'ALIVE', 'obstacles': [{'name': 'gate', 'rect': [1, 1, 2, 2]}], 'spawns': [{'team': 1}],"
             " 'triggers': [{'when': {'tick': 1}, 'do': [{'win': 1}, {'win': 9},"
             " {'terrain': {'remove': {'obstacles': [{'name': 'gate'}, {'name': 'gat'}]}}}]}]}");
    assert_int_equal(size_at(world, "warnings"), 3);
    assert_contains(text_at(world, "warnings.0"), "do[1].win: is team 9");
    assert_contains(text_at(world, "warnings.1"), "named gat,");
    assert_contains(text_at(world, "warnings.2"), "maxTicks");
    assert_error(
        send_json(server, "POST", "/v1/worlds", "{'counters': {'g': 0}, 'powers': {'p': {'cost': {'g': -5}}}}"), 400,
        "powers.p.cost.g: ");
    assert_error(send_json(server, "POST", "/v1/worlds", "{'triggers': [{'when': {'all': []}}]}"), 400, "is empty");
}

static void names_stay_text_in_a_spreadsheet(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'counters': {'a,b': -2}, 'archetypes': {'=SUM(A1,1)': {}}, 'spawns': [{'archetype': "
         "'=SUM(A1,1)'}]}");
    Response table = send_json(server, "GET", "w/report?format=CSV", NULL);
    assert_contains(table.headers, "text/csv");
    assert_contains(table.body.bytes, "\"'=SUM(A1,1)\"");
    table = send_json(server, "GET", "w/report?format=CSV&table=series", NULL);
    assert_contains(table.body.bytes, "\"team0.counters.a,b\"");
    assert_contains(table.body.bytes, ",-2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(racing_uses_do_not_overspend, ""),
        SERVER_TEST(a_retry_pays_once_even_after_a_kill, ""),
        SERVER_TEST(a_seat_has_only_its_own_powers, ""),
        SERVER_TEST(a_step_goes_on_past_a_refused_power, ""),
        SERVER_TEST(a_declared_outcome_is_final, ""),
        SERVER_TEST(the_past_is_as_it_was_and_comes_through_a_kill, ""),
        SERVER_TEST(a_sample_is_from_before_its_ticks_commands, ""),
        SERVER_TEST(likely_slips_are_named, ""),
        SERVER_TEST(names_stay_text_in_a_spreadsheet, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
