/* A building is a living agent that cannot move. Pathfinding treats it as a wall, from its spawn to its death.
 *
 * Under fog a team's walkers go round only the buildings that the team knows of: its own, and those that it has seen or
 * touched. It goes on believing in one that has gone until it sees or touches that place again. */
#pragma once

#include "world/agent.h"

/* Returns the selection of buildings that are walls to the agent. With `breaks_through` the enemy's are left out.
 */
uint32_t buildings_in_the_way(const Agent *agent, bool breaks_through);
/* Returns the selection of all that the team knows of. */
uint32_t buildings_known_to(const MusterWorld *world, int32_t team);

/* Notes a new agent, if it is a building. */
void buildings_add(MusterWorld *world, int32_t row);
/* Notes all agents that have become buildings, after a change of archetypes or rules. */
void buildings_add_missing(MusterWorld *world);
/* Every few ticks, takes away the buildings that have died or changed. */
void buildings_update(MusterWorld *world);
/* Under fog, lets each team learn of the buildings that it sees or touches. The grid must be up to date. */
void buildings_discover(MusterWorld *world);

/* Builds the tree of a loaded or cloned world. Returns false if its table is impossible, or memory runs out. */
bool buildings_relink(MusterWorld *world);
