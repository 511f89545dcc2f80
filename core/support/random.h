/* Randomness without state: a draw is a function of who, when and why, so no order of work can change it. */
#pragma once

#include <stdint.h>

/* These numbers are part of the rules: add to the end only. */
typedef enum {
    FOR_SCATTER,
    FOR_RHYTHM,
    FOR_PREFERENCE,
    FOR_CRITICAL,
    FOR_PROJECTILE_CRITICAL,
    FOR_PATROL,
    FOR_CLIP,
    FOR_FX,
} Purpose;

/* Every bit of the input moves about half of the output's, and no two inputs give the same. */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* `detail` tells apart the draws of one subject, tick and purpose. */
static inline uint64_t random_bits(int64_t seed, Purpose purpose, int64_t subject, int32_t tick, int32_t detail) {
    uint64_t bits = scramble((uint64_t)seed * 0x9E3779B97F4A7C15U + purpose + 1);
    bits = scramble(bits + (uint64_t)subject);
    return scramble(bits + ((uint64_t)(uint32_t)tick << 32 | (uint32_t)detail));
}

/* From 0 up to 1. */
static inline float fraction_of_bits(uint64_t bits) {
    return (float)(bits & 0xFFFFFF) * 0x1p-24f;
}

/* From 0 up to `count`. */
static inline int32_t index_of_bits(uint64_t bits, int32_t count) {
    return (int32_t)((bits >> 32) * (uint32_t)count >> 32);
}
