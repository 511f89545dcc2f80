/* A receiver is a set of callbacks for a world's events, in the manner of the MassBattle plugin's agent interface.
 * docs/events.md says when each event is raised, and what its members mean.
 *
 * A payload and all that it points to last until its callback returns. An id that names nobody is -1, and so is a state
 * that is newer than this client. */
#pragma once

#include "muster/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { MUSTER_POOL_SPAWN, MUSTER_POOL_RECYCLE } MusterPoolState;
typedef enum { MUSTER_SLEEP_ENTER, MUSTER_SLEEP_EXIT } MusterSleepState;
typedef enum {
    MUSTER_PATROL_ENTER,
    MUSTER_PATROL_PATROLLING,
    MUSTER_PATROL_WAITING,
    MUSTER_PATROL_EXIT
} MusterPatrolState;
typedef enum { MUSTER_MOVE_MOVING, MUSTER_MOVE_ARRIVED, MUSTER_MOVE_RETURNING } MusterMoveState;
typedef enum { MUSTER_TRACE_BEGIN, MUSTER_TRACE_FOUND, MUSTER_TRACE_LOST } MusterTraceState;
typedef enum { MUSTER_CHASE_ENTER, MUSTER_CHASE_CHASING, MUSTER_CHASE_REACHED, MUSTER_CHASE_EXIT } MusterChaseState;
typedef enum { MUSTER_REINFORCE_ENTER, MUSTER_REINFORCE_EXIT } MusterReinforceState;
typedef enum {
    MUSTER_ATTACK_AIMING,
    MUSTER_ATTACK_BEGIN,
    MUSTER_ATTACK_HIT,
    MUSTER_ATTACK_COOLING,
    MUSTER_ATTACK_COMPLETE,
    MUSTER_ATTACK_INVALID_TARGET,
    MUSTER_ATTACK_OUT_OF_RANGE
} MusterAttackState;
typedef enum {
    MUSTER_DEATH_OUT_OF_HEALTH,
    MUSTER_DEATH_OUT_OF_LIFE_SPAN,
    MUSTER_DEATH_SUICIDE_ATTACK,
    MUSTER_DEATH_KILL_Z
} MusterDeathState;
typedef enum { MUSTER_STATUS_ENTER, MUSTER_STATUS_EXIT } MusterStatusState;
typedef enum { MUSTER_ABILITY_BEGIN, MUSTER_ABILITY_CAST, MUSTER_ABILITY_CANCELLED } MusterAbilityState;
typedef enum { MUSTER_BY_AGENT, MUSTER_BY_PROJECTILE, MUSTER_BY_DEBUFF, MUSTER_BY_EFFECT } MusterCauser;
typedef enum { MUSTER_FX_SPAWN, MUSTER_FX_DESTROY, MUSTER_FX_REFRESH } MusterFxOperation;

/* This is the agent that raised an event, as it was in that tick. */
typedef struct {
    int32_t tick, unique_id, team;
    const char *archetype;
    float position[3];
} MusterSelf;

/* A debuff that was not applied is all zero. */
typedef struct {
    int32_t damaged_id, instigator_id, causer_id;
    MusterCauser causer_kind;
    bool is_critical, is_kill;
    double damage_dealt, shield_dealt, health;
    float direction[3], location[3];
    double launch_speed, launch_up_speed, slow_strength, slow_duration, over_time_total, over_time_interval;
    int32_t over_time_segments;
} MusterDamage;

typedef struct {
    MusterSelf self;
    MusterPoolState state;
} MusterPoolData;

typedef struct {
    MusterSelf self;
} MusterAppearData;

typedef struct {
    MusterSelf self;
    MusterSleepState state;
} MusterSleepData;

typedef struct {
    MusterSelf self;
    MusterPatrolState state;
} MusterPatrolData;

typedef struct {
    MusterSelf self;
    MusterMoveState state;
    bool is_blocked;
} MusterMoveData;

typedef struct {
    MusterSelf self;
    MusterTraceState state;
    int32_t trace_result_id;
} MusterTraceData;

typedef struct {
    MusterSelf self;
    MusterChaseState state;
    int32_t target_id;
} MusterChaseData;

typedef struct {
    MusterSelf self;
    MusterReinforceState state;
    int32_t ally_id;
} MusterReinforceData;

typedef struct {
    MusterSelf self;
    MusterAttackState state;
    int32_t target_id, projectile_id;
    int32_t result_count;
    const MusterDamage *results;
} MusterAttackData;

typedef struct {
    MusterSelf self;
    MusterDamage damage;
} MusterHitData;

typedef struct {
    MusterSelf self;
    double total_damage, total_damage_taken, total_score, total_time;
    int32_t total_kills;
} MusterStatisticsData;

typedef struct {
    MusterSelf self;
    MusterDeathState state;
    int32_t instigator_id;
} MusterDeathData;

typedef struct {
    MusterSelf self;
    MusterAnimation previous_state, new_state;
    int32_t clip, start_frame, end_frame;
    double length, play_rate;
    bool is_looping;
} MusterAnimStateChangeData;

typedef struct {
    MusterSelf self;
    int32_t instigator_id;
    double amount, health;
} MusterHealData;

typedef struct {
    MusterSelf self;
    MusterStatusState state;
    int32_t instigator_id;
    const char *name;
} MusterStatusData;

typedef struct {
    MusterSelf self;
    int32_t instigator_id, previous_team;
    const char *previous_archetype;
} MusterTransformData;

typedef struct {
    MusterSelf self;
    MusterAbilityState state;
    int32_t target_id;
    const char *name;
    float to[2];
} MusterAbilityData;

typedef struct {
    int32_t tick;
    MusterFxOperation operation;
    int64_t host_id;
    int32_t owner_id, attach_to_id, sub_type_index, style_type_index;
    const char *niagara_asset, *cascade_asset;
    float translation[3], rotation[4], scale[3]; /* Its transform in the world. */
} MusterFxData;

typedef struct {
    int32_t tick;
    int32_t revision;
    float area[4];
} MusterTerrainData;

typedef struct {
    int32_t tick;
    const char *name;
} MusterTriggerData;

typedef struct {
    int32_t tick;
    int32_t team;
    const char *name;
    double value;
} MusterCounterData;

typedef struct {
    int32_t tick;
    int32_t winner; /* This is -1 for a draw. */
    const char *reason;
} MusterOutcomeData;

typedef struct {
    int32_t tick;
    int32_t epoch;
} MusterResyncData;

/* Any callback may be NULL. Each is given the `user` of its binding. */
typedef struct {
    void (*on_pool)(void *user, const MusterPoolData *data);
    void (*on_appear)(void *user, const MusterAppearData *data);
    void (*on_sleep)(void *user, const MusterSleepData *data);
    void (*on_patrol)(void *user, const MusterPatrolData *data);
    void (*on_move)(void *user, const MusterMoveData *data);
    void (*on_trace)(void *user, const MusterTraceData *data);
    void (*on_chase)(void *user, const MusterChaseData *data);
    void (*on_reinforce)(void *user, const MusterReinforceData *data);
    void (*on_attack)(void *user, const MusterAttackData *data);
    void (*on_hit)(void *user, const MusterHitData *data);
    void (*on_statistics_change)(void *user, const MusterStatisticsData *data);
    void (*on_death)(void *user, const MusterDeathData *data);
    void (*on_anim_state_change)(void *user, const MusterAnimStateChangeData *data);
    void (*on_heal)(void *user, const MusterHealData *data);
    void (*on_status)(void *user, const MusterStatusData *data);
    void (*on_transform)(void *user, const MusterTransformData *data);
    void (*on_ability)(void *user, const MusterAbilityData *data);
    /* A binding to chosen agents gets the hosts that they own. */
    void (*on_fx)(void *user, const MusterFxData *data);

    /* Every binding gets the rest. */
    void (*on_terrain)(void *user, const MusterTerrainData *data);
    void (*on_trigger)(void *user, const MusterTriggerData *data);
    void (*on_counter)(void *user, const MusterCounterData *data);
    void (*on_outcome)(void *user, const MusterOutcomeData *data);
    /* The world was reset, so ids now name other agents. */
    void (*on_resync)(void *user, const MusterResyncData *data);
    /* The scene has taken a frame. The events of its tick have come before. */
    void (*on_frame)(void *user, const MusterScene *scene);
    /* This gets each message of the stream, before its own callback. It does not make the server send more types. */
    void (*on_message)(void *user, const char *type, const char *json);
} MusterReceiver;

#ifdef __cplusplus
}
#endif
