/* Matchups over HTTP. */
#include "tests/service/harness/harness.h"

#include <string.h>

#define MATCHUPS "/v1/matchups"
#define STANDOFF                                                                                                       \
    "{'archetypes':{'a':{}},'spawns':[{'archetype':'a','team':0,'positions':[[1,1]]},"                                 \
    "{'archetype':'a','team':1,'positions':[[90,90]]}]}"
#define ENDLESS "{'scenario':" STANDOFF ",'runs':1,'maxTicks':1000000000}"

static const char *path_of(Server *server, const json_t *operation, const char *verb) {
    return format(server, MATCHUPS "/%s%s", text_at(operation, "id"), verb);
}

static json_t *await_done(Server *server, const json_t *operation) {
    AWAIT(json_is_true(at(get(server, path_of(server, operation, "")), "done")));
    return get(server, path_of(server, operation, ""));
}

static void gives_the_result_of_the_command_line(void **state) {
    Server *server = *state;
    json_t *body = keep_json(server, json_pack("{so so si si}", "scenario", json_load_file(SKIRMISH, 0, NULL),
                                               "against", json_load_file(DUEL, 0, NULL), "runs", 3, "maxTicks", 400));
    ApiBuffer text = {0};
    text.bytes = keep(server, json_dumps(body, 0));
    text.size = json_dumpb(body, NULL, 0, 0);
    json_t *done = await_done(server, post_bytes(server, MATCHUPS, text));
    const char *printed =
        shell_ok(server, "$MUSTER matchup " SKIRMISH " --against " DUEL " --runs 3 --max-ticks 400 --json");
    assert_same_json(at(done, "result"), keep_json(server, json_loads(printed, 0, NULL)));
    assert_true(json_number_value(at(done, "progress")) == 1);
    assert_same_json(at(done, "response.value"), at(done, "result"));
    assert_same_json(at(done, "metadata.value.progress"), at(done, "progress"));
    assert_same_json(get(server, format(server, "/v1/%s", text_at(done, "name"))), done);
    assert_same_json(post(server, path_of(server, done, ":cancel"), ""), done);
}

static void goes_on_from_a_worlds_present_or_past(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    step(server, "w", 20);
    post(server, "w/agents:apply", "{'select': {'teams': [1]}, 'effects': [{'damage': {'amount': 50}}]}");
    json_t *past = at(await_done(server, post(server, "w:matchup", "{'runs': 3, 'tick': 20}")), "result"),
           *now = at(await_done(server, post(server, "w:matchup", "{'runs': 3}")), "result");
    assert_int_equal(integer_at(past, "draws"), 3);
    assert_int_equal(integer_at(now, "teams.0.wins"), 3);
    assert_int_equal(tick_of(server, "w"), 20);
    assert_error(send_json(server, "POST", "w:matchup", "{'tick': 21}"), 400, "tick");

    write_file(format(server, "%s/replay", server->folder), download(server, "w/replay"));
    write_file(format(server, "%s/snapshot", server->folder), download(server, "w/snapshot"));
    const char *const files[] = {"replay --tick 20", "replay", "snapshot"};
    for (int i = 0; i < 3; i++) {
        const char *printed = shell_ok(server, format(server, "$MUSTER matchup $FOLDER/%s --runs 3 --json", files[i]));
        assert_same_json(keep_json(server, json_loads(printed, 0, NULL)), i == 0 ? past : now);
    }
    step(server, "w", 200);
    assert_error(send_json(server, "POST", "w:matchup", ""), 400, "start from an earlier");
}

static void runs_eight_at_most_and_cancels(void **state) {
    Server *server = *state;
    json_t *last = NULL;
    for (int i = 0; i < 8; i++) last = post(server, MATCHUPS, ENDLESS);
    assert_error(send_json(server, "POST", MATCHUPS, ENDLESS), 429, ":cancel");
    json_t *cancelled = post(server, path_of(server, last, ":cancel"), "");
    assert_true(json_is_true(at(cancelled, "done")));
    assert_string_equal(text_at(cancelled, "error.status"), "CANCELLED");
    assert_null(at(cancelled, "result"));
    assert_null(at(cancelled, "response"));
    json_t *quick = post(server, MATCHUPS, "{'scenario':" STANDOFF ",'runs':2,'maxTicks':5}");
    assert_int_equal(integer_at(await_done(server, quick), "result.unfinished"), 2);
    assert_same_json(get(server, path_of(server, last, "")), cancelled);
}

static void forgets_the_oldest_that_is_done(void **state) {
    Server *server = *state;
    const char *quick = "{'scenario':{},'runs':1,'maxTicks':1}";
    json_t *running = post(server, MATCHUPS, ENDLESS);
    json_t *oldest = await_done(server, post(server, MATCHUPS, quick));
    for (int i = 0; i < 255; i++) post(server, path_of(server, post(server, MATCHUPS, quick), ":cancel"), "");
    assert_error(send_json(server, "GET", path_of(server, oldest, ""), NULL), 404, "no such matchup");
    assert_true(json_is_false(at(get(server, path_of(server, running, "")), "done")));
    assert_int_equal(size_at(get(server, MATCHUPS), "matchups"), 256);
}

static void lists_them_by_id_in_pages(void **state) {
    Server *server = *state;
    assert_string_equal(download(server, MATCHUPS).bytes, "{\"matchups\":[]}\n");
    for (int i = 0; i < 4; i++) await_done(server, post(server, MATCHUPS, "{'scenario':{},'runs':1,'maxTicks':1}"));
    json_t *whole = get(server, MATCHUPS), *first = get(server, MATCHUPS "?pageSize=2");
    json_t *last = get(server, format(server, MATCHUPS "?pageSize=2&pageToken=%s", text_at(first, "nextPageToken")));
    assert_null(at(last, "nextPageToken"));
    json_array_extend(at(first, "matchups"), at(last, "matchups"));
    assert_same_json(at(first, "matchups"), at(whole, "matchups"));
    const char *previous_id = "";
    for (size_t i = 0; i < 4; i++) {
        json_t *listed = json_array_get(at(whole, "matchups"), i);
        assert_same_json(listed, get(server, path_of(server, listed, "")));
        assert_true(strcmp(previous_id, text_at(listed, "id")) < 0);
        previous_id = text_at(listed, "id");
    }
    assert_error(send_json(server, "GET", MATCHUPS "?pageToken=after_x", NULL), 400, "pageToken");
}

static void begins_once_for_a_request_id(void **state) {
    Server *server = *state;
    json_t *first = post(server, MATCHUPS "?requestId=a", ENDLESS);
    assert_same_json(post(server, MATCHUPS "?requestId=a", ENDLESS), first);
    assert_error(send_json(server, "POST", MATCHUPS "?requestId=a", "{'scenario':{}}"), 400, "different request");
}

static void refuses_bad_requests(void **state) {
    Server *server = *state;
    assert_error(send_json(server, "POST", MATCHUPS, "{}"), 400, "scenario");
    assert_error(send_json(server, "POST", MATCHUPS, "{'scenario':{},'runs':0}"), 400, "runs");
    assert_error(send_json(server, "POST", MATCHUPS, "{'scenario':{},'runs':100001}"), 400, "at most 100000");
    assert_error(send_json(server, "POST", MATCHUPS, "{'scenario':{},'against':{'sede':1}}"), 400, "against.sede");
    const char *crowd = "{'scenario':{'archetypes':{'a':{}},'spawns':[{'archetype':'a','count':11,'at':[9,9]}]}}";
    assert_error(send_json(server, "POST", MATCHUPS, crowd), 413, "scenario.");
    assert_error(send_json(server, "GET", MATCHUPS "/0", NULL), 404, "no such matchup");
    assert_error(send_json(server, "POST", MATCHUPS "/x:cancel", ""), 404, "no such matchup");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(gives_the_result_of_the_command_line, ""),
        SERVER_TEST(goes_on_from_a_worlds_present_or_past, ""),
        SERVER_TEST(runs_eight_at_most_and_cancels, ""),
        SERVER_TEST(forgets_the_oldest_that_is_done, "--threads 1"),
        SERVER_TEST(begins_once_for_a_request_id, ""),
        SERVER_TEST(lists_them_by_id_in_pages, ""),
        SERVER_TEST(refuses_bad_requests, "--max-agents 10"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
