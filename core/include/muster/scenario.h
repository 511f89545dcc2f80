/* A scenario is the one document that creates a world. The schemas in core/config/scenario.c and spawn.c give each
 * field's unit, limits, default and meaning. */
#pragma once

#include "muster/archetype.h"
#include "muster/game.h"
#include "muster/rules.h"
#include "muster/terrain.h"

enum {
    MUSTER_MAX_ARCHETYPES = 1024,
    MUSTER_MAX_WAVES = 10000,
    MUSTER_MAX_QUEUED_ORDERS = 64, /* This many may wait behind an agent's present order. */
    MUSTER_MAX_SEATS = 32,
    MUSTER_SEAT_NAME_SIZE = 64,
    MUSTER_DEFAULT_LIMIT = 2000000, /* This limits agents, FX hosts and projectiles where a scenario does not. */
    MUSTER_HIGHEST_LIMIT = 50000000,
    MUSTER_LAST_TICK = 1000000000,
};

typedef enum {
    MUSTER_ORDER_MOVE_TO,
    MUSTER_ORDER_ATTACK_MOVE,
    MUSTER_ORDER_ATTACK,
    MUSTER_ORDER_STOP,
    MUSTER_ORDER_HOLD,
    MUSTER_ORDER_PATROL,
    MUSTER_ORDER_SLEEP,
    MUSTER_ORDER_WAKE,
    MUSTER_ORDER_PLAY_ANIMATION,
    /* An agent without an order holds this. It has no name, so nobody can give it. New types go after it. */
    MUSTER_ORDER_NONE,
    MUSTER_ORDER_FOLLOW,
    MUSTER_ORDER_STEER,
    MUSTER_ORDER_ATTACK_GROUND,
    MUSTER_ORDER_CAST,
    MUSTER_ORDER_TYPE_COUNT,
} MusterOrderType;

/* Returns whether an order of this type sends its agents to a place, at which it is done. */
static inline bool muster_order_is_move(int32_t type) {
    return type == MUSTER_ORDER_MOVE_TO || type == MUSTER_ORDER_ATTACK_MOVE;
}

typedef enum { MUSTER_LINE, MUSTER_COLUMN, MUSTER_WEDGE } MusterOrderFormation;

typedef struct {
    int32_t type; /* The type is a MusterOrderType, or MUSTER_UNSET for no order. */
    double to[2];
    int32_t target_id;
    int32_t anim_index;
    bool keep_formation, queue, match_speed;
    int32_t formation; /* MusterOrderFormation */
    int32_t columns;
    double spacing, facing;
    double direction[2];
    char *ability;
} MusterOrder;

static inline bool muster_order_has_target(const MusterOrder *order) {
    return order->type == MUSTER_ORDER_ATTACK || order->type == MUSTER_ORDER_FOLLOW ||
           (order->type == MUSTER_ORDER_CAST && order->target_id != MUSTER_UNSET);
}

typedef enum { MUSTER_GRID, MUSTER_CIRCLE, MUSTER_SCATTER } MusterFormation;

typedef struct {
    double xy[2];
} MusterPoint;

typedef struct MusterSpawn {
    char *archetype;
    int32_t team;
    int32_t count;
    double facing, health;
    MusterOrder order;
    MUSTER_LIST(MusterPoint) positions;
    double at[2];
    int32_t formation; /* MusterFormation */
    int32_t columns;
    double spacing;
    double area[4];
    int32_t at_tick, every_ticks, times, growth;
    char *receiver;
} MusterSpawn;

typedef MUSTER_LIST(MusterSpawn) MusterSpawnList;

/* A seat is a player, with the teams that it commands. The simulation stores seats but does not use them. */
typedef struct {
    char *name;
    MUSTER_LIST(int32_t) teams;
} MusterSeat;

typedef struct {
    char *id;
    char *description;
    int32_t rules;
    int64_t seed;
    int32_t tick_rate;
    double size[2];
    bool running;
    double speed;
    bool durable;
    int32_t max_agents, max_fx_hosts, max_projectiles;
    int32_t max_ticks;
    double gravity, kill_z;
    double pool_idle_life_span;
    int32_t hash_every_ticks;
    bool fog, fog_line_of_sight;
    MUSTER_LIST(MusterSeat) seats;
    double step_deadline, time_bank;
    int32_t turn_ticks;
    MusterMap map;
    MusterShapeList obstacles, pits;
    MusterShapeList zones;
    MUSTER_LIST(MusterIntegers) alliances;
    MusterIntegers manual_teams;
    MUSTER_LIST(MusterStatusConfig) statuses; /* A world keeps these, its zones, counters and powers sorted by name. */
    MusterCounterAmounts counters;
    MUSTER_LIST(MusterTrigger) triggers;
    MUSTER_LIST(MusterPower) powers;
    bool last_team_standing;
    int32_t tie_break; /* MusterTieBreak */
    char *tie_break_counter;
    MusterArchetypeList archetypes;
    MusterSpawnList spawns;
} MusterScenario;

extern const MusterSchema muster_order_schema, muster_spawn_schema, muster_scenario_schema;
extern const MusterEnum muster_order_type_names;

bool muster_is_valid_id(const char *id);
/* Returns the seat's index in `seats`, or MUSTER_NOBODY. */
int32_t muster_find_seat(const MusterScenario *scenario, const char *name);

/* A scope holds all that names may refer to. `added` may be NULL, or list archetypes that are about to join the
 * scenario's. */
typedef struct {
    const MusterScenario *scenario;
    const MusterArchetypeList *added;
    bool checks_tags; /* A tag that no archetype has is refused too. */
} MusterNameScope;

/* Refuses a value that names something which is not in scope, and suggests the nearest. */
bool muster_value_check_names(const MusterSchema *schema, const void *value, MusterNameScope scope, MusterError *error);
/* Does that for all of a scenario but its spawns. */
bool muster_scenario_check_names(const MusterScenario *scenario, MusterNameScope scope, MusterError *error);

/* Returns team 0, and those that a spawn, seat, power or trigger's spawn names. Bit i stands for team i. */
uint32_t muster_scenario_teams(const MusterScenario *scenario);
