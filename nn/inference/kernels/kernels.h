/* The forward pass for each kind of processor, chosen at run time. */
#ifndef NN_KERNELS_H
#define NN_KERNELS_H

#include "forward.h"
#include "places.h"
#include "portable.h"

typedef struct {
    void (*forward)(const Trunk *net, Workspace *work, const float *features, int count,
                    float *outputs);
    float (*score)(const Scorer *scorer, const float *move, const float *embedding);
    void (*summarise)(const Places *net, const float *features, float *room, float *summary);
} Kernels;

/* Each argument after TARGET names the version of a step, or of several. */
#define DEFINE_KERNELS(NAME, TARGET, FLOATS, LISTS, VECTORS, EXACT)                               \
    TARGET static void forward_##NAME(const Trunk *net, Workspace *work, const float *features,   \
                                      int count, float *outputs) {                                \
        Steps steps = {to_levels_##FLOATS,   list_nonzero_##LISTS, sum_exactly_##EXACT,           \
                       sum_rounded_##VECTORS, to_floats_##FLOATS,  distance_##VECTORS};           \
        forward(steps, net, work, features, count, outputs);                                      \
    }                                                                                             \
    TARGET static float score_##NAME(const Scorer *scorer, const float *move, const float *x) {   \
        return score(scorer, move, x);                                                            \
    }                                                                                             \
    TARGET static void summarise_##NAME(const Places *net, const float *features, float *room,    \
                                        float *summary) {                                         \
        summarise(net, features, room, summary);                                                  \
    }
#define OFFER(NAME, AVAILABLE)                                            \
    if (!strcmp(name, #NAME) && (AVAILABLE)) {                            \
        *out = (Kernels){forward_##NAME, score_##NAME, summarise_##NAME}; \
        return 1;                                                         \
    }
#define ANYWHERE

DEFINE_KERNELS(portable, ANYWHERE, portable, portable, portable, portable)

#if defined(__aarch64__) || defined(_M_ARM64)
#define KERNELS_NEON
#include "neon.h"
DEFINE_KERNELS(neon, ANYWHERE, portable, neon, neon, neon)
#elif defined(__wasm_simd128__)
#include "wasm.h"
DEFINE_KERNELS(wasm, ANYWHERE, wasm, wasm, wasm, wasm)
#elif defined(__x86_64__) || defined(_M_X64)
#define KERNELS_X86
#include "x86.h"
DEFINE_KERNELS(ssse3, SSSE3, portable, portable, ssse3, ssse3)
DEFINE_KERNELS(avx2, AVX2, avx2, avx2, avx2, avx2)
DEFINE_KERNELS(avx512, AVX512, avx512, avx2, avx512, avx512)
DEFINE_KERNELS(vnni, VNNI, avx512, vnni, avx512, vnni)
#endif

/* Fill `out` with the kernels of that name. Returns 0 if this processor cannot run them. */
static int find_kernels(const char *name, Kernels *out) {
    fill_set_bits();
    OFFER(portable, 1)
#ifdef KERNELS_NEON
    OFFER(neon, 1)
#endif
#ifdef __wasm_simd128__
    OFFER(wasm, 1)
#endif
#ifdef KERNELS_X86
    OFFER(ssse3, has_ssse3())
    OFFER(avx2, has_avx2())
    OFFER(avx512, has_avx2() && has_avx512(0))
    OFFER(vnni, has_avx2() && has_avx512(1))
#endif
    return 0;
}

#endif
