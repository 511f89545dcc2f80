/* Builds the core's MusterRuntime from the flags --threads and --simd. */
#include "service/cli/engine.h"

static const char *const simd_names[MUSTER_SIMD_COUNT] = {
    [MUSTER_SIMD_AUTO] = "auto",     [MUSTER_SIMD_SCALAR] = "scalar", [MUSTER_SIMD_AVX2] = "avx2",
    [MUSTER_SIMD_AVX512] = "avx512", [MUSTER_SIMD_NEON] = "neon",
};
const MusterEnum engine_simd_names = {simd_names, MUSTER_SIMD_COUNT};

bool engine_start(Engine *engine, EngineFlags flags, MusterError *error) {
    MusterSimd simd = flags.simd == MUSTER_SIMD_AUTO ? muster_simd_best() : (MusterSimd)flags.simd;
    if (!muster_simd_is_available(simd))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--simd", "%s is not available on this CPU; its best is %s",
                           simd_names[simd], simd_names[muster_simd_best()]);
    engine->pool = worker_pool_create(flags.threads == MUSTER_UNSET ? 0 : flags.threads, error);
    if (!engine->pool) return false;
    memory_budget_init(&engine->budget, 0);
    engine->runtime =
        (MusterRuntime){memory_budget_allocator(&engine->budget), worker_pool_parallel_for(engine->pool), .simd = simd};
    return true;
}

void engine_stop(Engine *engine) {
    worker_pool_destroy(engine->pool);
}
