/* Finding an animation's clip, and how long it plays. */
#pragma once

#include "world/modifiers.h"

/* Returns the state's clip with that index, or a default clip with that index if the archetype has none. */
static inline MusterClip find_clip(const CompiledArchetype *archetype, MusterAnimState state, int32_t index) {
    const MusterClipList *clips = &archetype->config->animations.clips[state];
    for (int32_t i = 0; i < clips->count; i++) {
        if (clips->items[i].index == index) return clips->items[i];
    }
    MusterClip clip = archetype->default_clip;
    clip.index = index;
    return clip;
}

/* Returns the length of a state over which its clip is stretched, or 0 for one whose clip plays at its own pace. */
static inline double state_seconds(const MusterWorld *world, int32_t row, MusterAnimState state) {
    const MusterArchetype *config = archetype_of(world, row)->config;
    switch (state) {
    case MUSTER_ANIM_ATTACKING:
        return config->attack.duration / fmax(modifier_of(world, row, MUSTER_MODIFIER_ATTACK_SPEED), 0.001);
    case MUSTER_ANIM_APPEARING: return config->appear.duration;
    case MUSTER_ANIM_BEING_HIT: return config->hit.anim_length;
    default: return 0;
    }
}
