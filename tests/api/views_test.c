/* These tests check the JSON of a real world, and of the results of its commands. */
#include "api/views/views.h"
#include "helpers.h"
#include "sample_world.h"

static void assert_view(json_t *view, const char *expected) {
    assert_json(view, expected);
    json_decref(view);
}

static void a_world_shows_the_teams_that_have_played(void **state) {
    (void)state;
    MusterWorld *world = make_world("{'seed': 7, 'size': [20.5, 30], 'spawns': [{'team': 3, 'count': 2}]}");
    MusterSummary summary = muster_world_summary(world);
    assert_view(
        api_view_world(&(ApiWorldStatus){"a", NULL, 2, true, 0.35}, muster_world_scenario(world), &summary),
        "{'id': 'a', 'description': '', 'epoch': 2, 'tick': 0, 'running': true, 'speed': 0.35, 'rules': 2,"
        " 'tickRate': 20,"
        " 'seed': 7, 'size': [20.5, 30], 'terrainRevision': 0, 'outcome': null,"
        " 'teams': [{'team': 3, 'alive': 2, 'dead': 0, 'health': 200, 'kills': 0, 'damage': 0, 'score': 0,"
        " 'friendlyKills': 0, 'friendlyDamage': 0, 'damageTaken': 0, 'fallKills': 0, 'shieldDamage': 0, 'healing': 0}],"
        " 'agentCount': 2, 'fxHostCount': 0, 'skipped': {'agents': 0, 'fxHosts': 0, 'projectiles': 0}}");
    muster_world_destroy(world);
}

static void an_agent_shows_its_floats_as_they_were_given(void **state) {
    (void)state;
    MusterWorld *world = make_world("{'archetypes': {'a': {'health': {'max': 45.35}}},"
                                    " 'spawns': [{'archetype': 'a', 'positions': [[9.1, 10.7]]}]}");
    MusterAgent agent;
    assert_true(muster_world_agent(world, 1, &agent));
    json_t *view = api_view_agent(&agent, muster_world_scenario(world));
    assert_json(at(view, "archetype"), "'a'");
    assert_json(at(view, "position"), "[9.1, 10.7, 0]");
    assert_json(at(view, "health"), "45.35");
    assert_json(at(view, "order"), "null");
    json_decref(view);
    muster_world_destroy(world);
}

static void assert_reply(MusterWorld *world, MusterCommandType type, const char *body, const char *expected) {
    ApiBuffer text = {0};
    api_write_results(&text, type, 0, apply_command(world, type, body), NULL);
    assert_view(parse_written(&text), expected);
}

static void each_command_has_its_reply(void **state) {
    (void)state;
    MusterWorld *world = make_world("{'obstacles': [{'circle': [50, 50, 5]}]}");
    assert_reply(world, MUSTER_COMMAND_SPAWN, "{'spawns': [{'count': 2}, {'at': [51, 50]}]}",
                 "{'tick': 0, 'groups': [{'firstId': 1, 'count': 2}, {'firstId': 3, 'count': 1}],"
                 " 'warnings': ['spawns[1]: 1 of its agents were moved, out of obstacles or onto the field']}");
    assert_reply(world, MUSTER_COMMAND_ORDER, "{'orders': [{'agents': [1, 9], 'type': 'HOLD'}]}",
                 "{'tick': 0, 'results': [{'applied': 1, 'rejected': [{'uniqueId': 9, 'reason': 'NOT_FOUND'}]}],"
                 " 'warnings': []}");
    assert_reply(world, MUSTER_COMMAND_DESPAWN, "{'team': 0}",
                 "{'tick': 0, 'applied': 3, 'rejected': [], 'warnings': []}");
    assert_reply(world, MUSTER_COMMAND_SPAWN_FX, "{'hosts': [{'config': {'quantity': 2}, 'position': [1, 1]}]}",
                 "{'tick': 0, 'ids': [1, 2], 'warnings': []}");
    assert_reply(world, MUSTER_COMMAND_DESPAWN_FX, "{'hosts': [2, 3]}",
                 "{'tick': 0, 'applied': 1, 'rejected': [{'id': 3, 'reason': 'NOT_FOUND'}], 'warnings': []}");
    muster_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_shows_the_teams_that_have_played),
        cmocka_unit_test(an_agent_shows_its_floats_as_they_were_given),
        cmocka_unit_test(each_command_has_its_reply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
