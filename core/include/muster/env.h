/* An env is many battles of one scenario, which are stepped together for a learner. Actions go in as one array, and
 * observations, masks and rewards come out in one block of bytes, whose layout is fixed when the env is made.
 *
 * Each battle is an ordinary world, and each action an ordinary order. One thread at a time may use an env. */
#pragma once

#include "muster/world.h"

enum {
    MUSTER_MAX_BATTLES = 65536,
    MUSTER_MAX_NEIGHBOURS = 256, /* An agent observes at most this many allies, and as many enemies. */
    MUSTER_MAX_TERRAIN_RINGS = 6,
};

typedef enum {
    MUSTER_OPPONENT_SCENARIO,
    MUSTER_OPPONENT_IDLE,
    MUSTER_OPPONENT_RANDOM,
    MUSTER_OPPONENT_NEAREST,
    MUSTER_OPPONENT_FOCUS_FIRE,
} MusterOpponent;
typedef enum { MUSTER_REWARD_SMAC, MUSTER_REWARD_ZERO_SUM, MUSTER_REWARD_SPARSE } MusterReward;
typedef enum { MUSTER_RESET_SAME_STEP, MUSTER_RESET_NEXT_STEP, MUSTER_RESET_DISABLED } MusterAutoReset;
typedef enum { MUSTER_SIGHT_TEAM, MUSTER_SIGHT_OWN } MusterEnvSight;
typedef enum { MUSTER_BY_DISTANCE, MUSTER_BY_SLOT } MusterNeighbourOrder;
typedef enum {
    MUSTER_PLACES_SCENARIO,
    MUSTER_PLACES_OPPOSITE,
    MUSTER_PLACES_SURROUNDED,
    MUSTER_PLACES_EITHER
} MusterPlaces;

typedef struct {
    char *archetype;
    double weight;
} MusterArmyShare;

/* The schema in core/config/env.c gives each field's limits, default and meaning. */
typedef struct {
    int32_t battles;
    MusterIntegers teams;
    int32_t ticks_per_step;
    int32_t opponent, reward, auto_reset, sight, neighbour_order;
    int32_t allies, enemies, directions, terrain_rings, spare_slots;
    double attack_range;
    bool has_state, has_final_observations;
    MUSTER_LIST(MusterArmyShare) armies;
    int32_t places;
} MusterEnvConfig;

extern const MusterSchema muster_env_config_schema;

/* These are the arrays of a batch. Those of wider cells come first, so that each is aligned. */
typedef enum {
    MUSTER_ARRAY_SEEDS,
    MUSTER_ARRAY_OBSERVATIONS,
    MUSTER_ARRAY_FINAL_OBSERVATIONS,
    MUSTER_ARRAY_STATE,
    MUSTER_ARRAY_REWARDS,
    MUSTER_ARRAY_UNIQUE_IDS,
    MUSTER_ARRAY_WINNERS,
    MUSTER_ARRAY_MASKS,
    MUSTER_ARRAY_TERMINATED,
    MUSTER_ARRAY_TRUNCATED,
    MUSTER_ARRAY_COUNT,
} MusterArrayId;

/* An array's first axis is the battles. One that the config leaves out has a `battle_bytes` of 0. */
typedef struct {
    const char *name, *cell_type;
    int32_t shape[3], rank;
    size_t offset, battle_bytes;
} MusterArray;

typedef enum {
    MUSTER_ACTION_NONE,
    MUSTER_ACTION_STOP,
    MUSTER_ACTION_MOVE,
    MUSTER_ACTION_ATTACK,
    MUSTER_ACTION_HEAL,
    MUSTER_ACTION_CAST,
    MUSTER_ACTION_CAST_AT_ENEMY,
    MUSTER_ACTION_CAST_AT_ALLY,
} MusterActionType;

extern const MusterEnum muster_action_type_names;

/* A run of actions of one type, which differ in their direction or in the neighbour that they aim at. */
typedef struct {
    MusterActionType type;
    int32_t first, count;
    int32_t ability; /* A cast uses the ability with this index in the agent's archetype. */
} MusterActionBlock;

/* A run of an observation or a state. It has `rows` rows, each of the named features and then perhaps those of a
 * body. */
typedef struct {
    const char *name;
    int32_t first, rows;
    MusterEnum features;
    bool has_body;
} MusterSection;

typedef enum {
    MUSTER_SECTION_OWN,
    MUSTER_SECTION_ALLIES,
    MUSTER_SECTION_ENEMIES,
    MUSTER_SECTION_TERRAIN,
    MUSTER_OBSERVATION_SECTIONS
} MusterObservationSection;
typedef enum { MUSTER_SECTION_AGENTS, MUSTER_SECTION_CLOCK, MUSTER_STATE_SECTIONS } MusterStateSection;

typedef enum {
    MUSTER_FEATURE_HEALTH,
    MUSTER_FEATURE_COOLDOWN,
    MUSTER_FEATURE_SHIELD,
    MUSTER_FEATURE_ENERGY,
    MUSTER_FEATURE_ABILITY,
    MUSTER_FEATURE_STATUS,
    MUSTER_FEATURE_TYPE,
    MUSTER_FEATURE_KINDS,
} MusterFeatureKind;

/* A slot holds one agent for as long as it lives. The slots of controlled teams are also the agents of a batch. */
typedef struct {
    int32_t first_slot, slot_count;
    int32_t first_agent; /* This is MUSTER_NOBODY for a team that is not controlled. */
} MusterTeamSlots;

typedef struct {
    MusterTeamSlots teams[MUSTER_TEAM_COUNT];
    int32_t slot_count, agent_count, action_count, observation_size, state_size;
    /* A body has the features from `body_starts[kind]` up to the start of the next kind. The last is its size. */
    int32_t body_starts[MUSTER_FEATURE_KINDS + 1];
    int32_t first_type; /* The first type feature stands for the archetype of this index, and the rest follow it. */
    MusterSection observation[MUSTER_OBSERVATION_SECTIONS], state[MUSTER_STATE_SECTIONS];
    MusterActionBlock actions[5 + 3 * MUSTER_MAX_ABILITIES];
    int32_t action_block_count;
    MusterArray arrays[MUSTER_ARRAY_COUNT];
    size_t batch_bytes;
} MusterEnvLayout;

typedef struct MusterEnv MusterEnv;

/* Makes an env and begins its first episodes, from the scenario's seed. Its battles together may have no more slots
 * than the scenario's `maxAgents`. An error about the scenario names a field within `scenario`. */
MusterEnv *muster_env_create(const MusterScenario *scenario, const MusterEnvConfig *config,
                             const MusterRuntime *runtime, MusterError *error);
void muster_env_destroy(MusterEnv *env);

/* These stay the same for the env's life. The config has its defaults filled in, and the scenario is as the battles
 * run it, but for each episode's seed and draws. */
const MusterEnvConfig *muster_env_config(const MusterEnv *env);
const MusterScenario *muster_env_scenario(const MusterEnv *env);
const MusterEnvLayout *muster_env_layout(const MusterEnv *env);

/* Returns the latest batch, in the machine's byte order. */
const void *muster_env_batch(const MusterEnv *env);

/* A reset says which battles begin a new episode, and from which seeds. Each member may be absent. */
typedef struct {
    int64_t seed;
    MUSTER_LIST(int64_t) seeds;
    MusterIntegers battles;
} MusterEnvReset;

extern const MusterSchema muster_env_reset_schema;

/* Input that is refused changes nothing. After memory or time has run out in either of these, the env takes nothing
 * but a reset of all battles. The runtime's time limit applies to the whole call. */
bool muster_env_reset(MusterEnv *env, const MusterEnvReset *reset, MusterError *error);
/* Takes one action for each agent of each battle. */
bool muster_env_step(MusterEnv *env, const int32_t *actions, MusterError *error);

/* This tells what the last step did to one battle, so that another world can do the same. It lasts until the next step
 * or reset. */
typedef struct {
    const MusterWorld *world;
    int64_t episode;      /* This counts the battle's episodes. After a reset, the world is that of the new one. */
    MusterCommand orders; /* These were given first. */
    int32_t ticks;        /* This many ran then. */
} MusterEnvBattle;

MusterEnvBattle muster_env_battle(const MusterEnv *env, int32_t index);
