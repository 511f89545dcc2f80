/* The types that every part of the core shares: errors, and the services that the embedding program lends to a
 * world. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MUSTER_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    MUSTER_NOBODY = -1, /* This id names no agent, projectile or host. */
    MUSTER_TEAM_COUNT = 16,
    /* Health, damage and score are whole millionths, so that their sums are exact in any order. */
    MUSTER_POINT = 1000000,
};

typedef enum {
    MUSTER_OK,
    MUSTER_INVALID_ARGUMENT,
    MUSTER_FAILED_PRECONDITION,
    MUSTER_LIMIT_EXCEEDED,
    MUSTER_OUT_OF_MEMORY, /* Memory ran out. The same input may succeed elsewhere. */
    /* Something that the caller relies on is away, and may come back. The core itself never returns this. */
    MUSTER_UNAVAILABLE,
    MUSTER_TIMED_OUT, /* The runtime's time limit passed. The same input may succeed elsewhere. */
} MusterStatus;

typedef struct {
    MusterStatus status;
    char field[192];   /* The path of the field at fault, such as `spawns[0].count`. It is empty if no one field is. */
    char message[384]; /* The message says what is wrong and how to cure it. It does not repeat the field. */
} MusterError;

/* Fills in `error` and returns false, so that a check can end in `return muster_fail(...)`. */
bool muster_fail(MusterError *error, MusterStatus status, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Puts a parent's name in front of the error's field, as a failure travels outwards. Returns false. */
bool muster_fail_within(MusterError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fills in `error` to say that memory ran out, and returns false. */
bool muster_fail_memory(MusterError *error);

/* Fails with MUSTER_INVALID_ARGUMENT and a fixed message. */
static inline bool muster_refuse(MusterError *error, const char *field, const char *message) {
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, field, "%s", message);
}

/* A world's tables and queues come from this allocator. `resize` is like realloc but is also given the old size, and a
 * new size of 0 frees. It may refuse by returning NULL, is called from any worker, and must outlive all that it gave.
 * If the struct is left zero, the world uses malloc. */
typedef struct {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} MusterAllocator;

typedef void MusterTask(void *argument, int32_t index);

/* `run` calls `task` once for each index below `count`, in any order and on any threads, and returns when all calls
 * have. A large world calls it about a dozen times in a tick. If the struct is left zero, the world works on the
 * calling thread. */
typedef struct {
    void (*run)(void *context, int32_t count, MusterTask *task, void *argument);
    void *context;
} MusterParallelFor;

/* A tick or command that takes longer than `nanoseconds` fails with MUSTER_TIMED_OUT. The clock is read often, from
 * any worker. If the struct is left zero, there is no limit. */
typedef struct {
    int64_t (*now_nanoseconds)(void *context);
    int64_t nanoseconds;
    void *context;
} MusterTimeLimit;

typedef enum {
    MUSTER_SIMD_AUTO,
    MUSTER_SIMD_SCALAR,
    MUSTER_SIMD_AVX2,
    MUSTER_SIMD_AVX512,
    MUSTER_SIMD_NEON,
    MUSTER_SIMD_COUNT,
} MusterSimd;

const char *muster_simd_name(MusterSimd simd);
bool muster_simd_is_available(MusterSimd simd);
MusterSimd muster_simd_best(void);

/* The runtime says how a world is run, and none of it changes a result. All zero is a valid choice. */
typedef struct {
    MusterAllocator allocator;
    MusterParallelFor parallel_for;
    MusterSimd simd;
    MusterTimeLimit time_limit;
    /* Tables grow by a 64th and not by half. That is slower, but how much memory a world holds then hardly depends
     * on when it was last loaded. */
    bool saves_memory;
    bool is_silent; /* Agents raise no events, and the report takes no samples. */
} MusterRuntime;
