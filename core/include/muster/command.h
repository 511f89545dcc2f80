/* Commands. Every change to a world is one of these values, given to muster_world_apply, and a journal is a list of
 * them. */
#pragma once

#include "muster/scenario.h"

typedef enum {
    MUSTER_COMMAND_SPAWN,
    MUSTER_COMMAND_ORDER,
    MUSTER_COMMAND_DESPAWN,
    MUSTER_COMMAND_SET_ARCHETYPES,
    MUSTER_COMMAND_SPAWN_FX,
    MUSTER_COMMAND_DESPAWN_FX,
    MUSTER_COMMAND_REFRESH_FX,
    MUSTER_COMMAND_RESEED,
    MUSTER_COMMAND_SET_RULES,
    MUSTER_COMMAND_EDIT_TERRAIN,
    MUSTER_COMMAND_APPLY,
    MUSTER_COMMAND_USE_POWER,
    MUSTER_COMMAND_DECLARE_OUTCOME,
    MUSTER_COMMAND_RECORD_LATENESS,
    MUSTER_COMMAND_TYPE_COUNT,
} MusterCommandType;

/* A selection is a list of agent ids, a whole team or a selector. Exactly one of the three is set. */
typedef struct {
    MUSTER_LIST(int32_t) agents;
    int32_t team;
    MUSTER_BOX(MusterSelector) select;
} MusterSelection;

extern const MusterSchema muster_selection_schema;

/* A query is a selector with the agent that it is seen from, whose place is its point of aim. */
typedef struct {
    MUSTER_BOX(MusterSelector) select;
    int32_t source_id;
} MusterQuery;

extern const MusterSchema muster_query_schema;

typedef struct {
    MusterQuery query;
    MusterEffectList effects;
} MusterApply;

typedef struct MusterGroupOrder {
    MusterSelection selection;
    MusterOrder order;
} MusterGroupOrder;

typedef struct {
    MusterFxConfig config;
    int32_t owner_id;
    int32_t attach_to_id;
    double position[3];
    double launch_speed;
} MusterFxRequest;

typedef struct {
    char *name;
    int32_t team;
    double at[2];
} MusterPowerUse;

extern const MusterSchema muster_power_use_schema;

/* This says how a seat kept the others waiting in one turn. */
typedef struct {
    char *seat;
    bool missed;
    double overtime;
} MusterLateness;

typedef struct MusterCommand {
    MusterCommandType type;
    int32_t column_rows; /* This many of the last `orders` came as columns, and are to be stored so. */
    union {
        MusterSpawnList spawns;
        MUSTER_LIST(MusterGroupOrder) orders;
        MusterSelection despawn;
        MusterArchetypeList archetypes; /* Each one wholly replaces the archetype of its name, or is added. */
        MUSTER_LIST(MusterFxRequest) fx_requests;
        MUSTER_LIST(int64_t) fx_host_ids;
        int64_t seed;
        int32_t rules; /* The version must be no older than the world's. */
        MusterTerrainEdit terrain;
        MusterApply apply;
        MusterPowerUse power;
        MUSTER_LIST(MusterLateness) lateness;
        int32_t winner; /* This is MUSTER_UNSET for a draw. */
    };
} MusterCommand;

/* Returns the schema of a whole MusterCommand of that type, whose fields are the keys of the request's body. The
 * muster_value_ functions leave `type` alone. A type that does not exist has a schema without fields, and
 * muster_world_apply refuses it. */
const MusterSchema *muster_command_schema(MusterCommandType type);
extern const MusterEnum muster_command_type_names;

void muster_command_init(MusterCommand *command, MusterCommandType type);
void muster_command_free(MusterCommand *command);

typedef enum {
    MUSTER_REJECT_NOT_FOUND,
    MUSTER_REJECT_DEAD,
    MUSTER_REJECT_DESPAWNING,
    MUSTER_REJECT_IMMOVABLE,
    MUSTER_REJECT_CANNOT_ATTACK,
    MUSTER_REJECT_INVALID_TARGET,
    MUSTER_REJECT_FRIENDLY_TARGET,
    MUSTER_REJECT_QUEUE_FULL,
    MUSTER_REJECT_NO_ABILITY,
    MUSTER_REJECT_ON_COOLDOWN,
    MUSTER_REJECT_NO_ENERGY,
} MusterRejectReason;

extern const MusterEnum muster_reject_reason_names;

typedef struct {
    int64_t id;
    MusterRejectReason reason;
} MusterRejection;

/* A result tells what became of one spawn, order or FX request. A despawn command has a single result. */
typedef struct {
    int64_t first_id; /* The id of the first agent or host made, or MUSTER_NOBODY if none was, as for a later wave. */
    int32_t count;    /* This many were made, ordered or despawned. */
    int32_t moved;    /* This many spawned agents were moved out of obstacles or onto the field. */
    int32_t rejected_count;
    const MusterRejection *rejected;
} MusterResult;

/* The results belong to the world, and last until its next command or step. */
typedef struct {
    const MusterResult *items;
    int32_t count;
} MusterResults;

/* Returns the id of the host that is made after this one. Ids count up, but skip the ranges of the other pool. */
int64_t muster_next_host_id(int64_t id);
