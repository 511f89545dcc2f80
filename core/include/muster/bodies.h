/* Reading many agents at once, for observations and frames, and what a side can see under fog.
 * Nothing here changes a world, and its memory comes from malloc. */
#pragma once

#include "muster/world.h"

/* What a set of teams sees: their own agents, and every other whose centre is within the `trace.radius` of a living one
 * of theirs, on the ground plane and through obstacles. Corpses are seen like the living, but see nothing. It is a copy
 * that tells of the moment when it was made, and any threads may read it. */
typedef struct MusterSight MusterSight;

/* Bit i of `teams` stands for team i. NULL without memory. */
MusterSight *muster_sight_create(const MusterWorld *world, uint32_t teams);
void muster_sight_destroy(MusterSight *sight);

/* A NULL sight is the lack of fog: both are then always true. Otherwise an id that names nobody is not seen. */
bool muster_sight_has_agent(const MusterSight *sight, int32_t unique_id);
bool muster_sight_covers(const MusterSight *sight, float x, float y);

/* Corpses count. */
int32_t muster_sight_agent_count(const MusterSight *sight);

/* Which of the living to read. All zero is all of them. */
typedef struct {
    const double *area; /* x0, y0, x1, y1, edges included. */
    const MusterSight *sight;
} MusterBodyFilter;

/* What it takes to draw an agent. */
typedef struct {
    int32_t unique_id;
    uint16_t archetype, team;
    float position[3];
    float facing[2];    /* A unit vector. */
    float health_share; /* Its health over its archetype's most. */
} MusterBody;

/* What it takes to play one. The members are those of MusterAgent. */
typedef struct {
    int32_t unique_id, team, archetype;
    float position[3], velocity[2];
    float facing;
    int32_t target_id; /* MUSTER_NOBODY too when the filter's sight does not have the target. */
    int32_t swing_state, ready_tick;
    int64_t health;
} MusterCombatant;

static inline bool muster_area_holds(const double *area, float x, float y) {
    return !area || (x >= area[0] && x <= area[2] && y >= area[1] && y <= area[3]);
}

int32_t muster_world_body_count(const MusterWorld *world, MusterBodyFilter filter);

/* Lists up to `capacity` more, in no set order, and returns how many: 0 at the end. `*cursor` starts at 0. */
int32_t muster_world_next_bodies(const MusterWorld *world, MusterBodyFilter filter, int32_t *cursor, MusterBody *bodies,
                                 int32_t capacity);

/* Each lists all by rising id, in an array to free(). NULL without memory, and only then. */
MusterBody *muster_world_bodies(const MusterWorld *world, MusterBodyFilter filter, int32_t *count);
MusterCombatant *muster_world_combatants(const MusterWorld *world, MusterBodyFilter filter, int32_t *count);
