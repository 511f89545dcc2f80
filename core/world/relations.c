/* Making the table of relations from a scenario's alliances. */
#include "world/relations.h"

Relations relations_of(const MusterScenario *scenario) {
    Relations relations;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) relations.allies[team] = 1U << team;
    for (int32_t i = 0; i < scenario->alliances.count; i++) {
        const MusterIntegers *teams = &scenario->alliances.items[i];
        uint32_t side = mask_of_teams(teams->items, teams->count);
        for (int32_t j = 0; j < teams->count; j++) relations.allies[teams->items[j]] |= side;
    }
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++)
        relations.sides[team] = __builtin_ctz(relations.allies[team]);
    return relations;
}
