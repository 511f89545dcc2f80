/* Sorting and searching a set of FX templates by hash. */
#include "lockstep/fx_template_set.h"

#include <stdlib.h>

static int compare_hashes(const void *left, const void *right) {
    int64_t a = (*(FxTemplate *const *)left)->hash, b = (*(FxTemplate *const *)right)->hash;
    return (a > b) - (a < b);
}

void fx_template_set_sort(FxTemplateSet *set) {
    qsort((void *)set->items, (size_t)set->count, sizeof(FxTemplate *), compare_hashes);
}

FxTemplate *fx_template_set_find(const FxTemplateSet *set, int64_t hash) {
    FxTemplate wanted = {.hash = hash}, *key = &wanted;
    FxTemplate **found =
        bsearch((void *)&key, (void *)set->items, (size_t)set->count, sizeof(FxTemplate *), compare_hashes);
    return found ? *found : NULL;
}
