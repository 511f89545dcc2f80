/* An effect is an FX config that kinds, hosts and events share. It never changes, and any thread may release it. */
#pragma once

#include "muster/events.h"

#include <stdatomic.h>

typedef struct Effect {
    MusterFxConfig config; /* First, so that an event's config leads back here. */
    int64_t hash;
    atomic_int references;
} Effect;

/* NULL without memory. */
Effect *effect_create(const MusterFxConfig *config);
Effect *effect_retain(Effect *effect);
/* Takes NULL too. */
void effect_release(Effect *effect);
/* Each `fx` event holds on to its effect, until this. */
void effects_release_of(const MusterEvents *events);

static inline Effect *effect_of(const MusterFxConfig *config) {
    return (Effect *)config;
}

/* Whether its hosts trail their parent, and so cost something in each tick. */
static inline bool effect_trails(const Effect *effect) {
    const MusterFxConfig *config = &effect->config;
    return config->interp_mode == MUSTER_INTERP_CPU && config->attached && config->sub_type_index >= 0;
}

/* Whether it starts for an owner who plays that clip. */
static inline bool effect_plays_with(const MusterFxConfig *config, int32_t clip) {
    return config->enable && (config->bind_to_anim_index < 0 || config->bind_to_anim_index == clip);
}
