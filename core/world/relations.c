/* Making the table of relations from a scenario's alliances. */
#include "world/relations.h"

Relations relations_of(const MusterScenario *scenario) {
    Relations relations;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) relations.allies[team] = 1U << team;
    for (int32_t i = 0; i < scenario->alliances.count; i++) {
        const MusterIntegers *teams = &scenario->alliances.items[i];
        for (int32_t a = 0; a < teams->count; a++) {
            for (int32_t b = 0; b < teams->count; b++) relations.allies[teams->items[a]] |= 1U << teams->items[b];
        }
    }
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++)
        relations.sides[team] = __builtin_ctz(relations.allies[team]);
    return relations;
}
