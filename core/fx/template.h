/* An FX template is a reference-counted FX config, which archetypes, hosts and events share. It never changes, and any
 * thread may release it. */
#pragma once

#include "muster/events.h"

#include <stdatomic.h>

typedef struct FxTemplate {
    MusterFxConfig config; /* This is first, so that a pointer to the config is also one to the template. */
    int64_t hash;          /* Snapshots name the template by this hash of its config. */
    atomic_int references;
} FxTemplate;

/* Copies the config into a new template with one reference. Returns NULL if memory runs out. */
FxTemplate *fx_template_create(const MusterFxConfig *config);
FxTemplate *fx_template_retain(FxTemplate *fx_template);
/* Drops a reference, and frees the template with the last one. NULL is ignored. */
void fx_template_release(FxTemplate *fx_template);
/* Releases the reference that each `fx` event holds to its template. */
void release_fx_templates_of(const MusterEvents *events);

/* Returns the template that holds a config. The config must have come from a host or an event. */
static inline FxTemplate *fx_template_of(const MusterFxConfig *config) {
    return (FxTemplate *)config;
}

/* Returns whether the template's hosts trail behind their parent, and so need work in every tick. */
static inline bool fx_template_trails(const FxTemplate *fx_template) {
    const MusterFxConfig *config = &fx_template->config;
    return config->interp_mode == MUSTER_INTERP_CPU && config->attached && config->sub_type_index >= 0;
}

/* Returns whether the FX starts for an owner that is playing the clip with that index. */
static inline bool fx_plays_with_clip(const MusterFxConfig *config, int32_t clip) {
    return config->enable && (config->bind_to_anim_index < 0 || config->bind_to_anim_index == clip);
}
