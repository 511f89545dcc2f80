/* The agents' table. Each value that the kernels read in every tick has an array of its own, and the rest is grouped
 * into structs by when it is needed.
 *
 * An agent has three numbers. Its id is never reused. Its slot is its place in the pool, which it keeps for life and
 * then hands on. Its row is its index in this table, which changes when the rows are sorted (see sort_rows.c), and so
 * names it within one tick only. */
#pragma once

#include "muster/world.h"
#include "support/arithmetic.h"
#include "support/table.h"

enum { NEVER_TICK = INT32_MAX, NO_ROW = -1 };

/* An agent's tag packs what others ask about it: its archetype's index, its team, and whether it is present. An agent
 * is present while it can be found, hit and pushed. */
enum { TAG_ARCHETYPE_MASK = 0xFFFF, TAG_TEAM_SHIFT = 16, TAG_PRESENT = 1 << 20 };

static inline int32_t tag_archetype(int32_t tag) {
    return tag & TAG_ARCHETYPE_MASK;
}
static inline int32_t tag_team(int32_t tag) {
    return tag >> TAG_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1);
}

/* The steering flags carry behaviour's requests to the kernels, and the kernels' reports of bumps back. */
enum {
    STEER_TURNS = 1 << 0,          /* The agent turns to face its seek point. */
    STEER_FOLLOWS = 1 << 1,        /* The seek point follows the agent's target. */
    STEER_BRAKES = 1 << 2,         /* The agent slows down so as to stop at its seek point. */
    STEER_SETTLED = 1 << 3,        /* The agent has nowhere to go, so others should not wait for it to move. */
    STEER_BUMPED = 1 << 4,         /* Another agent has been in the way since the last progress check. */
    STEER_BUMPED_SETTLED = 1 << 5, /* One of those in the way was settled. */

    /* Only a crowd that yields has the rest. */
    STEER_ANCHORED = 1 << 6,      /* The agent gives way to friends only a little. */
    STEER_ENGAGED = 1 << 7,       /* The agent stands and fights, or waits behind those who do. */
    STEER_QUEUES = 1 << 8,        /* The agent is on its way to a fight, and waits behind engaged friends. */
    STEER_KEEPS_PLACE = 1 << 9,   /* The agent wakes when it is first shoved, to note where it stood. */
    STEER_MET_CROSSING = 1 << 10, /* One of those in the way was one that it could squeeze past. */
    STEER_MET_ENGAGED = 1 << 11,  /* One of those in the way was one that it queues behind. */
    STEER_SHOVED = 1 << 12,       /* A walker has pushed it, directly or through others. */
    STEER_MAKES_WAY = 1 << 13,    /* The agent has been shoved lately, and waits for that to end. */
    STEER_STEPS_ASIDE = 1 << 14,  /* The agent gives way to friends more than its mass would. */
    /* These four bits tell how far a walker squeezes past others. At FULL_SQUEEZE it passes through them. */
    STEER_SQUEEZE_SHIFT = 16,
    STEER_SQUEEZE = 15 << STEER_SQUEEZE_SHIFT,
    MILD_SQUEEZE = 5,
    FULL_SQUEEZE = 15,

    STEER_BUMPS = STEER_BUMPED | STEER_BUMPED_SETTLED | STEER_MET_CROSSING | STEER_MET_ENGAGED,
};

/* An agent is hidden during `appear.delay`, and appearing during `appear.duration`. An empty row has LIFE_NONE. */
typedef enum { LIFE_NONE, LIFE_SPAWNED, LIFE_HIDDEN, LIFE_APPEARING, LIFE_ACTIVE, LIFE_CORPSE } LifeStage;
typedef enum { CHASE_NONE, CHASE_CHASING, CHASE_REACHED } ChaseState;

/* The idle task is what an agent does while it has no target to fight. */
typedef enum {
    IDLE_TASK_NONE,
    IDLE_TASK_MOVING,      /* The agent walks to the goal of its order. */
    IDLE_TASK_RETURNING,   /* The agent walks back to that goal, after it was pushed or drawn away. */
    IDLE_TASK_ARRIVED,     /* The agent rests at its goal. */
    IDLE_TASK_BLOCKED,     /* The agent rests as near to its goal as others let it come. */
    IDLE_TASK_PATROLLING,  /* The agent walks to a patrol point. */
    IDLE_TASK_WAITING,     /* The agent waits at a patrol point. */
    IDLE_TASK_REINFORCING, /* The agent walks to where an ally was hit. */
    IDLE_TASK_GOING_BACK,  /* The agent walks back to its station. */
    IDLE_TASK_FOLLOWING,   /* The agent walks after its leader. */
    IDLE_TASK_ESCORTING,   /* The agent rests beside its leader. */
    IDLE_TASK_STEERING,    /* The agent walks in a direction. */
    IDLE_TASK_SEEKING,     /* The agent walks to where an enemy may be. */
} IdleTask;

/* The move mode says how an agent moves: it stands still, stands and faces its target, chases its target, walks to a
 * goal, rests at a goal that it has reached, waits behind friends who fight, or runs away. */
typedef enum {
    MOVE_MODE_STAND,
    MOVE_MODE_FACE,
    MOVE_MODE_CHASE,
    MOVE_MODE_WALK,
    MOVE_MODE_REST,
    MOVE_MODE_WAIT,
    MOVE_MODE_FLEE
} MoveMode;

/* A finding is what a walker that is held up learns from a look at its neighbours. */
typedef enum {
    FOUND_NOTHING,
    FOUND_GOAL_TAKEN,       /* The walker touches one who rests at the same goal, or one who stands on it. */
    FOUND_NO_ROOM,          /* Friends who fight, or wait to, leave it no step forwards. */
    FOUND_NO_RIVAL,         /* An agent that has been pushed off its goal has none of its own crowd before it. */
    FOUND_ROOM_TO_THE_LEFT, /* A chaser could strike its target if it walked round it that way. */
    FOUND_ROOM_TO_THE_RIGHT,
} Finding;

enum { NO_ORDER = MUSTER_ORDER_NONE, ROUTE_LENGTH = 4 };
/* These stand for the subject of a CAST order that has no target. */
enum { CAST_AT_POINT = MUSTER_NOBODY, CAST_AT_SELF = 0 };

/* A handle names an agent across ticks. It goes stale when the agent is recycled, and `row_of` then gives NO_ROW. */
typedef struct {
    int32_t id, slot;
} AgentHandle;

/* The AI state is the part of an agent that nearly every decision reads. */
typedef struct {
    int32_t target_id; /* The id of the agent's target, or MUSTER_NOBODY. */
    int32_t scan_tick; /* The agent next scans for enemies in this tick. */
    /* While aiming, this is the first tick in which the swing may begin. Afterwards it is the tick in which it did. */
    int32_t swing_tick;
    AgentHandle swing_target; /* The swing is aimed at this agent, even if the target has changed since. */
    int32_t flinch_end_tick, montage_end_tick; /* The BEING_HIT and MONTAGE animations end in these ticks. */
    int32_t clip, clip_tick; /* The index of the animation clip that is playing, and the tick in which it began. */
    /* These hold a LifeStage, a MusterSwingState, a ChaseState, an IdleTask, a MoveMode, a MusterOrderType or NO_ORDER,
     * and a MusterAnimState. */
    uint8_t life, swing, chase, idle_task, move_mode, order, animation;
    uint8_t finding; /* The Finding of its last look at its neighbours. */
    bool is_looking; /* The agent has raised the trace's BEGIN event, and has found no target since. */
    bool is_asleep;
    bool is_thrown;     /* The agent has been launched or is falling, and cannot walk. */
    bool has_new_order; /* A command has set `order`, which the agent begins in the next tick. */
    bool is_despawning; /* A command has despawned the agent, which is recycled in the next tick. */
    bool is_selected;   /* This is scratch, which is set only while one list of agents is being made. */
    bool has_options;   /* The agent's OrderOptions or its queue of orders are in use. */
    bool has_station;   /* The agent has a place to go back to. */
    bool is_wary;       /* The agent has met a target that it cannot get at, and checks the next ones first. */
    bool has_statuses;  /* The agent has at least one status. */
    bool is_casting;    /* The agent is in the cast time of an ability. */
    bool has_just_died; /* The corpse's death effects are still to come. */
    float slow;         /* Slows have taken this fraction of the agent's speed. */
} AiState;

/* An agent's vitals are its health and its lifetime statistics. */
typedef struct {
    int64_t health, damage, damage_taken, score; /* All four are in MUSTER_POINTs. */
    int32_t kills;
    int32_t spawn_tick;
    int32_t life_tick; /* The agent's present stage of life began in this tick. */
    /* The id of the agent that launched this one, or MUSTER_NOBODY. A death by falling names it. */
    int32_t launcher_id;
} Vitals;

/* The navigation state holds an agent's order, goal and route. Like DebuffState, it is all zero for an agent that has
 * never needed it, and then takes no resident memory. Positions are in metres. */
typedef struct {
    Vec ordered_to;         /* The order named this point. */
    Vec ordered_goal;       /* This is the agent's own place in the formation around that point. */
    int32_t subject;        /* The target id of an ATTACK, FOLLOW or CAST, or the clip index of a PLAY_ANIMATION. */
    int32_t ally_id;        /* The agent is reinforcing this ally. */
    int32_t idle_task_tick; /* The present patrol leg, wait or reinforcement ends in this tick at the latest. */
    Vec goal;               /* The idle task leads to this point. */
    uint8_t returns;        /* The number of times that it has walked back to its goal. */
    uint8_t crowd_width;    /* The width of its crowd at corners, in agent diameters. It grows in a jam. */
    uint8_t lane; /* Its lane in that crowd, from 1 on the left to 255 on the right, or 0 until it needs one. */
    bool keeps_formation;
    uint8_t waypoint_count, route_flags; /* These belong with the agent's Route. The flags are RouteFlags. */
    Vec anchor;                          /* The route ends at this point. */
    Vec planned_for;                     /* The destination was here when the route was planned. */
    uint16_t route[ROUTE_LENGTH];        /* Under rules 1, the next corners of the route. See corner_graph/. */
} NavState;

/* A walker's progress is checked twice a second. It is all zero for an agent that has never been checked. */
typedef struct {
    Vec checked_at;         /* The agent stood here at its last check. */
    int32_t check_tick;     /* That check was in this tick. */
    uint8_t stalled_checks; /* The number of checks that found almost no progress, since it last made some. */
    uint8_t blocked_checks; /* The number of checks at which standing agents held it up, since it last walked freely. */
} Progress;

/* A station is where an agent goes back to, after it has made way or has chased to the end of its leash. */
typedef struct {
    Vec place;
    float slack;       /* An agent that stopped short of its goal is content this many metres from there. */
    int32_t calm_tick; /* An agent that makes way looks in this tick whether it is still being shoved. */
} Station;

typedef struct {
    int32_t provoker_id;     /* An agent that retaliates was last hit by this enemy. It is 0 for none. */
    int32_t path_check_tick; /* A wary agent may next ask the pathfinder about enemies in this tick. */
} TraceState;

/* These are the parts of an agent's order that most orders lack. Each is zero when it is not used. */
typedef struct {
    Vec direction;     /* STEER goes this way. After any other order, the agent faces this way when it stands. */
    float top_speed;   /* The agent walks no faster than this, in m/s. */
    float pass_radius; /* A crowd passes a waypoint within this many metres. */
    int32_t ability;   /* CAST uses the ability with this key. */
    int32_t signature; /* A hash of the options as they were given, which tells whether an order is repeated. */
} OrderOptions;

/* This is an order as one agent carries it out. The present one is spread over the agent's states. */
typedef struct {
    Vec to, goal; /* The order named the first point. The second is the agent's own place around it. */
    int32_t subject;
    OrderOptions options;
    uint8_t type;
    bool keeps_formation;
} AgentOrder;

typedef struct {
    AgentOrder order;
    int32_t next; /* The next item of its list, counted from 1, or 0 at the end. */
} QueuedOrder;

typedef struct {
    OrderOptions options;
    int32_t first_queued; /* The agent's next order is this item of the world's `queued_orders`, counted from 1. */
} OrderState;

typedef enum {
    ROUTE_IS_WHOLE = 1 << 0,       /* The last waypoint is the end of the route. */
    ROUTE_IS_STALE = 1 << 1,       /* The terrain has changed since the route was planned. */
    ROUTE_IS_CUT_OFF = 1 << 2,     /* No way leads to the agent's goal, so it makes do with the nearest place. */
    ROUTE_BREAKS_THROUGH = 1 << 3, /* The route leads through the enemy's buildings. */
    ROUTE_HAS_PLACE = 1 << 4,      /* The agent's place in its formation has been fitted to the terrain. */
    ROUTE_IS_IN_VAIN = 1 << 5,     /* A chaser could not strike its target from the end of its route. */
} RouteFlag;

/* A route over the navigation mesh. It is all zero for an agent that has never had one. */
typedef struct {
    Vec waypoints[ROUTE_LENGTH];
    float remoteness; /* The least distance to the end of the route from which the agent has planned, in metres. */
} Route;

/* The debuff state sums up an agent's entries in the world's `debuffs`, and holds its motion while it is thrown. */
typedef struct {
    int64_t over_time_left; /* This much damage over time is still to come, in MUSTER_POINTs. */
    int32_t over_time_stacks, slow_stacks;
    Vec thrown_velocity; /* The velocity of a launch along the ground, in m/s. */
    float vz;            /* The upward velocity, in m/s. */
    uint8_t blamed_team; /* The team that launched it, or killed one who has death effects, counted from 1, or 0. */
} DebuffState;

typedef struct {
    union {
        ArrayHeader header;
        struct {
            int32_t count, capacity; /* These count rows, some of which may be empty. An empty row has id 0. */
        };
    };
    int32_t *id, *slot, *tag, *steer_flags;
    /* The position is in metres, the velocity in m/s, and the facing a unit vector. */
    float *x, *y, *z, *vx, *vy, *face_x, *face_y;
    float *drift_x, *drift_y; /* The last push in a crush, in metres. Some of it carries over to the next tick. */

    /* The agent walks towards its seek point at `desired_speed`, in m/s. It wakes when it is nearer to that point than
     * `seek_near` or farther than `seek_far`, in metres. With STEER_FOLLOWS it stops at `seek_near` instead. */
    float *seek_x, *seek_y, *seek_near, *seek_far, *desired_speed;
    /* The agent wakes when its target is gone, or when the square of the distance between them is at most `target_near`
     * or above `target_far`. `target_row` is NO_ROW without a target. */
    int32_t *target_row;
    float *target_near, *target_far;
    /* The agent can move this many metres before terrain could matter. At 0 or less, it takes a terrain step. */
    float *clearance;
    /* Each timer holds the tick in which its phase must next visit the agent, or NEVER_TICK. */
    int32_t *life_due, *route_due, *think_due, *animation_due;
    /* This is the timer of its regeneration, statuses and death effects. It stays zero in a world that has none. */
    int32_t *effect_due;
    /* This sums up the agent's statuses, whose own table is by slot and so would miss the cache at each look. Bit i is
     * set if it has one stack of status i. It is negative if it has any other. */
    int32_t *status_sets;
    /* The collide kernel passes these sums to the walk kernel. They are zero between ticks. */
    int32_t *push_x, *push_y, *resistance, *contacts;

    Vec *patrol_origins;
    AiState *ai_states;
    Vitals *vitals;
    NavState *nav_states;
    Progress *progress;
    Route *routes;
    Station *stations;
    TraceState *trace_states;
    OrderState *order_states;
    DebuffState *debuff_states;
} Agents;

extern const TableLayout agents_layout;

static inline Vec position_of(const Agents *agents, int32_t row) {
    return (Vec){agents->x[row], agents->y[row]};
}
static inline Vec facing_of(const Agents *agents, int32_t row) {
    return (Vec){agents->face_x[row], agents->face_y[row]};
}
static inline Vec seek_point_of(const Agents *agents, int32_t row) {
    return (Vec){agents->seek_x[row], agents->seek_y[row]};
}
static inline AgentHandle handle_of(const Agents *agents, int32_t row) {
    return (AgentHandle){agents->id[row], agents->slot[row]};
}
static inline bool is_present(const Agents *agents, int32_t row) {
    return row != NO_ROW && agents->tag[row] & TAG_PRESENT;
}
static inline bool has_yet_to_appear(const AiState *ai) {
    return ai->life != LIFE_NONE && ai->life < LIFE_ACTIVE;
}
static inline bool is_alive(const AiState *ai) {
    return ai->life != LIFE_NONE && ai->life != LIFE_CORPSE;
}
