/* Reading many agents at once, for observations and frames, and finding what a side can see under fog. Nothing here
 * changes a world, and all memory comes from malloc. */
#pragma once

#include "muster/world.h"

/* A sight is what a set of teams sees: the agents of their own side, and every other whose centre is within the
 * `trace.radius` of a living one of theirs. Distance is measured on the ground plane, and obstacles hide nothing.
 * Corpses are seen like the living, but see nothing. A sight is a copy of the moment when it was made, and any thread
 * may read it. */
typedef struct MusterSight MusterSight;

/* Bit i of `teams` stands for team i. Returns NULL if memory runs out. */
MusterSight *muster_sight_create(const MusterWorld *world, uint32_t teams);
void muster_sight_destroy(MusterSight *sight);

/* A NULL sight means that there is no fog, and both functions then return true. Otherwise an id that names nobody is
 * not seen. */
bool muster_sight_has_agent(const MusterSight *sight, int32_t unique_id);
bool muster_sight_covers(const MusterSight *sight, float x, float y);

/* Returns how many agents are seen, corpses included. */
int32_t muster_sight_agent_count(const MusterSight *sight);

/* A filter selects among the agents. One that is all zero selects all the living. */
typedef struct {
    const double *area;       /* The rectangle x0, y0, x1, y1 in metres, with its edges, or NULL for the whole field. */
    const MusterSight *sight; /* Only agents in this sight pass, unless it is NULL. */
    bool has_corpses;         /* Corpses pass too. */
} MusterBodyFilter;

/* A body is what a renderer needs to draw an agent. */
typedef struct {
    int32_t unique_id;
    uint16_t archetype, team;
    float position[3];
    float facing[2];    /* The facing is a unit vector. */
    float health_share; /* The agent's health as a fraction of its archetype's maximum. */
} MusterBody;

/* An agent is hidden during its `appear.delay`, and appearing during its `appear.duration`. */
typedef enum { MUSTER_LIFE_ACTIVE, MUSTER_LIFE_HIDDEN, MUSTER_LIFE_APPEARING, MUSTER_LIFE_CORPSE } MusterLife;
enum { MUSTER_IS_LAUNCHED = 1, MUSTER_IS_SLOWED = 2, MUSTER_HAS_DAMAGE_OVER_TIME = 4 };

/* A figure is a body with all that a renderer needs to animate it. */
typedef struct {
    MusterBody body;
    float shield_share;
    int32_t clip, clip_tick;          /* The clip with this index began in this tick. */
    float clip_seconds;               /* It takes this long to play once. */
    uint8_t life, animation, debuffs; /* A MusterLife, a MusterAnimState, and the bits above. */
    bool has_statuses;
} MusterFigure;

/* A combatant is what a bot needs to know of an agent. The members mean the same as in MusterAgent. */
typedef struct {
    int32_t unique_id, team, archetype;
    float position[3], velocity[2];
    float facing;
    int32_t target_id; /* This is also MUSTER_NOBODY when the target is outside the filter's sight. */
    int32_t swing_state, ready_tick;
    int64_t health;
} MusterCombatant;

typedef struct {
    MusterCombatant base;
    int64_t shield, energy;
    int32_t statuses;                        /* Bit i is set if it has the scenario's status i, for the first 31. */
    int32_t cooldowns[MUSTER_MAX_ABILITIES]; /* The ticks that must pass before each ability is ready. */
} MusterFullCombatant;

static inline bool muster_area_holds(const double *area, float x, float y) {
    return !area || (x >= area[0] && x <= area[2] && y >= area[1] && y <= area[3]);
}

int32_t muster_world_body_count(const MusterWorld *world, MusterBodyFilter filter);

/* Lists up to `capacity` more bodies, in no set order, and returns how many, which is 0 at the end. `*cursor` starts at
 * 0. */
int32_t muster_world_next_bodies(const MusterWorld *world, MusterBodyFilter filter, int32_t *cursor, MusterBody *bodies,
                                 int32_t capacity);

/* Each of these lists all agents that pass, by rising id, in an array that the caller frees. They return NULL only if
 * memory runs out. */
MusterBody *muster_world_bodies(const MusterWorld *world, MusterBodyFilter filter, int32_t *count);
MusterFigure *muster_world_figures(const MusterWorld *world, MusterBodyFilter filter, int32_t *count);
MusterCombatant *muster_world_combatants(const MusterWorld *world, MusterBodyFilter filter, int32_t *count);
MusterFullCombatant *muster_world_full_combatants(const MusterWorld *world, MusterBodyFilter filter, int32_t *count);

/* Lists the statuses of the agent with that id, and returns how many it has. */
int32_t muster_world_statuses(const MusterWorld *world, int32_t unique_id,
                              MusterHeldStatus statuses[MUSTER_MAX_STATUSES_HELD]);

/* An asker is one who may not know everything. */
typedef struct {
    const MusterSight *sight; /* Only agents in this sight are picked, unless it is NULL. */
    int32_t team; /* Relations are seen from this team if the query has no source. It may be MUSTER_NOBODY. */
} MusterAsker;

/* Lists the ids that a query picks, in an array that the caller frees. They rise, unless the selector has a `limit` or
 * a `sortMode`. The query must have passed its schema's checks. Returns NULL on failure. */
int32_t *muster_world_query(const MusterWorld *world, const MusterQuery *query, MusterAsker asker, int32_t *count,
                            MusterError *error);
