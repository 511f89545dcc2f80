/* Envs as a resource: their limits, tokens and retries, and their place in a cluster. tests/python/test_multi_agent.py
 * checks what their arrays hold. */
#include "harness/replicas.h"
#include "harness/seats.h"

#include <string.h>

#define ARMIES                                                                                                         \
    "'scenario': {'size': [30, 30], 'maxTicks': 40, 'spawns': [{'count': 2, 'area': [5, 5, 10, 10]},"                  \
    "{'team': 1, 'count': 2, 'area': [10, 10, 15, 15]}]}"
#define ATTACK "{'actions': [6, 6, 6, 6]}"

static const char *create(Server *server, const char *keys) {
    return format(server, "/v1/%s", text_at(post(server, "/v1/envs", format(server, "{%s}", keys)), "name"));
}

static Response call(Server *server, const char *env, const char *verb, const char *body) {
    return send_json(server, "POST", format(server, "%s:%s", env, verb), body);
}

static bool are_alike(ApiBuffer left, ApiBuffer right) {
    return left.size == right.size && memcmp(left.bytes, right.bytes, left.size) == 0;
}

static ApiBuffer batch_of(Server *server, const char *env) {
    return download(server, format(server, "%s/batch", env));
}

static void bad_actions_are_named_and_step_nothing(void **state) {
    Server *server = *state;
    const char *env = create(server, ARMIES ", 'battles': 2"), *path = format(server, "%s:step", env);
    ApiBuffer before = batch_of(server, env);
    assert_int_equal(before.size, integer_at(get(server, env), "batchBytes"));
    assert_error(call(server, env, "step", "{'actions': [1, 1, 1]}"), 400, "actions: has 3 items; give 4");
    assert_error(call(server, env, "step", "{'actions': [1, 1, 8, 1]}"), 400,
                 "actions[1][0]: is 8; give an action from 0 to 7");
    assert_error(call(server, env, "step", ""), 400, "has 0 bytes; give 16");
    assert_error(call(server, env, "reset", "{'battles': [2]}"), 400, "battles[0]");
    assert_error(call(server, env, "reset", "{'seeds': [1]}"), 400, "seeds: has 1 items; give 2");
    server->header = "Content-Type: application/octet-stream";
    int32_t actions[] = {-1, 1, 1, 1};
    assert_error(send_bytes(server, "POST", path, (ApiBuffer){(char *)actions, .size = 16}), 400,
                 "actions[0][0]: is -1");
    assert_error(send_bytes(server, "POST", path, (ApiBuffer){(char *)actions, .size = 15}), 400, "has 15 bytes");
    assert_true(are_alike(batch_of(server, env), before));
}

static void a_retry_does_nothing_twice(void **state) {
    Server *server = *state;
    const char *env = create(server, ARMIES ", 'battles': 2, 'requestId': 'a'");
    assert_string_equal(create(server, ARMIES ", 'battles': 2, 'requestId': 'a'"), env);
    ApiBuffer first = call(server, env, "step?requestId=1", ATTACK).body;
    assert_true(are_alike(call(server, env, "step?requestId=1", ATTACK).body, first));
    assert_error(call(server, env, "step?requestId=1", "{'actions': [1, 1, 1, 1]}"), 400, "requestId");
    assert_false(are_alike(call(server, env, "step?requestId=2", ATTACK).body, first));
    assert_int_equal(send_json(server, "DELETE", env, NULL).status, 200);
    assert_error(call(server, env, "step", ATTACK), 404, "no such env");
}

static void the_servers_limits_apply(void **state) {
    Server *server = *state;
    assert_error(send_json(server, "POST", "/v1/envs", "{" ARMIES ", 'battles': 5001}"), 413, "give at most 5000");
    assert_error(send_json(server, "POST", "/v1/envs", "{" ARMIES ", 'battles': 5000}"), 429, "memory");
    assert_error(send_json(server, "POST", "/v1/envs", "{" ARMIES ", 'teams': [3]}"), 400, "teams: has team 3");
    assert_error(send_json(server, "POST", "/v1/envs", "{" ARMIES ", 'armies': {'defualt': 1}}"), 400, "did you mean");
    assert_error(send_json(server, "POST", "/v1/envs", "{'scenario': {'rules': 1}}"), 400, "scenario.rules");
    assert_error(send_json(server, "POST", "/v1/envs", "{'scenario': {'spawns': [{'at': [900, 9]}]}}"), 400,
                 "scenario.spawns[0].at");
    create(server, ARMIES ", 'battles': 100, 'idleSeconds': 1");
    AWAIT(size_at(get(server, "/v1/envs"), "envs") == 0);
}

static void an_env_that_runs_out_of_memory_needs_a_reset(void **state) {
    Server *server = *state;
    const char *env = create(server, "'scenario': {'size': [2000, 2000], 'spawns': [{}, {'team': 1, 'count': 2000000,"
                                     "'formation': 'SCATTER', 'atTick': 9}]}");
    assert_int_equal(call(server, env, "step", "{'actions': [1]}").status, 200);
    assert_error(call(server, env, "step", "{'actions': [1]}"), 429, "memory");
    assert_error(call(server, env, "step", "{'actions': [1]}"), 400, "reset all its battles");
    assert_int_equal(call(server, env, "reset", "").status, 200);
    assert_int_equal(call(server, env, "step", "{'actions': [1]}").status, 200);
}

static void any_replica_leads_to_the_env_and_only_for_the_servers_token(void **state) {
    const Replicas *cluster = *state;
    Server *gateway = cluster->gateway;
    const char *env = create(cluster->replicas[0], ARMIES ", 'battles': 2");
    assert_int_equal(call(cluster->replicas[1], env, "step", ATTACK).status, 307);
    assert_int_equal(size_at(get(cluster->replicas[1], "/v1/envs"), "envs"), 1);
    post(gateway, format(gateway, "%s:watch", env), "{'id': 'w', 'battle': 1}");
    for (int i = 0; i < 7; i++) assert_int_equal(call(gateway, env, "step", ATTACK).status, 200);
    assert_int_equal(integer_at(get(gateway, "w"), "epoch"), 2);
    assert_int_equal(tick_of(gateway, "w"), 16);

    const char *token = text_at(post(gateway, "w/tokens", "{'role': 'VIEWER'}"), "token");
    assert_int_equal(send_as(gateway, format(gateway, "Authorization: Bearer %s", token), "GET", env, NULL).status,
                     403);
    assert_int_equal(send_json(gateway, "DELETE", "w", NULL).status, 200);
    assert_int_equal(call(gateway, env, "step", ATTACK).status, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(bad_actions_are_named_and_step_nothing, ""),
        SERVER_TEST(a_retry_does_nothing_twice, ""),
        SERVER_TEST(the_servers_limits_apply, "--max-agents 20000 --max-memory-mib 32"),
        SERVER_TEST(an_env_that_runs_out_of_memory_needs_a_reset, "--max-memory-mib 32"),
        CLUSTER_TEST(any_replica_leads_to_the_env_and_only_for_the_servers_token, "--lease-seconds 60"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
