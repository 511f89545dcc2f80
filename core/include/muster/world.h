/* Creating, changing, stepping and reading a world, which is a pure function of its scenario and its commands.
 *
 * One thread at a time may change a world. Functions that take it as const change nothing, and may run side by side. */
#pragma once

#include "muster/command.h"
#include "muster/events.h"

typedef struct MusterWorld MusterWorld;

/* Checks and copies the scenario, and makes its spawns. Returns a world at tick 0, or NULL on failure. */
MusterWorld *muster_world_create(const MusterScenario *scenario, const MusterRuntime *runtime, MusterError *error);
void muster_world_destroy(MusterWorld *world);

/* Gives the world the allocator, the time limit and the `saves_memory` of another runtime. The new allocator must
 * accept the blocks of the old one. */
void muster_world_set_resources(MusterWorld *world, const MusterRuntime *runtime);

/* Applies a command whole, between two ticks, or refuses it and changes nothing. `results` may be NULL. */
bool muster_world_apply(MusterWorld *world, const MusterCommand *command, MusterResults *results, MusterError *error);

/* Returns whether this world would accept an order command, memory permitting. The command must have passed its
 * schema's checks. */
bool muster_world_check_orders(const MusterWorld *world, const MusterCommand *command, MusterError *error);

/* Returns whether a use of a power is right in itself. It may yet be refused as things stand, with
 * MUSTER_FAILED_PRECONDITION. The use must have passed its schema's checks. */
bool muster_world_check_power(const MusterWorld *world, const MusterPowerUse *use, MusterError *error);

/* Refuses spawns that are sure to make a tick take minutes. They must have passed their schema's checks. This is for
 * new input: muster_world_apply does not call it, so that whatever was stored still opens. */
bool muster_world_check_cost(const MusterWorld *world, const MusterSpawnList *spawns, MusterError *error);

/* Checks one spawn of the world's scenario as a new world would, under today's archetypes. */
bool muster_world_check_first_spawn(const MusterWorld *world, const MusterSpawn *spawn, MusterError *error);

/* Returns the results of the last command or, for a new world, those of its scenario's spawns. */
MusterResults muster_world_results(const MusterWorld *world);

/* Runs one tick and returns its events, which last until the next command or step. Returns NULL on failure. */
const MusterEvents *muster_world_step(MusterWorld *world, MusterError *error);

/* A failed step leaves the world as it was, unless memory or time ran out midway. Then the world is spoiled:
 * it refuses all commands and steps, and its owner must make it again from a checkpoint and the journal. */
bool muster_world_is_spoiled(const MusterWorld *world);

int32_t muster_world_tick(const MusterWorld *world);

/* Returns the scenario with its limits filled in, and with the present seed and archetypes. An agent's `archetype` is
 * an index into those: `default` comes first, then the scenario's own by name, and then those added later. */
const MusterScenario *muster_world_scenario(const MusterWorld *world);

/* Copies the terrain as edits have left it, whereas the scenario keeps it as it began. The caller frees the copy with
 * muster_value_free. Returns false if memory runs out, and the copy then needs no freeing. */
bool muster_world_terrain(const MusterWorld *world, MusterTerrain *terrain);

typedef struct {
    bool has_played; /* It has had agents, or has a part in the scenario's game. */
    int64_t alive, dead, kills;
    double health, damage, score;
    /* The first two are the parts of `kills` and `damage` that hit its own side. `fall_kills` is no part of `kills`. */
    int64_t friendly_kills;
    double friendly_damage;
    int64_t fall_kills;
    double shield_damage, healing, damage_taken;
} MusterTeam;

typedef struct {
    int32_t active, idle;
    int32_t next_expiry_tick; /* The next idle FX slot is freed in this tick, which is 0 if there is none. */
} MusterPool;

typedef struct {
    int32_t tick;
    MusterOutcome outcome;
    MusterTeam teams[MUSTER_TEAM_COUNT];
    int32_t living_count, projectile_count;
    MusterPool agents, networked_fx_hosts, local_fx_hosts;
    int64_t skipped_agents, skipped_fx_hosts, skipped_projectiles;
    bool has_team_details;    /* The world's rules keep the teams' totals from `friendly_kills` on. */
    bool has_game;            /* The scenario has counters or powers, which a summary does not hold. */
    bool has_match;           /* It has seats, under rules that record their turns. */
    int32_t terrain_revision; /* The terrain has had this many edits. */
    size_t memory_bytes;
    bool may_surge; /* The world has waves, triggers or much terrain, so its next tick may cost far more than its last.
                     */
} MusterSummary;

/* A summary costs the same for any number of agents. */
MusterSummary muster_world_summary(const MusterWorld *world);
/* These are parts of the summary, which takes as long as a tick of a small battle. */
int32_t muster_world_living_count(const MusterWorld *world);
bool muster_world_is_decided(const MusterWorld *world);

/* Returns those teams and their allies. Bit i stands for team i. */
uint32_t muster_world_side_of(const MusterWorld *world, uint32_t teams);

/* These take an index into the scenario's counters or powers. A power can be used once the world is at its ready tick.
 */
double muster_world_counter(const MusterWorld *world, int32_t index, int32_t team);
int32_t muster_world_power_ready_tick(const MusterWorld *world, int32_t index, int32_t team);

typedef struct {
    int64_t overtime_microseconds;
    int32_t late_turns;
} MusterSeatRecord;

/* These take an index into the scenario's seats. The second returns the seconds that are left. */
MusterSeatRecord muster_world_seat_record(const MusterWorld *world, int32_t seat);
double muster_world_time_bank(const MusterWorld *world, int32_t seat);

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
    int64_t over_time_left; /* This much damage over time is still to come, in MUSTER_POINTs. */
} MusterDebuffs;

typedef struct {
    int32_t index; /* Of the status in the scenario's list. */
    int32_t stacks;
    int32_t end_tick; /* It ends in this tick, or never if this is 0. */
} MusterHeldStatus;

typedef struct {
    int32_t unique_id, slot, team, archetype;
    bool alive;
    float position[3], velocity[3]; /* These are in metres and in m/s. */
    float facing;                   /* The facing is in degrees, from 0 up to but not including 360. */
    int64_t health;                 /* The health is in MUSTER_POINTs. */
    int64_t shield, energy;         /* So are these. */
    int32_t status_count;
    MusterHeldStatus statuses[MUSTER_MAX_STATUSES_HELD];
    int32_t ability_ready_ticks[MUSTER_MAX_ABILITIES]; /* Each ability is past its cooldown from this tick on. */
    int32_t target_id;
    int32_t queued_orders; /* This many orders wait behind `order`. */
    MusterOrder order;     /* Its `ability` belongs to the world. */
    MusterAnimState anim_state;
    MusterSwingState swing_state;
    int32_t ready_tick; /* This is the first tick in which the agent could begin a swing. */
    MusterDebuffs debuffs;
    MusterStatistics statistics;
} MusterAgent;

typedef struct {
    int32_t id, instigator_id, team;
    float position[3], velocity[3];
    int32_t archetype; /* That of its shooter. */
    float climb;       /* It rises by this many m/s. `velocity[2]` says so for a ballistic projectile alone. */
} MusterProjectile;

/* Each of these returns false if nothing has that id. */
bool muster_world_agent(const MusterWorld *world, int32_t unique_id, MusterAgent *agent);
bool muster_world_fx_host(const MusterWorld *world, int64_t id, MusterFxHost *host);

/* Each of these lists up to `capacity` items whose id is above `after_id`, by rising id, and returns how many. Agents
 * include corpses. A host's `config` lasts until the next command or step. */
int32_t muster_world_agents(const MusterWorld *world, int32_t after_id, MusterAgent *agents, int32_t capacity);
int32_t muster_world_projectiles(const MusterWorld *world, int32_t after_id, MusterProjectile *projectiles,
                                 int32_t capacity);
int32_t muster_world_fx_hosts(const MusterWorld *world, int64_t after_id, MusterFxHost *hosts, int32_t capacity);

/* Returns the hash of a config that has come from a host or from the next function. Equal configs have equal hashes. */
uint64_t muster_fx_config_hash(const MusterFxConfig *config);
/* Returns the config at `index` in all the `fx` lists of an archetype together, or NULL past their end. */
const MusterFxConfig *muster_world_archetype_fx(const MusterWorld *world, int32_t archetype, int32_t index);

/* Makes the REFRESH record of an active host, for a renderer that joins late. Returns false for any other id. */
bool muster_world_fx_refresh(const MusterWorld *world, int64_t id, MusterFxEvent *event);
