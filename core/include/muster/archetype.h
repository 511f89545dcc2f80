/* An archetype describes one type of agent. Its schema in core/config/archetype.c gives each field's unit, limits,
 * default and meaning. */
#pragma once

#include "muster/effects.h"

typedef enum { MUSTER_MODE_DAMAGE, MUSTER_MODE_PROJECTILE, MUSTER_MODE_SUICIDE } MusterAttackMode;
typedef enum { MUSTER_TRACKING, MUSTER_STRAIGHT, MUSTER_BALLISTIC } MusterMotion;
typedef enum { MUSTER_FX_AT_HIT, MUSTER_FX_AT_BEGIN } MusterFxMoment;

/* These numbers are stored, so new states go last. core/behaviour/animation.c decides which state wins over which. */
typedef enum {
    MUSTER_ANIM_IDLE,
    MUSTER_ANIM_MOVE,
    MUSTER_ANIM_SLEEPING,
    MUSTER_ANIM_BEING_HIT,
    MUSTER_ANIM_FALLING,
    MUSTER_ANIM_ATTACKING,
    MUSTER_ANIM_APPEARING,
    MUSTER_ANIM_MONTAGE,
    MUSTER_ANIM_DYING,
    MUSTER_ANIM_STATE_COUNT,
} MusterAnimState;

static inline bool muster_animation_loops(MusterAnimState state) {
    return state <= MUSTER_ANIM_SLEEPING || state == MUSTER_ANIM_FALLING;
}

typedef struct {
    double max;
    bool locked;
    double regen;
} MusterHealthConfig;

typedef struct {
    double max, regen, regen_delay;
} MusterShieldConfig;

typedef struct {
    double max, initial, regen;
} MusterEnergyConfig;

typedef struct {
    double radius, mass;
} MusterColliderConfig;

typedef struct {
    double speed, acceleration, turn_speed, acceptance_radius, max_slope;
    bool flying;
} MusterMoveConfig;

typedef struct {
    double delay, duration;
    MusterFxList fx;
} MusterAppearConfig;

typedef struct {
    bool enable;
    double radius, angle, cooldown;
    int32_t sort_mode; /* MusterSortMode */
    bool line_of_sight, retaliate, seek;
    MusterSelectorList priorities;
} MusterTraceConfig;

typedef struct {
    bool enable;
    double speed_multiplier, leash;
} MusterChaseConfig;

typedef struct {
    bool enable;
    double radius_min, radius_max, wait, max_moving_time, speed_multiplier;
    MusterFxList fx;
} MusterPatrolConfig;

typedef struct {
    bool enable, wake_on_hit, can_trace;
    MusterFxList fx;
} MusterSleepConfig;

typedef struct {
    bool enable;
    double radius;
} MusterReinforceConfig;

typedef struct {
    bool enable;
    int32_t mode; /* MusterAttackMode */
    double range, angle_tolerance, min_aim_time, time_of_hit, duration, cooldown, range_tolerance;
    bool while_moving;
    int32_t fx_at; /* MusterFxMoment */
    MUSTER_BOX(MusterSelector) targets;
    int32_t strikes;
    MusterEffectList effects;
    MusterFxList fx;
} MusterAttackConfig;

typedef struct {
    bool enable;
    double strength, duration;
} MusterSlowConfig;

typedef struct {
    bool enable;
    double total;
    int32_t segments;
    double interval;
} MusterDamageOverTimeConfig;

typedef struct {
    MusterLaunchConfig launch;
    MusterSlowConfig slow;
    MusterDamageOverTimeConfig damage_over_time;
} MusterDebuffsConfig;

typedef struct {
    double by_type[MUSTER_DAMAGE_TYPE_COUNT];
    double percent, slow, launch;
} MusterImmunityConfig;

typedef struct {
    double armor;
    MusterImmunityConfig immunity;
} MusterDefenceConfig;

typedef struct {
    int32_t motion; /* MusterMotion */
    double speed, radius, life_span;
    int32_t pierce;
    bool lead;
    double spread;
    int32_t count;
    MusterFxList fx, impact_fx;
} MusterProjectileConfig;

typedef struct {
    double anim_length;
    MusterFxList fx;
} MusterHitConfig;

typedef struct {
    double life_span, despawn_delay;
    MusterFxList fx;
    MUSTER_BOX(MusterSelector) select;
    MusterEffectList effects;
} MusterDeathConfig;

typedef struct {
    int32_t index;
    double length;
    int32_t start_frame, end_frame;
} MusterClip;

typedef MUSTER_LIST(MusterClip) MusterClipList;

typedef struct {
    MusterClipList clips[MUSTER_ANIM_STATE_COUNT];
} MusterAnimationsConfig;

typedef struct {
    char *name;
    double score, cost;
    MusterNames tags;
    MusterHealthConfig health;
    MusterShieldConfig shield;
    MusterEnergyConfig energy;
    MusterColliderConfig collider;
    MusterMoveConfig move;
    MusterAppearConfig appear;
    MusterTraceConfig trace;
    MusterChaseConfig chase;
    MusterPatrolConfig patrol;
    MusterSleepConfig sleep;
    MusterReinforceConfig reinforce;
    MusterAttackConfig attack;
    MusterDamageConfig damage;
    MusterDebuffsConfig debuffs;
    MusterDefenceConfig defence;
    MusterProjectileConfig projectile;
    MusterHitConfig hit;
    MusterDeathConfig death;
    MusterAnimationsConfig animations;
    MUSTER_LIST(MusterAbility) abilities; /* A world keeps these sorted by name. */
    uint32_t events;                      /* Bit i stands for MusterEventType i. */
} MusterArchetype;

typedef MUSTER_LIST(MusterArchetype) MusterArchetypeList;

/* Returns the seconds from one swing to the next, once each of its parts has been rounded to ticks. */
double muster_attack_period(const MusterAttackConfig *attack, int32_t tick_rate);

/* An archetype that flies has the tag `flying`, whether or not it lists it. */
bool muster_archetype_has_tag(const MusterArchetype *archetype, const char *tag);

extern const MusterSchema muster_archetype_schema;
extern const MusterEnum muster_anim_state_names;
