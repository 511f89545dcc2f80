/* Portable SIMD vectors of LANES floats or integers. The files of this folder are built once for each instruction set,
 * with LANES and INSTRUCTION_SET defined by the build. Only this header has code for a particular instruction set. */
#pragma once

#include "kernels/kernels.h"
#include "world/state.h"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define JOIN_EXPANDED(name, set) name##_##set
#define JOIN(name, set) JOIN_EXPANDED(name, set)
#define KERNEL(name) JOIN(name, INSTRUCTION_SET)
/* This is for functions that take or give structs of vectors, which a call would copy through memory. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

int32_t KERNEL(list_due)(const int32_t *due, IndexRange rows, int32_t tick, int32_t *listed);
float KERNEL(find_strips)(const MusterWorld *world, IndexRange rows, int32_t layer, bool includes_absent,
                          int32_t *strips);
void KERNEL(sort_strip)(const Grid *grid, GridStrip *strip);
void KERNEL(mark_for_collision)(const Grid *grid, Vec centre, float radius);
void KERNEL(collide)(MusterWorld *world, IndexRange entries);
void KERNEL(jostle_collide)(MusterWorld *world, IndexRange entries);
int32_t KERNEL(walk)(MusterWorld *world, IndexRange rows, TerrainStep *terrain_steps);
int32_t KERNEL(wake)(MusterWorld *world, IndexRange rows, int32_t *listed);
void KERNEL(search)(const Grid *grid, GridSearch *search);
Nearest KERNEL(find_nearest)(const Grid *grid, GridSearch search);
int32_t KERNEL(count)(const MusterWorld *world, const Census *census, IndexRange strips);

typedef float Floats __attribute__((vector_size(LANES * 4)));
/* A comparison gives a mask, which is Ints with all bits set in the lanes where it holds. */
typedef int32_t Ints __attribute__((vector_size(LANES * 4)));
/* Unsigned lanes are for sums that may wrap. */
typedef uint32_t Unsigneds __attribute__((vector_size(LANES * 4)));

typedef struct {
    Floats x, y;
} Vecs;

#define EACH_LANE(lane) for (int lane = 0; (lane) < LANES; (lane)++) /* NOLINT(bugprone-macro-parentheses) */
/* Loops over the lanes in which a mask is set, from the lowest. */
#define FOR_EACH_LANE(lane, mask)                                                                                      \
    for (uint32_t lanes_left = lane_bits(mask), lane; /* NOLINT(bugprone-macro-parentheses) */                         \
         lanes_left && ((lane) = (uint32_t)__builtin_ctz(lanes_left), true); lanes_left &= lanes_left - 1)

/* Packs a mask into an integer, in which bit i stands for lane i. */
static inline uint32_t lane_bits(Ints mask) {
#if LANES == 16 && defined(__AVX512DQ__)
    return _mm512_movepi32_mask((__m512i)mask);
#elif LANES == 8 && defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
#elif LANES == 4 && defined(__aarch64__)
    return vaddvq_u32((uint32x4_t)(mask & (Ints){1, 2, 4, 8}));
#else
    uint32_t bits = 0;
    EACH_LANE(lane) bits |= (uint32_t)(mask[lane] & 1) << lane;
    return bits;
#endif
}

static inline Floats square_roots(Floats values) {
#if LANES == 16 && defined(__AVX512F__)
    return _mm512_sqrt_ps(values);
#elif LANES == 8 && defined(__AVX2__)
    return _mm256_sqrt_ps(values);
#elif LANES == 4 && defined(__aarch64__)
    return vsqrtq_f32(values);
#else
    EACH_LANE(lane) values[lane] = sqrtf(values[lane]);
    return values;
#endif
}

static inline bool any(Ints mask) {
    return lane_bits(mask) != 0;
}

static inline Floats splat_floats(float value) {
    return value - (Floats){0}; /* Adding a zero vector would turn -0 into 0, and subtracting does not. */
}
static inline Ints splat_ints(int32_t value) {
    return value + (Ints){0};
}
static inline Vecs splat_vecs(Vec value) {
    return (Vecs){splat_floats(value.x), splat_floats(value.y)};
}

static inline Floats load_floats(const float *from) {
    Floats values;
    memcpy(&values, from, sizeof values);
    return values;
}
static inline Ints load_ints(const int32_t *from) {
    Ints values;
    memcpy(&values, from, sizeof values);
    return values;
}
static inline Vecs load_vecs(const float *x, const float *y, int32_t first) {
    return (Vecs){load_floats(x + first), load_floats(y + first)};
}
static inline void store_floats(float *to, Floats values) {
    memcpy(to, &values, sizeof values);
}
static inline void store_ints(int32_t *to, Ints values) {
    memcpy(to, &values, sizeof values);
}
static inline void store_vecs(float *x, float *y, int32_t first, Vecs values) {
    store_floats(x + first, values.x);
    store_floats(y + first, values.y);
}

static inline Floats gather_floats(const float *from, Ints indices) {
    Floats values = {0};
    EACH_LANE(lane) values[lane] = from[indices[lane]];
    return values;
}
static inline Ints gather_ints(const int32_t *from, Ints indices) {
    EACH_LANE(lane) indices[lane] = from[indices[lane]];
    return indices;
}

/* These two gather by indices that are in memory, which spares taking them out of a vector. With a `stride` of 0, all
 * lanes have the first index. */
ALWAYS_INLINE Floats floats_at(const float *from, const int32_t *indices, int stride) {
    if (stride == 0) return splat_floats(from[*indices]);
    Floats values = {0};
    EACH_LANE(lane) values[lane] = from[indices[lane]];
    return values;
}
ALWAYS_INLINE Ints ints_at(const int32_t *from, const int32_t *indices, int stride) {
    if (stride == 0) return splat_ints(from[*indices]);
    Ints values = {0};
    EACH_LANE(lane) values[lane] = from[indices[lane]];
    return values;
}

/* Gathers from the first LANES items of a table. */
static inline Floats permute_floats(const float *table, Ints indices) {
#if LANES == 16 && defined(__AVX512F__)
    return _mm512_permutexvar_ps((__m512i)indices, load_floats(table));
#elif LANES == 8 && defined(__AVX2__)
    return _mm256_permutevar8x32_ps(load_floats(table), (__m256i)indices);
#else
    return gather_floats(table, indices);
#endif
}

/* Returns the lanes `first`, `first + 1`, and so on. */
static inline Ints counting_from(int32_t first) {
    static const int32_t counts[MOST_SIMD_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_ints(counts) + first;
}

/* This is the reverse of `lane_bits`. */
static inline Ints mask_of_bits(uint32_t bits) {
    return (splat_ints((int32_t)bits) >> counting_from(0) & 1) != 0;
}

static inline Ints select_ints(Ints mask, Ints yes, Ints no) {
    return (mask & yes) | (~mask & no);
}
static inline Floats select_floats(Ints mask, Floats yes, Floats no) {
    return (Floats)select_ints(mask, (Ints)yes, (Ints)no);
}
static inline Vecs select_vecs(Ints mask, Vecs yes, Vecs no) {
    return (Vecs){select_floats(mask, yes.x, no.x), select_floats(mask, yes.y, no.y)};
}
static inline Floats or_zero(Ints mask, Floats values) {
    return (Floats)(mask & (Ints)values);
}

/* x86's minimum and maximum are exactly this compare-and-select. NEON's are not. */
static inline Floats min_floats(Floats a, Floats b) {
#if LANES == 8 && defined(__AVX2__)
    return _mm256_min_ps(a, b);
#else
    return select_floats(a < b, a, b);
#endif
}
static inline Floats max_floats(Floats a, Floats b) {
#if LANES == 8 && defined(__AVX2__)
    return _mm256_max_ps(a, b);
#else
    return select_floats(a > b, a, b);
#endif
}
static inline float least_of(Floats values) {
#if LANES == 8 && defined(__AVX2__)
    __m128 four = _mm_min_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps(values, 1));
    __m128 two = _mm_min_ps(four, _mm_movehl_ps(four, four));
    return min_float(two[0], two[1]);
#else
    float least = values[0];
    EACH_LANE(lane) least = min_float(least, values[lane]);
    return least;
#endif
}
static inline float most_of(Floats values) {
    return -least_of(-values);
}
static inline Floats abs_floats(Floats values) {
    return (Floats)((Ints)values & INT32_MAX);
}

/* Converts by truncating. The values must be in range, since machines differ on those that are not. */
static inline Ints to_ints(Floats values) {
    return __builtin_convertvector(values, Ints);
}
static inline Floats to_floats(Ints values) {
    return __builtin_convertvector(values, Floats);
}

/* This is `clamp_to_index` for each lane. */
static inline Ints clamp_to_indices(Floats values, int32_t last) {
    Ints indices = to_ints(min_floats(max_floats(values, splat_floats(0)), splat_floats(FAR)));
    return select_ints(indices < last, indices, splat_ints(last));
}

static inline Vecs plus(Vecs a, Vecs b) {
    return (Vecs){a.x + b.x, a.y + b.y};
}
static inline Vecs minus(Vecs a, Vecs b) {
    return (Vecs){a.x - b.x, a.y - b.y};
}
static inline Vecs times(Vecs a, Floats factor) {
    return (Vecs){a.x * factor, a.y * factor};
}
static inline Floats dots(Vecs a, Vecs b) {
    return a.x * b.x + a.y * b.y;
}
/* The cross product is positive where `b` points to the left of `a`. */
static inline Floats crosses(Vecs a, Vecs b) {
    return a.x * b.y - a.y * b.x;
}
/* The lengths are never zero, so they are safe to divide by. */
static inline Floats lengths(Vecs a) {
    return square_roots(dots(a, a) + 1e-20f);
}
static inline Vecs clamp_lengths(Vecs a, Floats limit) {
    return times(a, min_floats(limit / lengths(a), splat_floats(1)));
}

/* Returns one trait of each lane's archetype. */
static inline Floats trait_of(const MusterWorld *world, Ints tags, Trait trait) {
    const float *values = trait_values(&world->traits, trait);
    Ints archetypes = tags & TAG_ARCHETYPE_MASK;
    return world->traits.count <= LANES ? permute_floats(values, archetypes) : gather_floats(values, archetypes);
}

/* Lists `first + lane` for each lane whose bit is set, and returns their count. The list needs room for LANES,
 * because four lanes are written at a time: a loop over the set ones would be mispredicted. */
static inline int32_t list_lanes(uint32_t bits, int32_t first, int32_t *listed) {
    enum { GROUP = LANES < 4 ? LANES : 4 };
    static const int32_t set_bits[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                            {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t bit_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    typedef int32_t Group __attribute__((vector_size(GROUP * 4)));
    int32_t count = 0;
    for (int32_t lane = 0; lane < LANES; lane += GROUP) {
        Group group;
        memcpy(&group, set_bits[bits >> lane & 15], sizeof group);
        group += first + lane;
        memcpy(listed + count, &group, sizeof group);
        count += bit_counts[bits >> lane & 15];
    }
    return count;
}
