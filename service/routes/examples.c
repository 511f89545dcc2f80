/* Holds the examples. Each works on the world that the example of createWorld makes, as it is when it is new, and a
 * test sends them all. None has a requestId, because a second try would then get the first one's reply. */
#include "service/routes/examples.h"

#include "service/follow/journal_cursor.h"

#include <assert.h>
#include <string.h>

#define JSON(...) #__VA_ARGS__
#define IN_WORLD JSON({"id" : "example"})
#define IN_NEW_ENV .link = {"env", "createEnv", "$response.body#/id"}
#define SNAPSHOT_AS_BODY .link = {NULL, "getSnapshot", "$response.body"}

/* clang-format off */
static const ApiExample examples[] = {
    {.operation_id = "getHealth"},
    {.operation_id = "getReadiness"},
    {.operation_id = "getMetrics"},
    {.operation_id = "getOpenApi"},
    {.operation_id = "getDashboard"},
    {"getDashboardFile", .parameters = JSON({"file": "reference.html"})},

    {"createWorld", JSON({"worldId": "example"}), .body = JSON({
        "size": [60, 40],
        "archetypes": {"knight": {"health": {"max": 150}, "trace": {"radius": 30}}},
        "spawns": [
            {"archetype": "knight", "team": 0, "count": 4, "at": [24, 20]},
            {"team": 1, "count": 6, "at": [36, 20], "facing": 180}],
        "counters": {"gold": 100},
        "powers": {"recruit": {"cost": {"gold": 10}, "effects": [{"spawn": {"archetype": "knight"}}]}},
        "receivers": {"deaths": {"filter": {"types": ["death"]}}}})},
    {"listWorlds", .parameters = JSON({"pageSize": 100})},
    {"getWorld", .parameters = IN_WORLD},
    {"updateWorld", IN_WORLD, .body = JSON({"speed": 2, "archetypes": {"knight": {"move": {"speed": 6}}}})},
    {"deleteWorld", .parameters = IN_WORLD},
    {"getScenario", .parameters = IN_WORLD},
    {"getTerrain", .parameters = IN_WORLD},
    {"editTerrain", IN_WORLD, .body = JSON({"add": {"obstacles": [{"name": "gate", "rect": [29, 0, 31, 15]}]}})},
    {"runWorld", .parameters = IN_WORLD},
    {"pauseWorld", .parameters = IN_WORLD},
    {"resetWorld", IN_WORLD, .body = JSON({"seed": 7})},
    {"stepWorld", IN_WORLD, .body = JSON({
        "ticks": 20,
        "orders": [{"team": 0, "type": "ATTACK_MOVE", "to": [15, 15]}],
        "events": {"types": ["hit", "death"]}})},
    {"batchStep", .body = JSON({"steps": [{"id": "example", "ticks": 20}]})},

    {"spawnAgents", IN_WORLD, .body = JSON({"spawns": [{"team": 1, "count": 4, "at": [10, 10]}]})},
    {"commandAgents", IN_WORLD, .body = JSON({"orders": [{"agents": [1, 2], "type": "MOVE_TO", "to": [5, 5]}]})},
    {"queryAgents", IN_WORLD, .body = JSON({"select": {"teams": [1], "circle": [36, 20, 10], "limit": 3}})},
    {"applyEffects", IN_WORLD, .body = JSON({"select": {"circle": [36, 20, 3]}, "effects": [{"damage": {"amount": 5}}]})},
    {"despawnAgents", IN_WORLD, .body = JSON({"agents": [2]})},
    {"bindAgents", IN_WORLD, .body = JSON({"team": 0, "receiver": "deaths"})},
    {"listAgents", .parameters = JSON({"id": "example", "team": 0})},
    {"getAgent", .parameters = JSON({"id": "example", "uniqueId": 1})},
    {"listProjectiles", .parameters = IN_WORLD},
    {"getObservation", .parameters = JSON({"id": "example", "fields": ["team", "x", "y", "health"]})},

    {"usePower", JSON({"id": "example", "name": "recruit"}), .body = JSON({"team": 0, "at": [20, 10]})},
    {"declareOutcome", IN_WORLD, .body = JSON({"winner": 0})},
    {"getReport", .parameters = IN_WORLD},

    {"spawnFxHosts", IN_WORLD, .body = JSON({
        "hosts": [{"config": {"subTypeIndex": 1, "lifeSpan": -1}, "position": [10, 10, 0]}]})},
    {"despawnFxHosts", IN_WORLD, .body = JSON({"hosts": [1]})},
    {"listFxHosts", .parameters = IN_WORLD},
    {"getFxHost", IN_WORLD, .link = {"hostId", "spawnFxHosts", "$response.body#/ids/0"}},
    {"getPools", .parameters = IN_WORLD},
    {"migrateFxConfigs", .body = JSON({
        "configs": [{"subTypeIndex": 3, "attached": true, "transform": {"translation": [0, 0, 150]}}],
        "lengthScale": 0.01})},

    /* The stream ends at once, because a page that tries a request shows nothing until its end. */
    {"streamEvents", .parameters = JSON({"id": "example", "fromTick": 0, "toTick": 0})},
    {"putReceiver", JSON({"id": "example", "name": "deaths"}), .body = JSON({
        "filter": {"types": ["death"], "teams": [0]}})},
    {"getReceiver", .parameters = JSON({"id": "example", "name": "deaths"})},
    {"listReceivers", .parameters = IN_WORLD},
    {"deleteReceiver", .parameters = JSON({"id": "example", "name": "deaths"})},

    {"createToken", IN_WORLD, .body = JSON({"role": "VIEWER"})},
    {"listTokens", .parameters = IN_WORLD},
    {"deleteToken", IN_WORLD, .link = {"name", "createToken", "$response.body#/id"}},

    {"getHash", .parameters = IN_WORLD},
    {"listHashes", .parameters = IN_WORLD},
    {"getSnapshot", .parameters = IN_WORLD},
    {"getReplay", .parameters = IN_WORLD},
    {"readJournal", IN_WORLD, .link = {"cursor", "getSnapshot", "$response.header." JOURNAL_CURSOR_HEADER}},
    {"forkWorld", IN_WORLD, .body = JSON({"seed": 7})},
    {"resyncWorld", IN_WORLD, SNAPSHOT_AS_BODY},
    {"followWorld", .body = JSON({"url": "http://127.0.0.1:8080/v1/worlds/example"})},
    {"importWorld", SNAPSHOT_AS_BODY, .body = JSON({
        "format": "muster-replay", "version": 1, "rulesVersion": 1, "finalTick": 20,
        "scenario": {"size": [20, 20], "spawns": [{"positions": [[5, 10]]}]},
        "commands": [{"tick": 0, "type": "ORDER", "orders": [{"agents": [1], "type": "MOVE_TO", "to": [15, 10]}]}],
        "hashes": []})},

    {"createMatchup", .body = JSON({
        "scenario": {"size": [30, 30], "spawns": [
            {"team": 0, "count": 5, "at": [12, 15]},
            {"team": 1, "count": 4, "at": [18, 15], "facing": 180}]},
        "runs": 20,
        "maxTicks": 2000})},
    {"createWorldMatchup", IN_WORLD, .body = JSON({"runs": 20, "maxTicks": 2000})},
    {"listMatchups", .parameters = JSON({"pageSize": 100})},
    {"getMatchup", .link = {"matchup", "createMatchup", "$response.body#/id"}},
    {"cancelMatchup", .link = {"matchup", "createMatchup", "$response.body#/id"}},

    {"createEnv", .body = JSON({
        "scenario": {"size": [30, 30], "spawns": [
            {"team": 0, "count": 2, "at": [12, 15]},
            {"team": 1, "count": 2, "at": [18, 15], "facing": 180}]},
        "battles": 2})},
    {"listEnvs", .parameters = JSON({"pageSize": 100})},
    {"getEnv", IN_NEW_ENV},
    {"deleteEnv", IN_NEW_ENV},
    {"resetEnv", IN_NEW_ENV, .body = JSON({"seed": 7})},
    {"stepEnv", IN_NEW_ENV, .body = JSON({"actions": [6, 6, 1, 4]})},
    {"getEnvBatch", IN_NEW_ENV},
    {"watchEnv", IN_NEW_ENV, .body = JSON({"battle": 0})},
};
/* clang-format on */

const ApiExample *route_example(const char *operation_id) {
    const ApiExample *found = NULL;
    for (size_t i = 0; !found && i < MUSTER_COUNT_OF(examples); i++) {
        if (strcmp(examples[i].operation_id, operation_id) == 0) found = &examples[i];
    }
    assert(found && "give each route an example in this file");
    return found;
}
