/* What the commands that run worlds without a server share: their threads, memory and instruction set. */
#pragma once

#include "muster/schema.h"
#include "service/support/memory_budget.h"
#include "service/support/worker_pool.h"

typedef struct {
    int32_t threads;
    int32_t simd; /* MusterSimd */
} EngineFlags;

/* The rows of a flag table, for a `Type` with a member `EngineFlags engine`. */
#define ENGINE_THREADS_FLAG(Type)                                                                                      \
    .name = "threads", .kind = MUSTER_FIELD_INT, .flags = MUSTER_FIELD_OPTIONAL,                                       \
    .offset = offsetof(Type, engine.threads), .min = 1, .max = WORKER_POOL_MAX_THREADS,                                \
    .help = "How many threads work on a tick. Default: one for each core."
#define ENGINE_SIMD_FLAG(Type)                                                                                         \
    .name = "simd", .kind = MUSTER_FIELD_ENUM, .offset = offsetof(Type, engine.simd), .names = &engine_simd_names,     \
    .help = "The instruction set. Results are the same with each."

extern const MusterEnum engine_simd_names;

typedef struct {
    MemoryBudget budget;
    WorkerPool *pool;
    MusterRuntime runtime; /* Points into this struct, which must not move. Its `simd` is never AUTO. */
} Engine;

bool engine_start(Engine *engine, EngineFlags flags, MusterError *error);
void engine_stop(Engine *engine);
