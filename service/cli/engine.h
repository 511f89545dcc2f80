/* The engine is the worker pool, memory budget and instruction set with which a command runs worlds. */
#pragma once

#include "muster/schema.h"
#include "service/platform/memory_budget.h"
#include "service/platform/worker_pool.h"
#include "service/protocol/fields.h"

typedef struct {
    int32_t threads;
    int32_t simd; /* A MusterSimd value. */
} EngineFlags;

/* These are rows of a flag table, for a `Type` with a member `EngineFlags engine`. */
#define ENGINE_THREADS_FLAG(Type)                                                                                      \
    .name = "threads", .kind = MUSTER_FIELD_INT, .flags = MUSTER_FIELD_OPTIONAL,                                       \
    .offset = offsetof(Type, engine.threads), .min = 1, .max = WORKER_POOL_MAX_THREADS,                                \
    .help = "How many threads do the work. Default: one for each core."
#define ENGINE_SIMD_FLAG(Type)                                                                                         \
    .name = "simd", .kind = MUSTER_FIELD_ENUM, .offset = offsetof(Type, engine.simd), .names = &engine_simd_names,     \
    .help = "The instruction set. Results are the same with each."
/* This row is for a `Type` with a member `int64_t seed`. */
#define ENGINE_SEED_FLAG(Type) FIELD_OPTIONAL_SEED(Type, seed, "seed"), .help = "Replaces the scenario's seed."

extern const MusterEnum engine_simd_names;

typedef struct {
    MemoryBudget budget;
    WorkerPool *pool;
    MusterRuntime runtime; /* Points into this struct, which therefore must not move. Its `simd` is never AUTO. */
} Engine;

bool engine_start(Engine *engine, EngineFlags flags, MusterError *error);
void engine_stop(Engine *engine);
