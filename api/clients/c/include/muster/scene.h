/* A scene is all that there is to draw, as of a stream's latest frame. Each of its lists is by rising id.
 *
 * It is sampled at a tick, which may have a fraction. Places and facings then lie between those of the last two frames,
 * and are exact at muster_scene_tick. Everything else is as in the last frame. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct MusterScene MusterScene;

typedef enum {
    MUSTER_SCENE_AGENTS,
    MUSTER_SCENE_STATUSES,
    MUSTER_SCENE_PROJECTILES,
    MUSTER_SCENE_CONFIGS,
    MUSTER_SCENE_HOSTS,
} MusterSceneList;

/* This is -1 before the first frame. */
int32_t muster_scene_tick(const MusterScene *scene);
int32_t muster_scene_tick_rate(const MusterScene *scene);
/* Read the world's terrain again when this changes. */
int32_t muster_scene_terrain_revision(const MusterScene *scene);
/* Returns the rectangle x0, y0, x1, y1 that is in view. */
const double *muster_scene_area(const MusterScene *scene);
/* These return "" for an index that names nothing. A name lasts until the next drain. */
const char *muster_scene_archetype_name(const MusterScene *scene, int32_t archetype);
const char *muster_scene_status_name(const MusterScene *scene, int32_t status);

int32_t muster_scene_count(const MusterScene *scene, MusterSceneList list);
/* Returns the index of the item with that id, or -1. */
int32_t muster_scene_find(const MusterScene *scene, MusterSceneList list, int64_t id);
/* These give the ids that the latest frame brought and took away. Read them in `on_frame`, and handle the leavers
 * first: after a reset an id is in both. */
const int64_t *muster_scene_entered(const MusterScene *scene, MusterSceneList list, int32_t *count);
const int64_t *muster_scene_left(const MusterScene *scene, MusterSceneList list, int32_t *count);

/* An agent is hidden during its `appear.delay`, and appearing during its `appear.duration`. */
typedef enum { MUSTER_AGENT_ACTIVE, MUSTER_AGENT_HIDDEN, MUSTER_AGENT_APPEARING, MUSTER_AGENT_CORPSE } MusterAgentLife;

typedef enum {
    MUSTER_ANIMATION_IDLE,
    MUSTER_ANIMATION_MOVE,
    MUSTER_ANIMATION_SLEEPING,
    MUSTER_ANIMATION_BEING_HIT,
    MUSTER_ANIMATION_FALLING,
    MUSTER_ANIMATION_ATTACKING,
    MUSTER_ANIMATION_APPEARING,
    MUSTER_ANIMATION_MONTAGE,
    MUSTER_ANIMATION_DYING,
} MusterAnimation;

typedef struct {
    int32_t id, team, archetype;
    MusterAgentLife life;
    float position[3];
    float facing;         /* In radians, counter-clockwise from +x. */
    float health, shield; /* Each is a share of the most, from 0 to 1. */
    bool is_launched, is_slowed, has_damage_over_time;
    MusterAnimation animation;
    int32_t clip;
    float progress; /* How far the clip has played at the sampled tick, from 0 to 1. */
} MusterSceneAgent;

typedef struct {
    int32_t agent_id, status, stacks;
} MusterSceneStatus;

/* Under fog its id only numbers the list. */
typedef struct {
    int32_t id, team, archetype;
    float position[3], velocity[3];
} MusterSceneProjectile;

typedef struct {
    int64_t id;
    int32_t sub_type_index, style_type_index;
    const char *niagara_asset, *cascade_asset; /* Each may be "". */
    float life_span;
    float translation[3], rotation[4], scale[3]; /* The offset from the parent. The rotation is x, y, z, w. */
    const char *json;                            /* All of its fields. */
} MusterSceneConfig;

typedef struct {
    int64_t id;
    const MusterSceneConfig *config; /* It lasts until the next drain. */
    float position[3];               /* This has the config's translation in it. */
    float facing;                    /* That of its parent. The config's rotation comes on top. */
    float age;                       /* In seconds, at the sampled tick. It is below 0 until the host has spawned. */
    int32_t owner_id, attach_to_id;  /* Each may be -1. */
    int32_t projectile_id;           /* This is 0 unless it follows a projectile. */
    float launch_speed;
} MusterSceneHost;

/* Each takes an index below its list's count. */
MusterSceneAgent muster_scene_agent(const MusterScene *scene, int32_t index, double tick);
MusterSceneStatus muster_scene_status(const MusterScene *scene, int32_t index);
MusterSceneProjectile muster_scene_projectile(const MusterScene *scene, int32_t index, double tick);
const MusterSceneConfig *muster_scene_config(const MusterScene *scene, int32_t index);
MusterSceneHost muster_scene_host(const MusterScene *scene, int32_t index, double tick);

/* Returns how many stacks of a status an agent has. */
int32_t muster_scene_stacks(const MusterScene *scene, int32_t agent_id, int32_t status);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
