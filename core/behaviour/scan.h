/* Scanning the grid for the enemy that an agent prefers. Nothing here changes the agent. */
#pragma once

#include "world/modifiers.h"
#include "world/reach.h"

/* An agent has come up against a building that is this many metres beyond its reach. */
#define BREAKING_IN_GAP 0.25f

typedef struct {
    int32_t row;     /* The best enemy, which may be the present target, or NO_ROW. */
    bool has_doubts; /* A wary agent has passed over a better one, to which it sees no straight way. */
} ScanResult;

/* With paths the pathfinder settles all doubts, so no worker may be running. */
typedef enum { WITHOUT_PATHS, WITH_PATHS } ScanMode;

ScanResult scan_for_enemy(const Agent *agent, ScanMode mode);
/* Returns the enemy building that an agent which breaks through has come up against, whether or not its trace would
 * find it, or NO_ROW. */
int32_t scan_for_building(const Agent *agent);

/* Returns whether a scan would see the agent in `row`, if it looked that way. */
bool is_in_sight(const Agent *agent, int32_t row);
/* Returns false for an enemy that is beyond the agent's leash, or to which a wary agent sees no straight way. */
bool is_worth_chasing(const Agent *agent, int32_t row);

/* Returns how much nearer than its centre another agent counts as being. */
static inline float edge_allowance(const Agent *agent, int32_t row) {
    float radius = archetype_of(agent->world, row)->radius;
    return radius > agent->archetype->radius && agent->world->rules->finds_bodies_by_edge ? radius : 0;
}

/* Returns the distance between centres beyond which the agent loses a target that it found by itself. */
static inline float losing_distance(const Agent *agent, int32_t row) {
    return 1.5f * sight_of(agent->world, agent->row) + edge_allowance(agent, row);
}

static inline bool is_on_leash(const Agent *agent) {
    return agent->archetype->leash > 0 && agent->ai->order != MUSTER_ORDER_ATTACK;
}
