/* The distinct FX templates of a snapshot. Each is stored once, and hosts name theirs by its hash. */
#pragma once

#include "fx/template.h"

typedef struct {
    FxTemplate **items; /* The array comes from malloc. */
    int32_t count;
} FxTemplateSet;

void fx_template_set_sort(FxTemplateSet *set);
/* Returns the template with that hash, or NULL. The set must be sorted. */
FxTemplate *fx_template_set_find(const FxTemplateSet *set, int64_t hash);
