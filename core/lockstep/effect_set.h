/* The distinct effects of a snapshot's hosts, which name theirs by hash. */
#pragma once

#include "fx/effect.h"

typedef struct {
    Effect **items; /* From malloc. */
    int32_t count;
} EffectSet;

void effect_set_sort(EffectSet *set);
/* In a sorted set. NULL if there is none. */
Effect *effect_set_find(const EffectSet *set, int64_t hash);
