/* Stateless random numbers. A draw is a hash of the seed, the subject, the tick and the stream, so the order in which
 * work is done cannot change it. */
#pragma once

#include <stdint.h>

/* Each use of randomness has a stream of its own. These numbers are part of the rules, so add to the end only. */
typedef enum {
    RANDOM_SCATTER,
    RANDOM_STAGGER,
    RANDOM_PREFERENCE,
    RANDOM_CRITICAL,
    RANDOM_PROJECTILE_CRITICAL,
    RANDOM_PATROL,
    RANDOM_CLIP,
    RANDOM_FX,
    RANDOM_SPREAD,
    RANDOM_SEEK,
    RANDOM_SELECTION,
    RANDOM_EPISODE,
    RANDOM_OPPONENT,
} RandomStream;

/* This is SplitMix64's finaliser. Each input bit flips about half of the output bits, and no two inputs give the same
 * output. */
static inline uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* Returns 64 random bits. `detail` tells apart several draws of one subject, tick and stream. */
static inline uint64_t random_bits(int64_t seed, RandomStream stream, int64_t subject, int32_t tick, int32_t detail) {
    uint64_t bits = mix_bits((uint64_t)seed * 0x9E3779B97F4A7C15U + stream + 1);
    bits = mix_bits(bits + (uint64_t)subject);
    return mix_bits(bits + ((uint64_t)(uint32_t)tick << 32 | (uint32_t)detail));
}

/* Turns the low 24 bits into a number from 0 up to but not including 1. */
static inline float fraction_of_bits(uint64_t bits) {
    return (float)(bits & 0xFFFFFF) * 0x1p-24f;
}

/* Turns the high 32 bits into an index from 0 up to but not including `count`. */
static inline int32_t index_of_bits(uint64_t bits, int32_t count) {
    return (int32_t)((bits >> 32) * (uint32_t)count >> 32);
}
