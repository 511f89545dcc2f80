/* Traits are the numbers of the compiled archetypes that the kernels read. Each trait has an array of its own, so that
 * one instruction looks it up for a vector of agents. */
#pragma once

#include "world/compiled_archetype.h"

typedef enum {
    TRAIT_RADIUS,
    TRAIT_INVERSE_MASS,
    TRAIT_SPEED_CHANGE,
    TRAIT_TURN_COSINE,
    TRAIT_TURN_SINE,
    TRAIT_RANGE,
    TRAIT_LAYER,
    TRAIT_COUNT,
} Trait;

typedef struct {
    int32_t count; /* The number of archetypes. */
    float *values;
} Traits;

static inline const float *trait_values(const Traits *traits, Trait trait) {
    return traits->values + (size_t)trait * (size_t)traits->count;
}
