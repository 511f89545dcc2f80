/* Creating FX templates, and counting the references to them. */
#include "fx/template.h"

#include "config/value_hash.h"

#include <stdlib.h>

FxTemplate *fx_template_create(const MusterFxConfig *config) {
    FxTemplate *fx_template = malloc(sizeof *fx_template);
    if (!fx_template || !muster_value_copy(&muster_fx_config_schema, &fx_template->config, config)) {
        free(fx_template);
        return NULL;
    }
    fx_template->hash = (int64_t)value_hash(&muster_fx_config_schema, config);
    atomic_init(&fx_template->references, 1);
    return fx_template;
}

FxTemplate *fx_template_retain(FxTemplate *fx_template) {
    atomic_fetch_add_explicit(&fx_template->references, 1, memory_order_relaxed);
    return fx_template;
}

void fx_template_release(FxTemplate *fx_template) {
    if (!fx_template || atomic_fetch_sub_explicit(&fx_template->references, 1, memory_order_acq_rel) > 1) return;
    muster_value_free(&muster_fx_config_schema, &fx_template->config);
    free(fx_template);
}
