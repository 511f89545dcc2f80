/* Worlds and their agents, from creation to deletion. */
#include "harness/harness.h"

#include <string.h>

static void a_duel_ends_in_a_draw(void **state) {
    Server *server = *state;
    json_t *world = create_from(server, "duel", DUEL, "{}");
    assert_int_equal(integer_at(world, "epoch"), 1);
    assert_int_equal(integer_at(world, "agentCount"), 2);
    assert_true(json_is_null(at(world, "outcome")));

    json_t *reply = post(server, "duel:step", "{'untilOutcome': true, 'events': {'types': ['hit'], 'agents': [1]}}");
    assert_int_equal(integer_at(reply, "world.tick"), 188);
    assert_true(json_is_null(at(reply, "world.outcome.winner")));
    assert_int_equal(size_at(reply, "events"), 11);
    for (int i = 0; i < 10; i++) assert_int_equal(integer_at(reply, format(server, "events.%d.tick", i)), 8 + 20 * i);
    assert_string_equal(text_at(reply, "events.10.type"), "outcome");
    assert_same_json(get(server, "duel"), at(reply, "world"));
    assert_int_equal(integer_at(post(server, "duel:step", "{'untilOutcome': true}"), "world.tick"), 188);
    assert_contains(shell_ok(server, "$MUSTER run " DUEL " --json"), hash_of(server, "duel"));
}

static void a_scenario_warns_of_agents_that_were_moved(void **state) {
    json_t *world =
        post(*state, "/v1/worlds", "{'obstacles': [{'circle': [100, 101, 5]}], 'spawns': [{'at': [9, 9]}, {}]}");
    assert_int_equal(size_at(world, "warnings"), 1);
    assert_contains(text_at(world, "warnings.0"), "spawns[1]: 1 of its agents were moved");
}

static void worlds_are_listed_by_page_and_deleted(void **state) {
    Server *server = *state;
    for (int i = 4; i >= 0; i--)
        post(server, "/v1/worlds", format(server, "{'id': 'w%d', 'durable': %s}", i, i % 2 ? "true" : "false"));
    assert_error(send_json(server, "POST", "/v1/worlds", "{'id': 'w1'}"), 409, "w1");
    assert_error(send_json(server, "POST", "/v1/worlds", ""), 429, "--max-worlds");

    json_t *page = get(server, "/v1/worlds?pageSize=2");
    assert_string_equal(text_at(page, "worlds.1.id"), "w1");
    assert_int_equal(send_json(server, "DELETE", "w1", NULL).status, 200);
    page = get(server, format(server, "/v1/worlds?page_size=3&pageToken=%s", text_at(page, "nextPageToken")));
    assert_string_equal(text_at(page, "worlds.0.id"), "w2");
    assert_int_equal(size_at(page, "worlds"), 3);
    assert_null(at(page, "nextPageToken"));

    assert_error(send_json(server, "GET", "w1", NULL), 404, "w1");
    assert_int_equal(tick_of(server, text_at(post(server, "/v1/worlds", ""), "id")), 0);
}

static void a_running_world_follows_the_clock_until_paused(void **state) {
    Server *server = *state;
    create_from(server, "w", SKIRMISH, "{'speed': 20}");
    assert_true(json_is_true(at(post(server, "w:run", ""), "running")));
    assert_error(send_json(server, "POST", "w:step", ""), 400, ":pause");
    AWAIT(tick_of(server, "w") >= 50);
    int tick = (int)integer_at(post(server, "w:pause", ""), "tick");

    create_from(server, "stepped", SKIRMISH, "{}");
    step(server, "stepped", tick);
    assert_string_equal(hash_of(server, "w"), hash_of(server, "stepped"));
}

static void a_reset_keeps_patches_and_takes_a_seed(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 1, ""));
    const char *first_hash = hash_of(server, "w");
    play(server, "w", 1, 30);
    Response patched =
        send_json(server, "PATCH", "w", "{'description': 'new', 'speed': 3, 'archetypes': {'guard': {'score': 7}}}");
    assert_string_equal(text_at(patched.json, "description"), "new");
    assert_error(send_json(server, "PATCH", "w", "{'description': 'lost', 'archetypes': {'guard': {'scor': 1}}}"), 400,
                 "score");

    json_t *world = post(server, "w:reset", "{'seed': 5}");
    assert_int_equal(integer_at(world, "epoch"), 2);
    assert_int_equal(integer_at(world, "tick"), 0);
    json_t *scenario = get(server, "w/scenario");
    assert_int_equal(integer_at(scenario, "seed"), 5);
    assert_string_equal(text_at(scenario, "description"), "new");
    assert_int_equal(integer_at(scenario, "archetypes.guard.score"), 7);
    assert_int_equal(integer_at(scenario, "archetypes.guard.defence.armor"), 2);
    assert_string_not_equal(hash_of(server, "w"), first_hash);

    json_object_set_new(scenario, "id", json_string("again"));
    post(server, "/v1/worlds", keep(server, json_dumps(scenario, 0)));
    assert_string_equal(hash_of(server, "again"), hash_of(server, "w"));
}

static void agents_are_spawned_ordered_and_despawned(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w', 'archetypes': {'scout': {}}}");
    json_t *reply = post(
        server, "w/agents:spawn",
        "{'spawns': [{'count': 600, 'at': [50, 50]}, {'archetype': 'scout', 'team': 1, 'positions': [[150, 150]]}]}");
    assert_int_equal(integer_at(reply, "groups.1.firstId"), 601);
    assert_int_equal(size_at(get(server, "w/agents?team=0"), "agents"), 600);
    assert_int_equal(integer_at(get(server, "w/agents?archetype=scout"), "agents.0.uniqueId"), 601);
    assert_int_equal(size_at(get(server, "w/agents?area=140,140,160,160"), "agents"), 1);
    json_t *page = get(server, "w/agents?team=0&pageSize=300");
    page = get(server, format(server, "w/agents?team=0&pageSize=300&pageToken=%s", text_at(page, "nextPageToken")));
    assert_int_equal(integer_at(page, "agents.0.uniqueId"), 301);
    assert_null(at(page, "nextPageToken"));

    reply = post(server, "w:step",
                 "{'ticks': 60, 'expectedTick': 0, 'events': {'types': 'move', 'teams': [1]},"
                 " 'orders': [{'agents': [601, 999], 'type': 'MOVE_TO', 'to': [155, 150]}]}");
    assert_int_equal(integer_at(reply, "results.0.applied"), 1);
    assert_int_equal(integer_at(reply, "results.0.rejected.0.uniqueId"), 999);
    assert_string_equal(text_at(reply, "events.1.state"), "ARRIVED");
    assert_error(send_json(server, "POST", "w:step", "{'expectedTick': 0}"), 409, "tick 60");

    assert_int_equal(integer_at(post(server, "w/agents:command", "{'orders': [{'team': 1, 'type': 'HOLD'}]}"), "tick"),
                     60);
    assert_string_equal(text_at(get(server, "w/agents/601"), "order.type"), "HOLD");
    assert_int_equal(integer_at(post(server, "w/agents:despawn", "{'team': 1}"), "applied"), 1);
    step(server, "w", 1);
    assert_error(send_json(server, "GET", "w/agents/601", NULL), 404, "agent");
    assert_error(send_json(server, "GET", "w/agents/4294967297", NULL), 404, "agent");
}

static void hosts_and_projectiles_are_listed(void **state) {
    Server *server = *state;
    post(
        server, "/v1/worlds",
        "{'id': 'w', 'archetypes': {'bow': {'attack': {'mode': 'PROJECTILE', 'range': 9}, 'projectile': {'speed': 2}}},"
        " 'spawns': [{'archetype': 'bow', 'count': 3, 'at': [50, 50]}, {'team': 1, 'at': [58, 50], 'archetype': "
        "'bow'}]}");
    json_t *reply = post(server, "w/fxHosts:spawn",
                         "{'hosts': [{'config': {'quantity': 300, 'subTypeIndex': 999}, 'ownerId': 1}]}");
    assert_int_equal(size_at(reply, "ids"), 300);
    assert_contains(text_at(reply, "warnings.0"), "subTypeIndex");
    long long first = integer_at(reply, "ids.0");
    step(server, "w", 20);

    json_t *page = get(server, "w/fxHosts?pageSize=256");
    assert_int_equal(
        size_at(get(server, format(server, "w/fxHosts?pageToken=%s", text_at(page, "nextPageToken"))), "fxHosts"), 44);
    assert_same_json(get(server, format(server, "w/fxHosts/%lld", first)), at(page, "fxHosts.0"));
    assert_int_equal(
        integer_at(post(server, "w/fxHosts:despawn", format(server, "{'hosts': [%lld]}", first)), "applied"), 1);
    step(server, "w", 1);
    assert_int_equal(integer_at(get(server, "w/pools"), "networkedFxHosts.idle"), 1);
    assert_error(send_json(server, "GET", format(server, "w/fxHosts/%lld", first), NULL), 404, "host");

    page = get(server, "w/projectiles?pageSize=3");
    assert_int_equal(size_at(get(server, format(server, "w/projectiles?pageToken=%s", text_at(page, "nextPageToken"))),
                             "projectiles"),
                     1);
    reply = post(server, "/v1/fxConfigs:migrate", "{'configs': [{'SubType': 'SubType3'}]}");
    assert_int_equal(integer_at(reply, "configs.0.subTypeIndex"), 3);
}

static OpenRequest *begin_endless_step(Server *server, const char *id) {
    int tick = tick_of(server, id);
    OpenRequest *pending = begin_post(server, format(server, "%s:step", id), "{'ticks': 900000000}");
    AWAIT(tick_of(server, id) > tick);
    return pending;
}

static void a_long_step_holds_nothing_up(void **state) {
    Server *server = *state;
    create_from(server, "long", SKIRMISH, "{}");
    create_from(server, "other", DUEL, "{}");
    OpenRequest *pending = begin_endless_step(server, "long");
    assert_int_equal(integer_at(step(server, "other", 5), "tick"), 5);
    assert_int_equal(strlen(hash_of(server, "long")), 16);
    post(server, "long/agents:spawn", "{'spawns': [{}]}");
    int tick = (int)integer_at(post(server, "long:pause", ""), "tick");
    assert_error(finish_request(pending), 409, format(server, "tick %d ", tick));

    /* A step waits for the one before, so this one returns only if hanging up has ended that. */
    close_request(begin_endless_step(server, "long"));
    step(server, "long", 1);

    pending = begin_endless_step(server, "long");
    assert_int_equal(send_json(server, "DELETE", "long", NULL).status, 200);
    assert_error(finish_request(pending), 409, "deletion");

    pending = begin_endless_step(server, "other");
    server_stop(server);
    assert_error(finish_request(pending), 503, "shutting down");
}

static void a_tick_without_memory_pauses_the_world_before_it(void **state) {
    Server *server = *state;
    const char *keys = "'size': [4000, 4000], 'speed': 100, 'spawns': [{'count': 9}, {'count': 1000000, 'atTick': 12}]";
    for (const char **id = (const char *[]){"run", "stepped", "reference", NULL}; *id; id++) {
        post(server, "/v1/worlds", format(server, "{'id': '%s', %s}", *id, keys));
    }
    step(server, "reference", 11);
    post(server, "run:run", "");
    AWAIT(json_is_false(at(get(server, "run"), "running")) && tick_of(server, "run") == 11);
    assert_error(send_json(server, "POST", "stepped:step", "{'ticks': 20}"), 429, "memory");
    assert_string_equal(hash_of(server, "run"), hash_of(server, "reference"));
    assert_string_equal(hash_of(server, "stepped"), hash_of(server, "reference"));
    assert_contains(shell_ok(server, "cat $FOLDER/log"), "world run is paused at tick 11");
}

static void a_scenario_file_is_served_once(void **state) {
    Server *server = *state;
    step(server, "duel", 7);
    AWAIT(strstr(shell_ok(server, "cat $FOLDER/log"), format(server, "curl -N %s\n", url_of(server, "duel/events"))));
    server_stop(server);
    server_start(server);
    assert_int_equal(size_at(get(server, "/v1/worlds"), "worlds"), 1);
    assert_int_equal(tick_of(server, "duel"), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_duel_ends_in_a_draw, "--data :memory:"),
        SERVER_TEST(a_scenario_warns_of_agents_that_were_moved, "--data :memory:"),
        SERVER_TEST(worlds_are_listed_by_page_and_deleted, "--max-worlds 5"),
        SERVER_TEST(a_running_world_follows_the_clock_until_paused, ""),
        SERVER_TEST(a_reset_keeps_patches_and_takes_a_seed, ""),
        SERVER_TEST(agents_are_spawned_ordered_and_despawned, ""),
        SERVER_TEST(hosts_and_projectiles_are_listed, ""),
        SERVER_TEST(a_long_step_holds_nothing_up, "--threads 1"),
        SERVER_TEST(a_long_step_holds_nothing_up, "--data :memory:"),
        SERVER_TEST(a_tick_without_memory_pauses_the_world_before_it, "--max-memory-mib 32"),
        SERVER_TEST(a_scenario_file_is_served_once, DUEL),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
