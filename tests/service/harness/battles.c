/* Seeded scenarios and commands. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static int roll(unsigned *seed, int low, int high) {
    return low + rand_r(seed) % (high - low + 1);
}

static const char *archetypes(Server *server, unsigned *seed) {
    static const char *const motions[] = {"TRACKING", "STRAIGHT", "BALLISTIC"};
    int health = roll(seed, 20, 60), motion = roll(seed, 0, 2), splash = roll(seed, 1, 4), life = roll(seed, 2, 6);
    return format(
        server,
        "{'knight': {'health': {'max': %d}, 'reinforce': {}, 'damage': {'critProbability': 0.3},"
        "  'appear': {'delay': 0.1, 'duration': 0.2, 'fx': [{'attached': true, 'lifeSpan': -1, 'subTypeIndex': 1}]},"
        "  'hit': {'fx': [{'niagaraAsset': 'spark', 'lifeSpan': 0.4, 'spawnProbability': 0.5},"
        "                 {'lockstepNetworked': false, 'subTypeIndex': 2, 'lifeSpan': 0.3}]},"
        "  'debuffs': {'launch': {'speed': 8, 'upSpeed': 3}}, 'death': {'despawnDelay': 0.5}},"
        " 'archer': {'health': {'max': 30}, 'trace': {'radius': 25, 'sortMode': 'RANDOM'},"
        "  'attack': {'mode': 'PROJECTILE', 'range': 15, 'fx': [{'spawnOrigin': 'AT_TARGET', 'delay': 0.2, 'lifeSpan': "
        "1}]},"
        "  'projectile': {'motion': '%s', 'speed': 20}, 'debuffs': {'slow': {}, 'damageOverTime': {'total': 12}}},"
        " 'bomber': {'attack': {'mode': 'SUICIDE'}, 'damage': {'radius': %d, 'falloff': true, 'type': 'FIRE'},"
        "  'death': {'lifeSpan': %d, 'fx': [{'cascadeAsset': 'smoke', 'lifeSpan': 1}]}},"
        " 'guard': {'patrol': {'wait': 0.3}, 'defence': {'armor': 2}}, 'sleeper': {'sleep': {}}}",
        health, motions[motion], splash, life);
}

const char *rich_scenario(Server *server, const char *id, unsigned seed, const char *more) {
    unsigned dice = seed;
    const char *kinds = archetypes(server, &dice);
    int knights = roll(&dice, 4, 9), archers = roll(&dice, 3, 7), interval = roll(&dice, 25, 45);
    return format(
        server,
        "{'id': '%s', 'seed': %u, 'size': [60, 60], 'hashEveryTicks': 5, 'poolIdleLifeSpan': 1, 'archetypes': %s,"
        " 'obstacles': [{'rect': [29, 10, 31, 26]}], 'pits': [{'circle': [30, 38, 3]}], 'spawns': ["
        "  {'archetype': 'knight', 'count': %d, 'at': [22, 30], 'order': {'type': 'ATTACK_MOVE', 'to': [40, 28]}},"
        "  {'archetype': 'archer', 'team': 1, 'count': %d, 'formation': 'SCATTER', 'area': [36, 22, 42, 34]},"
        "  {'archetype': 'guard', 'team': 1, 'count': 2, 'at': [45, 12]}, {'archetype': 'sleeper', 'at': [10, 50]},"
        "  {'archetype': 'bomber', 'count': 2, 'at': [26, 30], 'atTick': 10, 'everyTicks': %d},"
        "  {'archetype': 'knight', 'team': 1, 'at': [34, 30], 'atTick': 5, 'everyTicks': 40}]%s}",
        id, seed, kinds, knights, archers, interval, more);
}

Command random_command(Server *server, const char *id, unsigned *seed, const char *more) {
    int kind = roll(seed, 0, 8), x = roll(seed, 5, 25), y = roll(seed, 5, 55), team = roll(seed, 0, 1),
        number = roll(seed, 1, 30);
    static const char *const verbs[] = {"/agents:spawn",   "/agents:command",  "/agents:despawn",
                                        "/fxHosts:spawn",  "/fxHosts:despawn", "",
                                        "/agents:command", "/terrain:edit",    "/agents:apply"};
    const char *members[] = {
        format(server, "'spawns': [{'archetype': 'knight', 'team': %d, 'positions': [[%d.25, %d.1]]}]", team, x, y),
        format(server, "'orders': [{'team': %d, 'type': 'ATTACK_MOVE', 'to': [%d, %d]}]", team, x * 2, y),
        format(server, "'agents': [%d]", number),
        format(server,
               "'hosts': [{'config': {'lifeSpan': 2, 'lockstepNetworked': false}, 'position': [1, 1, 0]},"
               " {'config': {'lifeSpan': 2, 'niagaraAsset': 'flag'}, 'position': [%d, %d, 0]}]",
               x, y),
        format(server, "'hosts': [%d, %d]", number, (1 << 30) + number),
        format(server, "'archetypes': {'knight': {'move': {'speed': %d}}}", 3 + number % 5),
        format(server, "'orders': [{'agents': [%d, %d], 'type': '%s'}]", number, x, team ? "HOLD" : "PATROL"),
        format(server, "'add': {'obstacles': [{'name': 'hut', 'circle': [%d, %d, 2]}]}", x * 2, y),
        format(server, "'select': {'circle': [%d, %d, 15]}, 'effects': [{'damage': {'amount': 3}}, {'%s': {}}]", x * 2,
               y, team ? "heal" : "launch"),
    };
    enum { FIRST_OF_RULES_2 = 7 };
    return (Command){verbs[kind][0] ? "POST" : "PATCH", format(server, "%s%s", id, verbs[kind]),
                     format(server, "{%s%s}", members[kind], more), kind >= FIRST_OF_RULES_2 ? 2 : 1};
}

void play(Server *server, const char *id, unsigned seed, int until_tick) {
    const json_t *world = get(server, id);
    for (int tick = (int)integer_at(world, "tick"); tick < until_tick;) {
        for (int count = roll(&seed, 0, 2); count > 0; count--) {
            Command command = random_command(server, id, &seed, "");
            if (command.min_rules > integer_at(world, "rules")) continue;
            Response response = send_json(server, command.method, command.path, command.body);
            if (response.status != 200) fail_msg("%s gave %s", command.body, response.body.bytes);
        }
        int ticks = roll(&seed, 1, 12);
        tick = (int)integer_at(step(server, id, ticks < until_tick - tick ? ticks : until_tick - tick), "tick");
    }
}
