/* FX hosts: pooled entities that each own one visual effect. Muster decides when and where; a renderer draws. */
#pragma once

#include "muster/schema.h"

/* Set in the id of every local host, and of no networked one. */
#define MUSTER_LOCAL_HOST_BIT ((int64_t)1 << 30)

typedef enum {
    MUSTER_CASCADE_MANUAL_RELEASE,
    MUSTER_CASCADE_MANUAL_RELEASE_ON_COMPLETE,
    MUSTER_CASCADE_NO_POOL,
} MusterCascadePoolMethod;

typedef enum {
    MUSTER_BEHAVIOR_NONE,
    MUSTER_BEHAVIOR_APPEARING,
    MUSTER_BEHAVIOR_SLEEPING,
    MUSTER_BEHAVIOR_PATROLLING,
    MUSTER_BEHAVIOR_ATTACKING,
    MUSTER_BEHAVIOR_HIT,
    MUSTER_BEHAVIOR_DYING,
} MusterBehaviorState;

typedef enum { MUSTER_INTERP_GPU, MUSTER_INTERP_CPU } MusterInterpMode;
typedef enum { MUSTER_AT_SELF, MUSTER_AT_TARGET } MusterSpawnOrigin;

typedef struct {
    double translation[3];
    double rotation[4]; /* x, y, z, w */
    double scale[3];
} MusterTransformConfig;

typedef struct {
    bool enable;
    int32_t sub_type_index;
    int32_t style_type_index;
    char *niagara_asset;
    char *cascade_asset;
    int32_t cascade_pool_method; /* MusterCascadePoolMethod */
    MusterTransformConfig transform;
    bool attached;
    bool despawn_when_no_parent;
    bool lockstep_networked;
    double delay;
    double life_span;
    int32_t bind_to_anim_index;
    double spawn_probability[4];
    int32_t agent_behavior_state; /* MusterBehaviorState */
    int32_t interp_mode;          /* MusterInterpMode */
    double interp_speed;
    int32_t spawn_origin; /* MusterSpawnOrigin */
    int32_t quantity;
} MusterFxConfig;

typedef MUSTER_LIST(MusterFxConfig) MusterFxList;

extern const MusterSchema muster_transform_schema, muster_fx_config_schema;

typedef struct {
    float translation[3];
    float rotation[4];
    float scale[3];
} MusterTransform;

/* Where a parent stands. Agents turn about z alone, and are never scaled. */
typedef struct {
    float position[3];
    float facing[2]; /* A unit vector. */
} MusterPose;

typedef struct {
    int64_t id;
    int64_t paired_fx_entity; /* Switched on exactly while the host is active. */
    const MusterFxConfig *config;
    int32_t owner_id;
    int32_t attach_to_id;
    MusterPose requested_at; /* The parent at the request. */
    MusterPose parent;       /* The parent now, or where it was last. */
    float lag[3];            /* How far CPU interpolation trails the host's place. */
    float launch_speed;
    bool is_active; /* False while delayed. */
    bool is_pooled;
} MusterFxHost;

typedef struct {
    MusterTransform spawn;
    MusterTransform spawn_event_parent;
    MusterTransform spawn_event_world;
    MusterTransform initial_relative;
} MusterFxTransforms;

MusterFxTransforms muster_fx_transforms(const MusterFxHost *host);

typedef enum { MUSTER_NIAGARA, MUSTER_CASCADE } MusterFxSystem;
typedef enum { MUSTER_DEACTIVATE, MUSTER_RELEASE_TO_POOL, MUSTER_DESTROY_COMPONENT } MusterReleaseStep;

typedef struct {
    int64_t id;
    MusterFxSystem system;
    const char *asset;
    int32_t release_count;
    MusterReleaseStep release[2];
} MusterFxComponent;

/* The unbatched components of an active host, and how each is released. Returns how many there are. */
int32_t muster_fx_components(const MusterFxHost *host, MusterFxComponent components[2]);

extern const MusterEnum muster_fx_system_names, muster_release_step_names;
