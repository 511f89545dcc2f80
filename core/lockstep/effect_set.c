#include "lockstep/effect_set.h"

#include <stdlib.h>

static int compare_hashes(const void *left, const void *right) {
    int64_t a = (*(Effect *const *)left)->hash, b = (*(Effect *const *)right)->hash;
    return (a > b) - (a < b);
}

void effect_set_sort(EffectSet *set) {
    qsort((void *)set->items, (size_t)set->count, sizeof(Effect *), compare_hashes);
}

Effect *effect_set_find(const EffectSet *set, int64_t hash) {
    Effect wanted = {.hash = hash}, *key = &wanted;
    Effect **found = bsearch((void *)&key, (void *)set->items, (size_t)set->count, sizeof(Effect *), compare_hashes);
    return found ? *found : NULL;
}
