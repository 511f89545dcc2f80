/* The schema of an FX config and its transform. The aliases are Unreal's names for the same settings. */
#include "config/fields.h"

#include <math.h>

enum { LONGEST_ASSET_BYTES = 1024, FARTHEST_OFFSET = 1000000, MOST_QUANTITY = 1000000 };

static bool check_transform(const void *value, MusterError *error) {
    const double *rotation = ((const MusterTransformConfig *)value)->rotation;
    if (fabs(rotation[0]) + fabs(rotation[1]) + fabs(rotation[2]) + fabs(rotation[3]) > 1e-6) return true;
    return muster_refuse(error, "rotation", "is all zero; no rotation is [0, 0, 0, 1]");
}

static const MusterField transform_fields[] = {
    {VECTOR(MusterTransformConfig, translation, "translation", -FARTHEST_OFFSET, FARTHEST_OFFSET), .unit = "m",
     .alias = "Location", .help = "The offset: x is ahead of the parent, y to its left, z up."},
    {VECTOR(MusterTransformConfig, rotation, "rotation", -1000, 1000), .default_vector = {0, 0, 0, 1},
     .help = "A quaternion x, y, z, w. It is normalised when used."},
    {VECTOR(MusterTransformConfig, scale, "scale", -1000000, 1000000), .alias = "Scale3D", .default_vector = {1, 1, 1},
     .help = "Along x, y and z."},
};
const MusterSchema muster_transform_schema = {SCHEMA("Transform", MusterTransformConfig, transform_fields),
                                              .check = check_transform};

static bool check_fx_config(const void *value, MusterError *error) {
    const double *curve = ((const MusterFxConfig *)value)->spawn_probability;
    if (curve[1] > 1 || curve[3] > 1) {
        return muster_refuse(error, "spawnProbability",
                             "has a probability above 1; give a number from 0 to 1, or [count0, p0, count1, p1]");
    }
    if (curve[0] > curve[2]) {
        return muster_refuse(error, "spawnProbability",
                             "has count0 above count1; put the smaller count and its probability first");
    }
    return true;
}

static bool is_local(const void *value) {
    return !((const MusterFxConfig *)value)->lockstep_networked;
}

static const MusterEnum pool_methods = {NAMES("MANUAL_RELEASE", "MANUAL_RELEASE_ON_COMPLETE", "NONE")};
static const MusterEnum behavior_states = {
    NAMES("NONE", "APPEARING", "SLEEPING", "PATROLLING", "ATTACKING", "HIT", "DYING")};
static const MusterEnum interp_modes = {NAMES("GPU", "CPU")};
static const MusterEnum spawn_origins = {NAMES("AT_SELF", "AT_TARGET")};

static const MusterField fx_config_fields[] = {
    {BOOL(MusterFxConfig, enable, "enable", true), .alias = "bEnable", .help = "False makes no host."},
    {INT(MusterFxConfig, sub_type_index, "subTypeIndex", -1, -1, 255), .flags = MUSTER_FIELD_CLAMPED,
     .help = "The batched effect; -1 is none."},
    {INT(MusterFxConfig, style_type_index, "styleTypeIndex", 0, 0, 255), .flags = MUSTER_FIELD_CLAMPED,
     .help = "A style of the batched effect, for the renderer."},
    {TEXT(MusterFxConfig, niagara_asset, "niagaraAsset", LONGEST_ASSET_BYTES), .alias = "SoftNiagaraAsset",
     .help = "An unbatched Niagara effect; empty is none."},
    {TEXT(MusterFxConfig, cascade_asset, "cascadeAsset", LONGEST_ASSET_BYTES), .alias = "SoftCascadeAsset",
     .help = "An unbatched Cascade effect; empty is none."},
    {ENUM(MusterFxConfig, cascade_pool_method, "cascadePoolMethod", pool_methods),
     .help = "Decides the release steps of the Cascade component."},
    {STRUCT(MusterFxConfig, transform, "transform", muster_transform_schema), .help = "The offset from the parent."},
    {BOOL(MusterFxConfig, attached, "attached", false), .alias = "bAttached", .help = "Follows its parent."},
    {BOOL(MusterFxConfig, despawn_when_no_parent, "despawnWhenNoParent", true), .alias = "bDespawnWhenNoParent",
     .help = "Attached only. False leaves the host where its parent was recycled."},
    {BOOL(MusterFxConfig, lockstep_networked, "lockstepNetworked", true), .alias = "bLockstepNetworked",
     .help = "False makes the host local: it is in no hash and no lockstep snapshot."},
    {SECONDS(MusterFxConfig, delay, "delay", 0), .help = "From the request to the spawn."},
    {NUMBER(MusterFxConfig, life_span, "lifeSpan", 5, -LONGEST_SECONDS, LONGEST_SECONDS), .unit = "s",
     .help = "From the spawn to the end; negative is unlimited."},
    {INT(MusterFxConfig, bind_to_anim_index, "bindToAnimIndex", -1, -1, INT32_MAX),
     .help = "0 or more: spawns only while the owner plays the clip of that index."},
    {VECTOR(MusterFxConfig, spawn_probability, "spawnProbability", 0, INT32_MAX), .default_vector = {0, 1, 10000, 1},
     .help = "[count0, p0, count1, p1]: linear in the number of living agents, and level beyond both counts."},
    {ENUM(MusterFxConfig, agent_behavior_state, "agentBehaviorState", behavior_states),
     .help = "Reported with the host, for renderers."},
    {ENUM(MusterFxConfig, interp_mode, "interpMode", interp_modes),
     .help = "GPU: the renderer interpolates. CPU: the host trails its place. Attached batched effects only."},
    {NUMBER(MusterFxConfig, interp_speed, "interpSpeed", 10, 0, 1000000), .unit = "1/s",
     .help = "Each tick a CPU host closes interpSpeed / tickRate of the way to its place."},
    {ENUM(MusterFxConfig, spawn_origin, "spawnOrigin", spawn_origins),
     .help = "AT_TARGET makes the target the parent, in attack.fx alone."},
    {INT(MusterFxConfig, quantity, "quantity", 1, 0, MOST_QUANTITY), .help = "Hosts per trigger."},
};
const MusterSchema muster_fx_config_schema = {SCHEMA("FxConfig", MusterFxConfig, fx_config_fields),
                                              .check = check_fx_config, .is_unhashed = is_local};
const MusterField fx_config_item = {ITEM(muster_fx_config_schema)};
