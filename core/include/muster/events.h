/* Events are what a tick reports. Each type has a small record of fixed size, and a tick's records are grouped by
 * type. */
#pragma once

#include "muster/archetype.h"

/* These numbers are stored, as the bits of an archetype's `events`, so new types go last. */
typedef enum {
    MUSTER_EVENT_POOL,
    MUSTER_EVENT_APPEAR,
    MUSTER_EVENT_SLEEP,
    MUSTER_EVENT_PATROL,
    MUSTER_EVENT_MOVE,
    MUSTER_EVENT_TRACE,
    MUSTER_EVENT_CHASE,
    MUSTER_EVENT_REINFORCE,
    MUSTER_EVENT_ATTACK,
    MUSTER_EVENT_HIT,
    MUSTER_EVENT_STATISTICS_CHANGE,
    MUSTER_EVENT_DEATH,
    MUSTER_EVENT_ANIM_STATE_CHANGE,
    MUSTER_EVENT_FX,
    MUSTER_EVENT_TERRAIN,
    MUSTER_EVENT_HEAL,
    MUSTER_EVENT_STATUS,
    MUSTER_EVENT_TRANSFORM,
    MUSTER_EVENT_ABILITY,
    MUSTER_EVENT_TRIGGER,
    MUSTER_EVENT_COUNTER,
    MUSTER_EVENT_TYPE_COUNT,
} MusterEventType;

#define MUSTER_EVENT_TYPE_NAMES                                                                                        \
    "pool", "appear", "sleep", "patrol", "move", "trace", "chase", "reinforce", "attack", "hit", "statisticsChange",   \
        "death", "animStateChange", "fx", "terrain", "heal", "status", "transform", "ability", "trigger", "counter"

/* Returns the type whose records are at that place, from 0, in a tick's events. The types come by rising number, except
 * that `fx` is always last: a renderer must know what happened to the agents before it draws their effects. */
static inline MusterEventType muster_event_type_at(int32_t place) {
    if (place == MUSTER_EVENT_TYPE_COUNT - 1) return MUSTER_EVENT_FX;
    return (MusterEventType)(place < MUSTER_EVENT_FX ? place : place + 1);
}

/* These are the values of an event's `state`, for each type that has states. */
enum { MUSTER_POOL_SPAWN, MUSTER_POOL_RECYCLE };
enum { MUSTER_SLEEP_ENTER, MUSTER_SLEEP_EXIT };
enum { MUSTER_PATROL_ENTER, MUSTER_PATROL_PATROLLING, MUSTER_PATROL_WAITING, MUSTER_PATROL_EXIT };
enum { MUSTER_MOVE_MOVING, MUSTER_MOVE_ARRIVED, MUSTER_MOVE_RETURNING };
enum { MUSTER_TRACE_BEGIN, MUSTER_TRACE_FOUND, MUSTER_TRACE_LOST };
enum { MUSTER_CHASE_ENTER, MUSTER_CHASE_CHASING, MUSTER_CHASE_REACHED, MUSTER_CHASE_EXIT };
enum { MUSTER_REINFORCE_ENTER, MUSTER_REINFORCE_EXIT };
enum {
    MUSTER_ATTACK_AIMING,
    MUSTER_ATTACK_BEGIN,
    MUSTER_ATTACK_HIT,
    MUSTER_ATTACK_COOLING,
    MUSTER_ATTACK_COMPLETE,
    MUSTER_ATTACK_INVALID_TARGET,
    MUSTER_ATTACK_OUT_OF_RANGE,
};
enum { MUSTER_DEATH_OUT_OF_HEALTH, MUSTER_DEATH_OUT_OF_LIFE_SPAN, MUSTER_DEATH_SUICIDE_ATTACK, MUSTER_DEATH_KILL_Z };
enum { MUSTER_STATUS_ENTER, MUSTER_STATUS_EXIT };
enum { MUSTER_ABILITY_BEGIN, MUSTER_ABILITY_CAST, MUSTER_ABILITY_CANCELLED };
enum { MUSTER_FX_SPAWN, MUSTER_FX_DESTROY, MUSTER_FX_REFRESH };

enum { MUSTER_NO_TEAM = UINT8_MAX, MUSTER_NO_ARCHETYPE = UINT16_MAX };

/* Every record starts with this struct, and most have nothing more. In an `fx` record, `position` is the host's own and
 * the rest describes its owner. A host without an owner has MUSTER_NOBODY, MUSTER_NO_TEAM and MUSTER_NO_ARCHETYPE. */
typedef struct {
    uint8_t state; /* For `animStateChange` this is the new state, and for `fx` it is the operation. */
    uint8_t team;
    uint16_t archetype;
    int32_t unique_id;
    int32_t slot;
    float position[3];
    int32_t other_id; /* The id of a second agent, whose role the type's `other_key` names. */
} MusterEvent;

typedef struct {
    MusterEvent base;
    bool blocked; /* The agent has ARRIVED short of its goal, because no way leads there. */
} MusterMoveEvent;

/* This reports all edits since the tick before. It belongs to no agent, like an `fx` record without an owner, and its
 * position is the centre of its area. */
typedef struct {
    MusterEvent base;
    int32_t revision; /* The terrain has now had this many edits. */
    float area[4];    /* All that changed is within this rectangle x0, y0, x1, y1. */
} MusterTerrainEvent;

typedef struct {
    MusterEvent base;
    int64_t amount, health; /* What the agent gained, and what it has now, in MUSTER_POINTs. */
} MusterHealEvent;

typedef struct {
    MusterEvent base;
    char name[MUSTER_NAME_SIZE];
} MusterStatusEvent;

/* The agent's new archetype and team are in `base`. */
typedef struct {
    MusterEvent base;
    uint16_t previous_archetype;
    uint8_t previous_team;
} MusterTransformEvent;

typedef struct {
    MusterEvent base;
    float to[2]; /* The point of aim. It is NaN where a seat may not know it. */
    char name[MUSTER_NAME_SIZE];
} MusterAbilityEvent;

/* This and the next belong to no agent, and have no position. */
typedef struct {
    MusterEvent base;
    bool is_secret; /* No seat may know of it. */
    char name[MUSTER_NAME_SIZE];
} MusterTriggerEvent;

/* The counter is that of the team in `base`. */
typedef struct {
    MusterEvent base;
    int64_t value; /* The value is in MUSTER_POINTs. */
    char name[MUSTER_NAME_SIZE];
} MusterCounterEvent;

typedef enum {
    MUSTER_CAUSER_AGENT,
    MUSTER_CAUSER_PROJECTILE,
    MUSTER_CAUSER_DEBUFF,
    MUSTER_CAUSER_EFFECT
} MusterCauserKind;

/* This tells which debuffs a hit applied. Each was applied if its first member is above zero. Strengths are what
 * immunity has left, speeds are in m/s, and times are in seconds. */
typedef struct {
    float launch_speed, launch_up_speed; /* A launch was applied if either is above zero. */
    float slow_strength, slow_duration;
    float over_time_total, over_time_interval;
    int32_t over_time_segments;
} MusterDebuffInfo;

typedef struct {
    int64_t damage_dealt, health; /* The damage, and the victim's health after it, in MUSTER_POINTs. */
    int64_t shield_dealt;         /* The victim's shield took this much more. */
    int32_t damaged_id, instigator_id;
    int32_t
        causer_id; /* The id of the agent or projectile. For a debuff or effect it is the agent that inflicted it. */
    uint8_t causer_kind; /* MusterCauserKind */
    bool is_critical, is_kill, has_shield;
    float direction[3], location[3];
    MusterDebuffInfo debuffs;
} MusterHit;

typedef struct {
    MusterEvent base;
    MusterHit hit;
} MusterHitEvent;

typedef struct {
    MusterEvent base;
    int32_t projectile_id;
    int32_t result_count;
    const MusterHit *results;
} MusterAttackEvent;

typedef struct {
    int64_t total_damage, total_damage_taken, total_score; /* These are in MUSTER_POINTs. */
    int32_t total_kills;
    float total_time; /* The agent has lived for this many seconds. */
} MusterStatistics;

typedef struct {
    MusterEvent base;
    MusterStatistics statistics;
} MusterStatisticsEvent;

/* A clip always starts at its beginning, so its progress is 0. */
typedef struct {
    MusterEvent base;
    uint8_t previous_state; /* MusterAnimState */
    bool looping;
    int32_t index, start_frame, end_frame;
    float length, play_rate;
} MusterAnimEvent;

typedef enum { MUSTER_FX_END_LIFE_SPAN, MUSTER_FX_END_NO_PARENT, MUSTER_FX_END_DESPAWNED } MusterFxEndReason;

typedef struct {
    MusterEvent base;
    MusterFxEndReason reason; /* The reason has a meaning only for DESTROY. */
    MusterFxHost host;
} MusterFxEvent;

typedef struct {
    const MusterEnum *states; /* This is NULL for a type that has no states. */
    const char *other_key;    /* The name of `other_id` in JSON, or NULL for a type that has none. */
    size_t record_size;
} MusterEventKind;

extern const MusterEventKind muster_event_kinds[MUSTER_EVENT_TYPE_COUNT];
extern const MusterEnum muster_event_type_names, muster_causer_kind_names, muster_fx_end_reason_names;

/* A span is an array of records of one type. */
typedef struct {
    MusterEventType type;
    int32_t count;
    const void *records;
} MusterEventSpan;

static inline const MusterEvent *muster_span_event(const MusterEventSpan *span, int32_t index) {
    return (const MusterEvent *)((const char *)span->records +
                                 (size_t)index * muster_event_kinds[span->type].record_size);
}

typedef enum { MUSTER_LAST_TEAM_STANDING, MUSTER_TIME_LIMIT, MUSTER_TRIGGER, MUSTER_DECLARED } MusterOutcomeReason;
extern const MusterEnum muster_outcome_reason_names;

typedef struct {
    int32_t tick;   /* The battle was decided in this tick. It is 0 while the battle is open. */
    int32_t winner; /* The winning team, or MUSTER_NOBODY for a draw. */
    int32_t reason; /* MusterOutcomeReason */
    /* These are not stored, but filled in for readers. Bit i of `winners` is set if team i is on the winning side. */
    uint16_t winners;
    bool has_alliances;
} MusterOutcome;

enum { MUSTER_RECEIVER_NAME_SIZE = 64 };

/* A group is the agents that one wave has spawned, whose ids are consecutive. */
typedef struct {
    int32_t first_id, count;
    char receiver[MUSTER_RECEIVER_NAME_SIZE]; /* The name is empty if the wave has no receiver. */
} MusterGroup;

typedef struct {
    int32_t tick;
    int64_t count; /* The number of records in all spans. */
    const MusterEventSpan *spans;
    int32_t span_count;
    const char *const *archetype_names;
    int32_t archetype_count;
    const MusterGroup *groups; /* The groups that this tick's waves and triggers have spawned. */
    int32_t group_count;
    MusterOutcome outcome; /* If the outcome's tick is this one, it counts as a last event after all the records. */
} MusterEvents;

/* Returns a copy that needs nothing of its world, so any thread may read it for as long as it likes. Returns NULL if
 * memory runs out. */
MusterEvents *muster_events_copy(const MusterEvents *events);
/* Returns how many bytes a copy of `events` holds. */
size_t muster_events_size(const MusterEvents *events);
void muster_events_free(MusterEvents *copy);
