/* Selectors and effects over HTTP: the routes that take them, what shows their state, and copies of a world. */
#include "harness/seats.h"

#define SCHOOL                                                                                                         \
    "'size': [60, 20], 'seats': {'red': {'teams': [0]}}, 'fog': true, 'alliances': [[0, 2]], 'receivers': {'hud': "    \
    "{}},"                                                                                                             \
    " 'statuses': {'burning': {'maxStacks': 3, 'effects': [{'damage': {'amount': 1}}]}, 'awed': {'duration': -1}},"    \
    " 'archetypes': {'default': {'attack': {'enable': false}, 'chase': {'enable': false}},"                            \
    "  'mage': {'tags': ['robed'], 'attack': {'enable': false}, 'chase': {'enable': false}, 'shield': {'max': 30}, "   \
    "'energy': {'max': 50}, 'abilities': {"                                                                            \
    "   'zap': {'range': 9, 'cooldown': 2, 'energy': 20, 'effects': [{'damage': {'amount': 7}}]}, 'blink': {'range': " \
    "9, 'effects': [{'teleport': {}}]}}}},"                                                                            \
    " 'spawns': [{'archetype': 'mage', 'positions': [[5, 5], [5, 9]]}, {'team': 1, 'positions': [[10, 5], [55, 5], "   \
    "[38, 5]]},"                                                                                                       \
    "  {'team': 2, 'positions': [[35, 5]]}]"

static void create_school(Server *server) {
    post(server, "/v1/worlds", "{'id': 'w', " SCHOOL "}");
    step(server, "w", 1);
}

static void assert_json(Server *server, const json_t *json, const char *expected) {
    char *text = keep(server, json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY));
    for (char *letter = text; *letter; letter++)
        if (*letter == '"') *letter = '\'';
    assert_string_equal(text, expected);
}

static void effects_land_in_the_next_tick_and_show_in_agents_and_observations(void **state) {
    Server *server = *state;
    create_school(server);
    const char *body = "{'select': {'tags': ['robed'], 'limit': 1}, 'sourceId': 3, 'requestId': 'once',"
                       " 'effects': [{'damage': {'amount': 12}}, {'status': 'burning'}, {'status': 'burning'}]}";
    assert_json(server, post(server, "w/agents:apply", body), "{'tick':1,'applied':1,'warnings':[]}");
    post(server, "w/agents:apply", body);
    assert_int_equal(integer_at(get(server, "w/agents/1"), "shield"), 30);
    json_t *reply = post(server, "w:step",
                         "{'orderColumns': {'uniqueId': [2], 'ability': 'zap', 'targetId': 3}, 'events': {'types': "
                         "['hit'], 'agents': [1]},"
                         " 'observe': {'fields': ['shield', 'energy', 'statuses', 'cooldowns']}}");
    assert_string_equal(text_at(reply, "events.0.causerKind"), "EFFECT");
    assert_int_equal(integer_at(reply, "events.0.instigatorId"), 3);
    assert_int_equal(integer_at(reply, "events.0.shieldDealt"), 12);
    assert_int_equal(integer_at(reply, "world.teams.1.shieldDamage"), 12);
    assert_json(server, at(reply, "observation"),
                "{'tick':2,'uniqueId':[1,2,3,4,5,6],'shield':[18,30,0,0,0,0],'energy':[50,30,0,0,0,0],"
                "'statuses':[2,0,0,0,0,0],'cooldown0':[0,0,0,0,0,0],'cooldown1':[0,39,0,0,0,0]}");
    assert_json(server, at(get(server, "w/agents/1"), "statuses"), "[{'name':'burning','stacks':2,'endTick':102}]");
    assert_json(server, at(get(server, "w/agents/2"), "cooldowns.1"), "{'name':'zap','readyTick':42}");
    assert_null(at(get(server, "w/agents/3"), "shield"));
    assert_null(at(get(server, "w/observation"), "shield"));
}

static void effects_that_wait_are_in_every_copy(void **state) {
    Server *server = *state;
    create_school(server);
    post(server, "w/agents:apply", "{'select': {'teams': [1]}, 'effects': [{'status': 'burning'}, {'convert': 2}]}");
    post(server, "w:fork", "{'id': 'fork'}");
    post_bytes(server, "/v1/worlds:import?id=snapshot", download(server, "w/snapshot"));
    post_bytes(server, "/v1/worlds:import?id=replay", download(server, "w/replay"));
    server_kill(server);
    server_start(server);
    assert_json(server, at(step(server, "w", 50), "outcome"),
                "{'winner':0,'winners':[0,2],'tick':2,'reason':'LAST_TEAM_STANDING'}");
    static const char *const copies[] = {"fork", "snapshot", "replay"};
    for (int i = 0; i < 3; i++) {
        step(server, copies[i], 50);
        assert_string_equal(hash_of(server, copies[i]), hash_of(server, "w"));
    }
}

static void orders_despawns_and_bindings_take_a_selector(void **state) {
    Server *server = *state;
    create_school(server);
    assert_int_equal(integer_at(post(server, "w/agents:command",
                                     "{'orders': [{'select': {'archetypes': ['mage']}, 'type': 'HOLD'}]}"),
                                "results.0.applied"),
                     2);
    assert_int_equal(
        integer_at(post(server, "w/agents:bind", "{'select': {'area': [30, 0, 60, 20]}, 'receiver': 'hud'}"),
                   "applied"),
        3);
    assert_string_equal(text_at(get(server, "w/agents/6"), "receiver"), "hud");
    assert_int_equal(integer_at(post(server, "w/agents:despawn", "{'select': {'beam': [0, 5, 20, 5, 1]}}"), "applied"),
                     2);
    assert_json(server, post(server, "w/agents:query", "{'select': {}}"), "{'tick':1,'agents':[2,4,5,6]}");
}

static void a_seat_queries_what_its_side_sees_and_orders_only_its_own(void **state) {
    Server *server = *state;
    create_school(server);
    const char *red = take_seat(server, "w", "red");
    json_t *enemies = json_of(send_as(server, red, "POST", "w/agents:query", "{'select': {'relation': 'ENEMY'}}"));
    assert_json(server, at(enemies, "agents"), "[3,5]");
    assert_error(send_as(server, red, "POST", "w/agents:query", "{'select': {}, 'sourceId': 4}"), 400, "no agent 4");
    assert_error(send_as(server, red, "POST", "w/agents:apply", "{'select': {}, 'effects': [{'heal': {}}]}"), 403, "");
    assert_error(send_as(server, red, "POST", "w:step", "{'orders': [{'agents': [6], 'type': 'HOLD'}]}"), 403, "");
    json_t *reply =
        json_of(send_as(server, red, "POST", "w:step",
                        "{'orders': [{'select': {}, 'type': 'HOLD'}, {'select': {'teams': [1, 2]}, 'type': 'HOLD'}]}"));
    assert_json(server, at(reply, "results"), "[{'applied':2,'rejected':[]},{'applied':0,'rejected':[]}]");
}

static void mistakes_name_the_field_and_the_nearest_name(void **state) {
    Server *server = *state;
    create_school(server);
    const char *before = hash_of(server, "w");
    static const char *const cases[][3] = {
        {"w/agents:apply", "{'select': {}, 'effects': [{'heal': {}}, {'status': 'burnin'}]}",
         "effects[1].status: there is no status named \"burnin\"; did you mean \"burning\""},
        {"w/agents:apply", "{'select': {}, 'effects': [{'heal': {}, 'status': 'awed'}]}", "an object of its own"},
        {"w/agents:apply", "{'effects': [{'heal': {}}]}", "select: is missing"},
        {"w/agents:query", "{'select': {'tags': ['robe']}}", "did you mean \"robed\""},
        {"w/agents:query", "{'select': {'relation': 'ALLY'}}", "sourceId"},
        {"w:step", "{'orders': [{'team': 0, 'type': 'CAST', 'ability': 'zapp'}]}", "did you mean \"zap\""},
        {"w:step", "{'orderColumns': {'uniqueId': [1], 'ability': 'blnk'}}", "did you mean \"blink\""},
        {"/v1/worlds", "{'alliances': [[0, 1], [1, 2]]}", "alliances[1]"},
        {"/v1/worlds", "{'rules': 1, 'alliances': [[0, 1]]}", "rules 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_error(send_json(server, "POST", cases[i][0], cases[i][1]), 400, cases[i][2]);
    assert_string_equal(hash_of(server, "w"), before);
    json_t *world = post(server, "/v1/worlds",
                         "{'archetypes': {'a': {'tags': ['armored'], 'damage': {'bonus': {'armoured': 5}}}}}");
    assert_contains(keep(server, json_dumps(at(world, "warnings"), 0)), "did you mean");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(effects_land_in_the_next_tick_and_show_in_agents_and_observations, ""),
        SERVER_TEST(effects_that_wait_are_in_every_copy, ""),
        SERVER_TEST(orders_despawns_and_bindings_take_a_selector, ""),
        SERVER_TEST(a_seat_queries_what_its_side_sees_and_orders_only_its_own, ""),
        SERVER_TEST(mistakes_name_the_field_and_the_nearest_name, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
