/* An FX host is a pooled entity that owns one visual effect. Muster decides when and where it plays, and a renderer
 * draws it. The schema in core/config/fx.c gives each setting's unit, limits, default and meaning. */
#pragma once

#include "muster/schema.h"

/* This bit is set in the id of every local host, and of no networked one. */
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
    double rotation[4]; /* The rotation is a quaternion x, y, z, w. */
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

/* A pose is where a parent stands and faces. Agents turn about z alone, and are never scaled. */
typedef struct {
    float position[3];
    float facing[2]; /* The facing is a unit vector. */
} MusterPose;

typedef struct {
    int64_t id;
    int64_t paired_fx_entity; /* This entity is switched on exactly while the host is active. */
    const MusterFxConfig *config;
    int32_t owner_id;
    int32_t attach_to_id;
    int32_t projectile_id;   /* It follows this projectile, or none if this is 0. */
    MusterPose requested_at; /* The parent's pose when the host was requested. */
    MusterPose parent;       /* The parent's pose now, or its last one if the host is not attached. */
    float lag[3];            /* With CPU interpolation, the host's offset from where it belongs, in metres. */
    float launch_speed;
    int32_t spawn_tick; /* It became active in this tick. */
    bool is_active;     /* This is false while the host waits out its delay. */
    bool is_pooled;     /* The host reused an idle entity of its pool. */
} MusterFxHost;

typedef struct {
    MusterTransform spawn;              /* The host's transform in the world now. */
    MusterTransform spawn_event_parent; /* The parent's transform when the host was requested. */
    MusterTransform spawn_event_world;  /* The host's transform in the world at that moment. */
    MusterTransform initial_relative;   /* The config's offset from the parent. */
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

/* Lists the unbatched components of an active host, with the steps that release each, and returns their count. */
int32_t muster_fx_components(const MusterFxHost *host, MusterFxComponent components[2]);

extern const MusterEnum muster_fx_system_names, muster_release_step_names;
