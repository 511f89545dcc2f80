/* What the files of an env share. env.c steps each battle through them: actions.c and opponent.c give the orders, the
 * world runs, rewards.c judges it, roster.c lists who is there, and observe.c writes what they see. episode.c makes a
 * battle's next world. Workers take whole battles, so all but the env's memory and deadline is their own. */
#pragma once

#include "env/nearest.h"
#include "muster/env.h"
#include "world/state.h"

enum { NO_UNIT = -1, NO_SLOT = -1 };
/* These are the features of a row that come before those of its body. */
enum { OWN_FEATURES = 3, NEIGHBOUR_FEATURES = 5 };
enum { DIRECTION_COUNT = 8 };

/* A unit is a living agent, as the battle's last listing found it. */
typedef struct {
    Vec position;
    int32_t id, row, team, slot;
    bool is_seen;          /* The team that was surveyed last may see it. */
    float promised_damage; /* The opponent has aimed this many points at it in this step. */
} Unit;

typedef struct {
    AgentHandle agent; /* Its id is 0 in a slot that is free. */
    int32_t unit;
    bool was_used; /* It has held an agent in this episode. */
} EnvSlot;

typedef struct {
    MusterEnv *env;
    int32_t index;
    MusterWorld *world;
    int64_t seed, episode;
    bool has_ended, is_due_for_reset;
    int32_t ticks; /* The last step ran this many. */

    EnvSlot *slots;
    ARRAY(Unit) units;         /* These are sorted by id. */
    ARRAY(float) bodies;       /* The features of each unit's body. */
    Ids slots_of_pool;         /* Scratch space, which maps the world's slots to the battle's. */
    PointTree allies, enemies; /* Those that the team which was surveyed last may see. */
    int32_t *neighbours; /* Each agent's allies and then its enemies, as units, in the order of its observation. */

    ARRAY(MusterGroupOrder) orders;
    Ids ordered_ids; /* Each order's selection points to its own one of these. */

    double paid_points[MUSTER_TEAM_COUNT]; /* What each side has been rewarded for so far. */
    double reward_scales[MUSTER_TEAM_COUNT];
} EnvBattle;

struct MusterEnv {
    MusterEnvConfig config;
    MusterScenario scenario; /* Its archetypes are in a world's order. */
    MusterEnvLayout layout;
    MusterRuntime runtime;
    uint32_t controlled_teams;
    MusterGroupOrder blank_order;

    Memory memory;
    Deadline deadline;
    size_t ballast_bytes;
    void *ballast;
    EnvBattle *battles;
    char *batch;

    const int32_t *actions; /* Those of the step under way. */
    atomic_bool has_failed;
    MusterError failure; /* Only the first battle to fail writes this. */
};

/* North, south, east and west, as in SMAC, and then the diagonals. */
extern const Vec env_directions[DIRECTION_COUNT];

static inline bool is_controlled(const MusterEnv *env, int32_t team) {
    return env->controlled_teams >> team & 1;
}

static inline int32_t body_size(const MusterEnvLayout *layout) {
    return layout->body_starts[MUSTER_FEATURE_KINDS];
}

static inline int32_t neighbour_count(const MusterEnvLayout *layout) {
    return layout->observation[MUSTER_SECTION_ALLIES].rows + layout->observation[MUSTER_SECTION_ENEMIES].rows;
}

/* These two take a unit of a controlled team that has a slot. */
static inline int32_t agent_of(const EnvBattle *battle, int32_t unit) {
    const MusterTeamSlots *slots = &battle->env->layout.teams[battle->units.items[unit].team];
    return slots->first_agent + battle->units.items[unit].slot - slots->first_slot;
}

static inline int32_t *neighbours_of(const EnvBattle *battle, int32_t unit) {
    return battle->neighbours + (size_t)agent_of(battle, unit) * (size_t)neighbour_count(&battle->env->layout);
}

/* Returns the battle's part of one of the batch's arrays. */
static inline void *cells_of(const EnvBattle *battle, MusterArrayId id) {
    const MusterArray *array = &battle->env->layout.arrays[id];
    return battle->env->batch + array->offset + (size_t)battle->index * array->battle_bytes;
}

static inline void *clear_cells(const EnvBattle *battle, MusterArrayId id) {
    return memset(cells_of(battle, id), 0, battle->env->layout.arrays[id].battle_bytes);
}

/* layout.c lays an env out for the world of its scenario, and fills in the defaults of its config. */
bool layout_make(MusterEnvLayout *layout, MusterEnvConfig *config, const MusterWorld *world, MusterError *error);

/* warm.c fetches a small battle into the cache. */
void battle_warm(const EnvBattle *battle);

/* episode.c */
MusterWorld *episode_create_world(const MusterEnv *env, int64_t seed, MusterError *error);

/* roster.c. Each of these returns false if memory runs out. */

/* Lists the living as units, frees the slots of those who are gone, and gives newcomers theirs. */
bool roster_update(EnvBattle *battle);
/* Finds what a team may see, for roster_neighbours. */
bool roster_survey(EnvBattle *battle, int32_t team);
/* Lists the allies and enemies that a unit of the surveyed team observes, with NO_UNIT in each row that is empty. It is
 * quicker if given a unit nearby whose neighbours have been listed since the survey. */
int32_t *roster_neighbours(const EnvBattle *battle, int32_t unit, int32_t nearby_unit);

/* observe.c writes the battle's observations, masks, ids and state. It returns false if memory runs out. */
bool observe(EnvBattle *battle);

/* actions.c */

/* Returns a bit for each MusterActionType with which the ability can be cast. */
uint32_t cast_types_of(const MusterAbility *ability);
void actions_write_mask(const EnvBattle *battle, const Unit *unit, const int32_t *neighbours, uint8_t *mask);
bool unit_can_attack(const EnvBattle *battle, const Unit *unit, const Unit *target);
/* Returns whether the target is within the range of the unit's attack, whatever is between them. */
bool unit_has_in_range(const EnvBattle *battle, const Unit *unit, const Unit *target);
/* Empties the battle's orders, and makes room for one for each unit. */
bool orders_begin(EnvBattle *battle);
void order_move(EnvBattle *battle, const Unit *unit, int32_t direction);
void order_attack(EnvBattle *battle, const Unit *unit, const Unit *target);
/* Adds the orders that the battle's actions stand for. */
void actions_take(EnvBattle *battle, const int32_t *actions);

/* opponent.c adds the orders of the teams that are not controlled. It returns false if memory runs out. */
bool opponent_play(EnvBattle *battle);

/* rewards.c */

void rewards_begin(EnvBattle *battle);
bool episode_is_over(const EnvBattle *battle);
/* Writes the rewards and the ending of the ticks since the last call. */
void rewards_settle(EnvBattle *battle);
void ending_clear(const EnvBattle *battle);
