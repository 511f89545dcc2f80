#include "fx/effect.h"

#include "config/value_hash.h"

#include <stdlib.h>

Effect *effect_create(const MusterFxConfig *config) {
    Effect *effect = malloc(sizeof *effect);
    if (!effect || !muster_value_copy(&muster_fx_config_schema, &effect->config, config)) {
        free(effect);
        return NULL;
    }
    effect->hash = (int64_t)value_hash(&muster_fx_config_schema, config);
    atomic_init(&effect->references, 1);
    return effect;
}

Effect *effect_retain(Effect *effect) {
    atomic_fetch_add_explicit(&effect->references, 1, memory_order_relaxed);
    return effect;
}

void effect_release(Effect *effect) {
    if (!effect || atomic_fetch_sub_explicit(&effect->references, 1, memory_order_acq_rel) > 1) return;
    muster_value_free(&muster_fx_config_schema, &effect->config);
    free(effect);
}
