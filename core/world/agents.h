/* The agents' table. What the kernels read every tick has a column each; the rest is grouped in records by when it is
 * needed. Rows are sorted by place now and then (see regroup.c), so a row names an agent within one tick only. */
#pragma once

#include "muster/world.h"
#include "support/arithmetic.h"
#include "support/table.h"

enum { NEVER = INT32_MAX, NO_ROW = -1 };

/* A tag is what others may ask about an agent: its kind, its team and whether it is there to be found and pushed. */
enum { TAG_KIND_MASK = 0xFFFF, TAG_TEAM_SHIFT = 16, TAG_PRESENT = 1 << 20 };

static inline int32_t tag_kind(int32_t tag) {
    return tag & TAG_KIND_MASK;
}
static inline int32_t tag_team(int32_t tag) {
    return tag >> TAG_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1);
}

/* A stance is what behaviour asks of the kernels, and what they report back. */
enum {
    STANCE_TURNS = 1 << 0,   /* It turns towards its aim. */
    STANCE_FOLLOWS = 1 << 1, /* Its aim is wherever its target is. */
    STANCE_BRAKES = 1 << 2,  /* It slows down so as to stop at its aim. */
    STANCE_SETTLED = 1 << 3, /* It has nowhere to go. */
    STANCE_BUMPED = 1 << 4,  /* Someone has stood in its way since it last looked. */
    STANCE_BUMPED_SETTLED = 1 << 5,
    STANCE_BUMPS = STANCE_BUMPED | STANCE_BUMPED_SETTLED,
};

typedef enum { LIFE_NONE, LIFE_SPAWNED, LIFE_HIDDEN, LIFE_APPEARING, LIFE_ACTIVE, LIFE_CORPSE } Life;
typedef enum { CHASE_NONE, CHASE_CHASING, CHASE_REACHED } Chase;

/* What it does while it has no target. */
typedef enum {
    ERRAND_NONE,
    ERRAND_MOVING,
    ERRAND_RETURNING,
    ERRAND_ARRIVED,
    ERRAND_BLOCKED, /* Arrived, as near as others let it. */
    ERRAND_PATROLLING,
    ERRAND_WAITING,
    ERRAND_REINFORCING,
} Errand;

/* What its legs do. */
typedef enum { COURSE_STAND, COURSE_FACE, COURSE_CHASE, COURSE_WALK, COURSE_REST } Course;

enum { NO_ORDER = MUSTER_ORDER_NONE, ROUTE_LENGTH = 4 };

/* Names an agent across ticks. It goes stale when the agent is recycled. */
typedef struct {
    int32_t id, slot;
} Handle;

/* What every decision reads. */
typedef struct {
    int32_t target_id;
    int32_t scan_tick;
    int32_t swing_tick; /* While aiming, the first tick that may BEGIN; after that, the tick that did. */
    Handle swing_target;
    int32_t flinch_end_tick, montage_end_tick;
    int32_t clip;
    uint8_t life, swing, chase, errand, course, order, animation;
    bool is_looking, is_asleep, is_thrown, has_new_order, is_despawning;
    bool is_selected; /* During a command, so that an id given twice counts once. */
    float slow;       /* The part of its speed that slows have taken. */
} Mind;

typedef struct {
    int64_t health, damage, damage_taken, score;
    int32_t kills;
    int32_t spawn_tick;
    int32_t life_tick; /* When its stage of life began. */
    int32_t launcher_id;
} Vitals;

/* Travel and Afflictions are all zero for an agent that has never needed them, and then take no resident memory. */
typedef struct {
    Vec ordered_to;
    Vec ordered_goal; /* Its own place in the formation around that. */
    int32_t subject;  /* The order's target or clip. */
    int32_t ally_id;
    int32_t errand_tick;
    Vec goal;
    Vec checked_at; /* Where it was when its progress was last judged. */
    int32_t check_tick;
    uint8_t stalls;   /* Checks in a row with no progress. */
    uint8_t setbacks; /* Checks with little progress against settled agents, since it last walked freely. */
    uint8_t returns;
    uint8_t berth; /* How wide its crowd rounds corners, in diameters. It grows in a jam. */
    uint8_t lane;  /* From 1 on the left to 255 on the right; 0 until it needs one. */
    bool keeps_formation;
    Vec anchor;      /* Where its route ends, in sight of its destination. */
    Vec planned_for; /* Where that destination was then. */
    uint16_t route[ROUTE_LENGTH];
} Travel;

typedef struct {
    int64_t over_time_left;
    int32_t over_time_stacks, slow_stacks;
    Vec thrown_velocity;
    float vz;
} Afflictions;

typedef struct {
    union {
        Extent extent;
        struct {
            int32_t count, capacity; /* Of rows, some of which may be empty (LIFE_NONE, id 0). */
        };
    };
    int32_t *id, *slot, *tag, *stance;
    float *x, *y, *z, *vx, *vy, *face_x, *face_y;
    float *drift_x, *drift_y; /* The last push in a crush, of which some carries over. */

    /* It walks towards its aim at `pace` metres a second, and wakes when nearer than `aim_near` or farther than
     * `aim_far`. One that follows stops at `aim_near` instead. */
    float *aim_x, *aim_y, *aim_near, *aim_far, *pace;
    /* It wakes when its target is gone, or their squared distance is at most the first or above the second. */
    int32_t *target_row;
    float *target_near, *target_far;
    /* How far it can move before terrain could matter. */
    float *clearance;
    /* The tick in which each phase must next look at it. */
    int32_t *life_due, *route_due, *think_due, *animation_due;
    /* From the collision kernel to the walking kernel, and zero between ticks. */
    int32_t *push_x, *push_y, *resistance, *contacts;

    Vec *patrol_origins;
    Mind *minds;
    Vitals *vitals;
    Travel *travels;
    Afflictions *afflictions;
} Agents;

extern const Layout agents_layout;

static inline Vec position_of(const Agents *agents, int32_t row) {
    return (Vec){agents->x[row], agents->y[row]};
}
static inline Vec facing_of(const Agents *agents, int32_t row) {
    return (Vec){agents->face_x[row], agents->face_y[row]};
}
static inline Vec aim_of(const Agents *agents, int32_t row) {
    return (Vec){agents->aim_x[row], agents->aim_y[row]};
}
static inline Handle handle_of(const Agents *agents, int32_t row) {
    return (Handle){agents->id[row], agents->slot[row]};
}
static inline bool is_present(const Agents *agents, int32_t row) {
    return row != NO_ROW && agents->tag[row] & TAG_PRESENT;
}
static inline bool is_alive(const Mind *mind) {
    return mind->life != LIFE_NONE && mind->life != LIFE_CORPSE;
}
