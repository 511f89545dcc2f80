/* Computing an FX host's transforms and components from its record. This needs no world, so it also works on copied
 * events. */
#include "muster/command.h"

#include <math.h>

static MusterTransform relative_transform(const MusterTransformConfig *config) {
    const double *q = config->rotation;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    MusterTransform transform;
    for (int i = 0; i < 4; i++) transform.rotation[i] = (float)(q[i] / length);
    for (int i = 0; i < 3; i++) {
        transform.translation[i] = (float)config->translation[i];
        transform.scale[i] = (float)config->scale[i];
    }
    return transform;
}

/* The quaternion of a turn about z holds the half angle, which points along the sum of the facing and +x. That sum
 * vanishes for a half turn, so when the facing points backwards, the same direction is found by another formula. */
static MusterTransform pose_transform(const MusterPose *pose) {
    float cosine = pose->facing[0], sine = pose->facing[1];
    float w = cosine >= 0 ? 1 + cosine : fabsf(sine);
    float z = cosine >= 0 ? sine : sine < 0 ? cosine - 1 : 1 - cosine;
    float length = sqrtf(z * z + w * w);
    return (MusterTransform){
        .translation = {pose->position[0], pose->position[1], pose->position[2]},
        .rotation = {0, 0, z / length, w / length},
        .scale = {1, 1, 1},
    };
}

/* Turns a transform that is relative to the parent into one in world space. */
static MusterTransform compose(const MusterPose *parent, const MusterTransform *offset) {
    MusterTransform world = pose_transform(parent);
    const float *t = offset->translation, *q = offset->rotation;
    world.translation[0] += t[0] * parent->facing[0] - t[1] * parent->facing[1];
    world.translation[1] += t[0] * parent->facing[1] + t[1] * parent->facing[0];
    world.translation[2] += t[2];
    float z = world.rotation[2], w = world.rotation[3];
    world.rotation[0] = w * q[0] - z * q[1];
    world.rotation[1] = w * q[1] + z * q[0];
    world.rotation[2] = w * q[2] + z * q[3];
    world.rotation[3] = w * q[3] - z * q[2];
    for (int i = 0; i < 3; i++) world.scale[i] = offset->scale[i];
    return world;
}

MusterFxTransforms muster_fx_transforms(const MusterFxHost *host) {
    MusterTransform offset = relative_transform(&host->config->transform);
    MusterFxTransforms transforms = {
        .spawn = compose(&host->parent, &offset),
        .spawn_event_parent = pose_transform(&host->requested_at),
        .spawn_event_world = compose(&host->requested_at, &offset),
        .initial_relative = offset,
    };
    for (int i = 0; i < 3; i++) transforms.spawn.translation[i] += host->lag[i];
    return transforms;
}

int32_t muster_fx_components(const MusterFxHost *host, MusterFxComponent components[2]) {
    static const MusterFxComponent niagara = {.release_count = 2,
                                              .release = {MUSTER_DEACTIVATE, MUSTER_RELEASE_TO_POOL}};
    static const MusterFxComponent cascade[] = {
        [MUSTER_CASCADE_MANUAL_RELEASE] = {.release_count = 1, .release = {MUSTER_RELEASE_TO_POOL}},
        [MUSTER_CASCADE_MANUAL_RELEASE_ON_COMPLETE] = {.release_count = 1, .release = {MUSTER_DEACTIVATE}},
        [MUSTER_CASCADE_NO_POOL] = {.release_count = 2, .release = {MUSTER_DEACTIVATE, MUSTER_DESTROY_COMPONENT}},
    };
    const char *assets[] = {host->config->niagara_asset, host->config->cascade_asset};
    int32_t count = 0;
    for (MusterFxSystem system = MUSTER_NIAGARA; host->is_active && system <= MUSTER_CASCADE; system++) {
        if (!assets[system] || !*assets[system]) continue;
        MusterFxComponent *component = &components[count++];
        *component = system == MUSTER_NIAGARA ? niagara : cascade[host->config->cascade_pool_method];
        component->id = host->id * 2 + system;
        component->system = system;
        component->asset = assets[system];
    }
    return count;
}

int64_t muster_next_host_id(int64_t id) {
    int64_t next = id + 1;
    return (next ^ id) & MUSTER_LOCAL_HOST_BIT ? next + MUSTER_LOCAL_HOST_BIT : next;
}
