/* This file holds the sample scenarios, and the helpers that make and step worlds from them. */
#include "sample_world.h"

#include "api/codec/command.h"
#include "helpers.h"

const char sample_scenario[] =
    "{'size': [60, 60], 'maxTicks': 200, 'alliances': [[1, 2]], 'statuses': {'calm': {'duration': 1}},"
    " 'counters': {'gold': 1}, 'triggers': [{'when': {'all': [{'not': {'tick': 9}}]}, 'do': [{'add': {'counter': "
    "'gold'}}]}], 'archetypes': {"
    " 'mage': {'attack': {'mode': 'PROJECTILE', 'range': 6}, 'damage': {'amount': 30.35, 'critProbability': 0.3},"
    "          'debuffs': {'slow': {}, 'launch': {'speed': 3}, 'damageOverTime': {}},"
    "          'appear': {'fx': [{'niagaraAsset': '/Game/Aura', 'cascadeAsset': '/Game/Old', 'attached': true}]}},"
    " 'guard': {'patrol': {}, 'reinforce': {}, 'trace': {'radius': 4}, 'death': {'fx': [{'lifeSpan': 0.5}]}},"
    " 'monk': {'shield': {'max': 5}, 'energy': {'max': 9}, 'abilities': {'pray': {'autocast': true, 'castTime': 0.1,"
    "          'cooldown': 3, 'effects': [{'heal': {}}, {'status': 'calm'}, {'convert': 2}]}}},"
    " 'sleeper': {'sleep': {}}},"
    " 'spawns': [{'archetype': 'mage', 'count': 4, 'at': [20, 30], 'order': {'type': 'ATTACK_MOVE', 'to': [40, 30]}},"
    "            {'archetype': 'guard', 'team': 1, 'count': 9, 'at': [38, 30]},"
    "            {'archetype': 'monk', 'team': 1, 'at': [28, 30], 'health': 0.5},"
    "            {'archetype': 'sleeper', 'team': 1, 'at': [32, 30]}]}";

MusterWorld *make_world(const char *scenario_text) {
    json_t *json = parse(scenario_text);
    MusterScenario scenario;
    MusterError error;
    assert_ok(api_decode(&muster_scenario_schema, json, &scenario, NULL, &error), &error);
    MusterWorld *world = muster_world_create(&scenario, &(MusterRuntime){0}, &error);
    assert_ok(world, &error);
    muster_value_free(&muster_scenario_schema, &scenario);
    json_decref(json);
    return world;
}

const MusterEvents *step_world(MusterWorld *world) {
    MusterError error;
    const MusterEvents *events = muster_world_step(world, &error);
    assert_ok(events, &error);
    return events;
}

MusterResults apply_command(MusterWorld *world, MusterCommandType type, const char *body_text) {
    json_t *body = parse(body_text);
    MusterCommand command;
    MusterResults results;
    MusterError error;
    assert_ok(api_decode_command_body(type, body, &command, NULL, &error), &error);
    assert_ok(muster_world_apply(world, &command, &results, &error), &error);
    muster_command_free(&command);
    json_decref(body);
    return results;
}

const char crowd_scenario[] =
    "{'size': [240, 120], 'archetypes': {"
    " 'blind': {'trace': {'radius': 0}, 'health': {'max': 10}}, 'scout': {'trace': {'radius': 25}},"
    " 'mage': {'trace': {'radius': 6}, 'attack': {'mode': 'PROJECTILE', 'range': 6}, 'damage': {'amount': 40},"
    "          'debuffs': {'launch': {'speed': 3}}, 'appear': {'fx': [{'attached': true, 'lifeSpan': 100}]}}},"
    " 'spawns': [{'archetype': 'mage', 'count': 150, 'area': [0, 0, 150, 120]},"
    "            {'archetype': 'scout', 'count': 2, 'area': [0, 0, 240, 120]},"
    "            {'archetype': 'mage', 'team': 1, 'count': 150, 'area': [90, 0, 240, 120]},"
    "            {'archetype': 'blind', 'team': 15, 'count': 60, 'area': [0, 0, 240, 120], 'everyTicks': 25, 'times': "
    "8}]}";
