/* A world: a pure function of its scenario and its commands.
 *
 * One thread at a time may change a world. Functions that take it as const change nothing, and may run side by side. */
#pragma once

#include "muster/command.h"
#include "muster/events.h"

typedef struct MusterWorld MusterWorld;

/* Checks and copies the scenario, and makes its spawns. The world is at tick 0. NULL on failure. */
MusterWorld *muster_world_create(const MusterScenario *scenario, const MusterRuntime *runtime, MusterError *error);
void muster_world_destroy(MusterWorld *world);

/* Applies a command whole, between two ticks, or refuses it and changes nothing. `results` may be NULL. */
bool muster_world_apply(MusterWorld *world, const MusterCommand *command, MusterResults *results, MusterError *error);

/* Whether this world would take an order command that has passed its schema's checks, memory permitting. */
bool muster_world_check_orders(const MusterWorld *world, const MusterCommand *command, MusterError *error);

/* Refuses spawns, already checked against their schema, that are sure to make ticks of minutes. It is for new input:
 * muster_world_apply does not ask, so that whatever was stored still opens. */
bool muster_world_check_cost(const MusterWorld *world, const MusterSpawnList *spawns, MusterError *error);

/* Those of the last command. For a new world, those of its scenario's spawns. */
MusterResults muster_world_results(const MusterWorld *world);

/* Runs one tick, and returns its events, which last until the next command or step. NULL on failure. */
const MusterEvents *muster_world_step(MusterWorld *world, MusterError *error);

/* A failed step leaves the world as it was, unless memory or time ran out midway. Then the world is spoiled:
 * it refuses all commands and steps, and its owner must make it again from a checkpoint and the journal. */
bool muster_world_is_spoiled(const MusterWorld *world);

int32_t muster_world_tick(const MusterWorld *world);

/* With its limits filled in, and today's seed and archetypes. An agent's `archetype` is an index into these: `default`,
 * then the scenario's by name, then those added later. */
const MusterScenario *muster_world_scenario(const MusterWorld *world);

typedef struct {
    bool has_played;
    int64_t alive, dead, kills;
    double health, damage, score;
} MusterTeam;

typedef struct {
    int32_t active, idle;
    int32_t next_expiry_tick; /* When the next idle FX slot is freed; 0 for none. */
} MusterPool;

typedef struct {
    int32_t tick;
    MusterOutcome outcome;
    MusterTeam teams[MUSTER_TEAM_COUNT];
    int32_t living_count, projectile_count;
    MusterPool agents, networked_fx_hosts, local_fx_hosts;
    int64_t skipped_agents, skipped_fx_hosts, skipped_projectiles;
    size_t memory_bytes;
    bool may_surge; /* It has waves to come or much terrain, so its next tick may cost far more than its last. */
} MusterSummary;

/* Costs the same for any number of agents. */
MusterSummary muster_world_summary(const MusterWorld *world);

typedef enum {
    MUSTER_SWING_IDLE,
    MUSTER_SWING_AIMING,
    MUSTER_SWING_WINDING_UP,
    MUSTER_SWING_FOLLOWING_THROUGH,
    MUSTER_SWING_COOLING,
} MusterSwingState;

extern const MusterEnum muster_swing_state_names;

typedef struct {
    bool is_launched;
    int32_t slow_stacks, over_time_stacks;
    float speed_factor;
    int64_t over_time_left; /* In MUSTER_POINTs. */
} MusterDebuffs;

typedef struct {
    int32_t unique_id, slot, team, archetype;
    bool alive;
    float position[3], velocity[3];
    float facing;   /* Degrees, from 0 up to 360. */
    int64_t health; /* In MUSTER_POINTs. */
    int32_t target_id;
    MusterOrder order;
    MusterAnimState anim_state;
    MusterSwingState swing_state;
    int32_t ready_tick; /* The first tick in which it could begin a swing. */
    MusterDebuffs debuffs;
    MusterStatistics statistics;
} MusterAgent;

typedef struct {
    int32_t id, instigator_id, team;
    float position[3], velocity[3];
} MusterProjectile;

bool muster_world_agent(const MusterWorld *world, int32_t unique_id, MusterAgent *agent);
bool muster_world_fx_host(const MusterWorld *world, int64_t id, MusterFxHost *host);

/* Each lists, by rising id, up to `capacity` items whose id is above `after_id`, and returns how many. Agents include
 * corpses. A host's `config` lasts until the next command or step. */
int32_t muster_world_agents(const MusterWorld *world, int32_t after_id, MusterAgent *agents, int32_t capacity);
int32_t muster_world_projectiles(const MusterWorld *world, int32_t after_id, MusterProjectile *projectiles,
                                 int32_t capacity);
int32_t muster_world_fx_hosts(const MusterWorld *world, int64_t after_id, MusterFxHost *hosts, int32_t capacity);

/* Of the config of a host that a world or an event gave. Equal configs have equal hashes. */
uint64_t muster_fx_config_hash(const MusterFxHost *host);

/* The REFRESH record that stands for an active host, for a renderer that joins late. False for any other id. */
bool muster_world_fx_refresh(const MusterWorld *world, int64_t id, MusterFxEvent *event);
