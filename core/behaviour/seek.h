/* Seeking is the idle task of an agent that goes looking for enemies. It makes for the nearest. Under fog, where that
 * would give them away, it makes for random places. */
#pragma once

#include "world/agent.h"

/* Asks for a place to look at, if the agent has nothing better to do. Its archetype must seek. */
void update_seeking(const Agent *agent);
/* Returns the tick in which the agent next wants a place, or NEVER_TICK. */
int32_t seeking_due(const Agent *agent);
/* Sends an agent that can walk to look at a place. It chooses no other until it gets there. */
void investigate(const Agent *agent, Vec place);

/* A team map tells roughly where each team is. Each of its cells names the member of lowest id that stands in it. */
enum { TEAM_MAP_SIDE = 16 };
typedef struct {
    int32_t rows[MUSTER_TEAM_COUNT][TEAM_MAP_SIDE * TEAM_MAP_SIDE]; /* A cell with nobody has NO_ROW. */
} TeamMap;

void team_map_fill(TeamMap *map, const MusterWorld *world);
/* Gives an agent the place that it has asked for. Under fog the map is not read. */
void choose_place_to_seek(const Agent *agent, const TeamMap *map);
