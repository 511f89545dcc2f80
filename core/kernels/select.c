/* Choosing the kernels of an instruction set at run time, by what the build has and the CPU supports. */
#include "kernels/kernels.h"

extern const Kernels kernels_scalar, kernels_avx2, kernels_avx512, kernels_neon;

const Kernels *kernels_for(MusterSimd simd) {
    switch (simd) {
    case MUSTER_SIMD_AUTO: return kernels_for(muster_simd_best());
    case MUSTER_SIMD_SCALAR: return &kernels_scalar;
#if defined(MUSTER_PORTABLE_KERNELS)
    case MUSTER_SIMD_AVX2: return &kernels_avx2;
    case MUSTER_SIMD_AVX512: return &kernels_avx512;
    case MUSTER_SIMD_NEON: return &kernels_neon;
#elif defined(__x86_64__)
    case MUSTER_SIMD_AVX2: return __builtin_cpu_supports("avx2") ? &kernels_avx2 : NULL;
    case MUSTER_SIMD_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? &kernels_avx512 : NULL;
#elif defined(__aarch64__)
    case MUSTER_SIMD_NEON: return &kernels_neon;
#endif
    default: return NULL;
    }
}

bool muster_simd_is_available(MusterSimd simd) {
    return kernels_for(simd) != NULL;
}

MusterSimd muster_simd_best(void) {
    static const MusterSimd widest_first[] = {MUSTER_SIMD_AVX512, MUSTER_SIMD_AVX2, MUSTER_SIMD_NEON};
    for (size_t i = 0; i < MUSTER_COUNT_OF(widest_first); i++) {
        if (muster_simd_is_available(widest_first[i])) return widest_first[i];
    }
    return MUSTER_SIMD_SCALAR;
}

const char *muster_simd_name(MusterSimd simd) {
    static const char *const names[MUSTER_SIMD_COUNT] = {"auto", "scalar", "avx2", "avx512", "neon"};
    return names[simd];
}
