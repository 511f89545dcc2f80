/* The schemas of an env's settings, and of a reset. */
#include "muster/env.h"
#include "config/fields.h"

static const MusterField share_fields[] = {
    {TEXT(MusterArmyShare, archetype, "archetype", LONGEST_ARCHETYPE_NAME_BYTES),
     .refers_to = MUSTER_REFERS_TO_ARCHETYPE, .help = "One of the scenario's."},
    {NUMBER(MusterArmyShare, weight, "weight", 1, 0.000001, 1000000), .help = "Its chance, against the others'."},
};
static const MusterSchema share_schema = {SCHEMA("ArmyShare", MusterArmyShare, share_fields)};
static const MusterField share_item = {ITEM(share_schema)};

static bool check_config(const void *value, MusterError *error) {
    const MusterEnvConfig *config = value;
    if (config->teams.given && config->teams.count == 0)
        return muster_refuse(error, "teams", "is empty; name the teams that you control, such as [0]");
    if (config->directions != 4 && config->directions != 8) return muster_refuse(error, "directions", "must be 4 or 8");
    if (config->has_final_observations && config->auto_reset != MUSTER_RESET_SAME_STEP)
        return muster_refuse(error, "finalObservations", "goes with the autoReset SAME_STEP; leave it out");
    bool has_counts = config->allies != MUSTER_UNSET || config->enemies != MUSTER_UNSET;
    return !has_counts || config->neighbour_order != MUSTER_BY_SLOT ||
           muster_refuse(error, "neighbourOrder", "is SLOT, which lists everyone; leave out allies and enemies");
}

static const MusterEnum opponents = {NAMES("SCENARIO", "IDLE", "RANDOM", "NEAREST", "FOCUS_FIRE")};
static const MusterEnum rewards = {NAMES("SMAC", "ZERO_SUM", "SPARSE")};
static const MusterEnum resets = {NAMES("SAME_STEP", "NEXT_STEP", "DISABLED")};
static const MusterEnum sights = {NAMES("TEAM", "OWN")};
static const MusterEnum neighbour_orders = {NAMES("DISTANCE", "SLOT")};
static const MusterEnum places = {NAMES("SCENARIO", "OPPOSITE", "SURROUNDED", "EITHER")};
const MusterEnum muster_action_type_names = {
    NAMES("NONE", "STOP", "MOVE", "ATTACK", "HEAL", "CAST", "CAST_AT_ENEMY", "CAST_AT_ALLY")};

static const MusterField config_fields[] = {
    {INT(MusterEnvConfig, battles, "battles", 1, 1, MUSTER_MAX_BATTLES), .help = "How many run side by side."},
    {LIST(MusterEnvConfig, teams, "teams", team_item, MUSTER_TEAM_COUNT), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Those whose agents take actions; by default [0]."},
    {INT(MusterEnvConfig, ticks_per_step, "ticksPerStep", 8, 1, 1000), .help = "A step runs this many."},
    {ENUM(MusterEnvConfig, opponent, "opponent", opponents), .help = "How the other teams play."},
    {ENUM(MusterEnvConfig, reward, "reward", rewards), .help = "What an agent is paid for."},
    {ENUM(MusterEnvConfig, auto_reset, "autoReset", resets), .help = "When a battle that has ended starts again."},
    {ENUM(MusterEnvConfig, sight, "sight", sights),
     .help = "TEAM: an agent observes what its team may see. OWN: only as much of that as is in its trace.radius."},
    {ENUM(MusterEnvConfig, neighbour_order, "neighbourOrder", neighbour_orders),
     .help = "DISTANCE lists the nearest first. SLOT gives everyone a row that stays the same."},
    {OPTIONAL_INT(MusterEnvConfig, allies, "allies", 0, MUSTER_MAX_NEIGHBOURS),
     .help = "How many an agent observes; by default all, up to 8."},
    {OPTIONAL_INT(MusterEnvConfig, enemies, "enemies", 0, MUSTER_MAX_NEIGHBOURS),
     .help = "How many an agent observes and can attack; by default all, up to 8."},
    {INT(MusterEnvConfig, directions, "directions", 4, 4, 8), .help = "An agent can move in 4 or in 8."},
    {OPTIONAL_INT(MusterEnvConfig, terrain_rings, "terrainRings", 0, MUSTER_MAX_TERRAIN_RINGS),
     .help = "Terrain is observed at 8 points on each ring, 2, 4, 8... m away; by default on 2 if there is any."},
    {OPTIONAL_INT(MusterEnvConfig, spare_slots, "spareSlots", 0, MUSTER_DEFAULT_LIMIT),
     .help = "Each team has this many for those who come later; by default enough for its waves, up to 1,000."},
    {METRES(MusterEnvConfig, attack_range, "attackRange", 0), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "A neighbour who is farther away is masked as a target; by default none is."},
    {BOOL(MusterEnvConfig, has_state, "state", true), .help = "False leaves the global state out."},
    {BOOL(MusterEnvConfig, has_final_observations, "finalObservations", false),
     .help = "True adds the last observations of the episodes that a step ends."},
    {MAP(MusterEnvConfig, armies, "armies", share_item, MUSTER_MAX_ARCHETYPES), .flags = MUSTER_FIELD_BARE_VALUES,
     .help = "Weights by archetype. Each episode draws the type of each first agent from them, alike for all teams."},
    {ENUM(MusterEnvConfig, places, "places", places), .help = "Any but SCENARIO draws them anew for each episode."},
};
const MusterSchema muster_env_config_schema = {SCHEMA("EnvConfig", MusterEnvConfig, config_fields),
                                               .check = check_config};

static bool check_reset(const void *value, MusterError *error) {
    const MusterEnvReset *reset = value;
    return reset->seed == MUSTER_UNSET || !reset->seeds.given ||
           muster_refuse(error, "seeds", "is given with seed; give one of them");
}

#define SEED_BOUNDS BOUNDS(-LARGEST_EXACT_INTEGER, LARGEST_EXACT_INTEGER)
static const MusterField seed_item = {.name = "", .kind = MUSTER_FIELD_LONG, SEED_BOUNDS};
static const MusterField battle_item = {.name = "", .kind = MUSTER_FIELD_INT, BOUNDS(0, MUSTER_MAX_BATTLES - 1)};

static const MusterField reset_fields[] = {
    {ROW(MusterEnvReset, seed, "seed", MUSTER_FIELD_LONG), SEED_BOUNDS, .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Battle i gets this plus i. By default each takes its next: its last plus the number of battles."},
    {LIST(MusterEnvReset, seeds, "seeds", seed_item, MUSTER_MAX_BATTLES), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "One for each battle that is reset."},
    {LIST(MusterEnvReset, battles, "battles", battle_item, MUSTER_MAX_BATTLES), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Which, counted from 0; by default all."},
};
const MusterSchema muster_env_reset_schema = {SCHEMA("EnvReset", MusterEnvReset, reset_fields), .check = check_reset};
