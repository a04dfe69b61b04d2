/* The Steps for AVX2, and for AVX-512 with and without VNNI. */
#ifndef NN_KERNELS_X86_H
#define NN_KERNELS_X86_H

#include "portable.h"

#ifdef KERNELS_EMULATED /* a test supplies the intrinsics, in plain C */
#define TARGET(features)
static int has_avx2(void) { return 1; }
static int has_avx512(int vnni) { return 1; }
#elif defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>
#ifdef __clang__
#define TARGET(features) __attribute__((target(features)))
#else
#define TARGET(features) /* MSVC allows any intrinsic anywhere */
#endif

/* Whether the system saves these registers, and leaf 7 of CPUID has these bits in EBX and ECX. */
TARGET("xsave") static int has_features(unsigned registers, unsigned ebx, unsigned ecx) {
    int found[4];
    __cpuid(found, 0);
    if (found[0] < 7) return 0;
    __cpuid(found, 1);
    if (!(found[2] >> 27 & 1) || (_xgetbv(0) & registers) != registers) return 0;
    __cpuidex(found, 7, 0);
    return (found[1] & ebx) == ebx && (found[2] & ecx) == ecx;
}
static int has_avx2(void) { return has_features(0x06, 1u << 5, 0); }
static int has_avx512(int vnni) { return has_features(0xE6, 1u << 16 | 1u << 30, vnni << 11); }
#else
#include <immintrin.h>
#define TARGET(features) __attribute__((target(features)))
static int has_avx2(void) { return __builtin_cpu_supports("avx2"); }
static int has_avx512(int vnni) {
    return __builtin_cpu_supports("avx512bw") && (!vnni || __builtin_cpu_supports("avx512vnni"));
}
#endif

#define AVX2 TARGET("avx2")
#define AVX512 TARGET("avx2,avx512f,avx512bw")
#define VNNI TARGET("avx2,avx512f,avx512bw,avx512vnni")

AVX2 static int list_nonzero_avx2(const int16_t *x, int n, int16_t *values, int32_t *index) {
    __m256i base = _mm256_setzero_si256();
    int count = 0;
    for (int i = 0; i < n; i += 16) {
        __m128i low = _mm_load_si128((const __m128i *)(x + i));
        __m128i high = _mm_load_si128((const __m128i *)(x + i + 8));
        int zeros = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(low, high), _mm_setzero_si128()));
        for (int half = 0; half < 2; half++) {
            int mask = ~zeros >> 8 * half & 255;
            __m128i places = _mm_loadl_epi64((const __m128i *)set_bits[mask]);
            __m128i twice = _mm_add_epi8(places, places);
            __m128i bytes = _mm_unpacklo_epi8(twice, _mm_add_epi8(twice, _mm_set1_epi8(1)));
            _mm_storeu_si128((__m128i *)(values + count), _mm_shuffle_epi8(half ? high : low, bytes));
            _mm256_storeu_si256((__m256i *)(index + count),
                                _mm256_add_epi32(base, _mm256_cvtepu8_epi32(places)));
            base = _mm256_add_epi32(base, _mm256_set1_epi32(8));
            count += set_bit_count[mask];
        }
    }
    return count;
}

AVX2 static int distance_avx2(const uint8_t *a, const uint8_t *b, int n) {
    __m256i zero = _mm256_setzero_si256(), sums = zero;
    for (int i = 0; i < n; i += 32) {
        __m256i same = _mm256_cmpeq_epi8(_mm256_load_si256((const __m256i *)(a + i)),
                                         _mm256_load_si256((const __m256i *)(b + i)));
        sums = _mm256_add_epi64(sums, _mm256_sad_epu8(same, zero));
    }
    __m128i half = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return n - (int)((unsigned)_mm_cvtsi128_si32(_mm_add_epi64(half, _mm_srli_si128(half, 8))) / 255);
}

/* The sums of VECTORS vectors of weights stay in registers while the rows stream past. Rows go
 * two at a time, interleaved, because the instruction multiplies pairs and adds each pair up. */
#define ACCUMULATE_PART(BITS, MULTIPLY_ADD, VECTORS)                                         \
    for (; at + VECTORS * BITS / 16 <= width; at += VECTORS * BITS / 16) {                   \
        __m##BITS##i low[VECTORS], high[VECTORS];                                            \
        for (int v = 0; v < VECTORS; v++) low[v] = high[v] = _mm##BITS##_setzero_si##BITS(); \
        for (int k = 0; k < count; k += 2) {                                                 \
            const __m##BITS##i *a = (const void *)(rows + at + (size_t)index[k] * width);    \
            const __m##BITS##i *b = (const void *)(rows + at + (size_t)index[k + 1] * width); \
            int32_t both;                                                                    \
            memcpy(&both, values + k, sizeof both);                                          \
            __m##BITS##i pair = _mm##BITS##_set1_epi32(both);                                \
            for (int v = 0; v < VECTORS; v++) {                                              \
                __m##BITS##i x = _mm##BITS##_loadu_si##BITS(a + v);                          \
                __m##BITS##i y = _mm##BITS##_loadu_si##BITS(b + v);                          \
                IN_REGISTERS(x, y);                                                          \
                low[v] = MULTIPLY_ADD(low[v], _mm##BITS##_unpacklo_epi16(x, y), pair);       \
                high[v] = MULTIPLY_ADD(high[v], _mm##BITS##_unpackhi_epi16(x, y), pair);     \
            }                                                                                \
        }                                                                                    \
        for (int v = 0; v < VECTORS; v++) add_out_##BITS(out + at + v * BITS / 16, low[v], high[v]); \
    }

/* Left alone, GCC loads each vector again for its second use. */
#if defined(__GNUC__) && !defined(KERNELS_EMULATED)
#define IN_REGISTERS(x, y) __asm__("" : "+v"(x), "+v"(y))
#else
#define IN_REGISTERS(x, y)
#endif

#define MULTIPLY_ADD_256(sums, x, y) _mm256_add_epi32(sums, _mm256_madd_epi16(x, y))
#define MULTIPLY_ADD_512(sums, x, y) _mm512_add_epi32(sums, _mm512_madd_epi16(x, y))

/* Interleaving left four sums of every eight in `low`, and the next four in `high`. */
AVX2 static inline void add_out_256(int32_t *out, __m256i low, __m256i high) {
    __m256i *at = (__m256i *)out;
    at[0] = _mm256_add_epi32(at[0], _mm256_permute2x128_si256(low, high, 0x20));
    at[1] = _mm256_add_epi32(at[1], _mm256_permute2x128_si256(low, high, 0x31));
}

AVX512 static inline void add_out_512(int32_t *out, __m512i low, __m512i high) {
    __m512i *at = (__m512i *)out;
    __m512i first = _mm512_set_epi64(11, 10, 3, 2, 9, 8, 1, 0);
    __m512i second = _mm512_set_epi64(15, 14, 7, 6, 13, 12, 5, 4);
    at[0] = _mm512_add_epi32(at[0], _mm512_permutex2var_epi64(low, first, high));
    at[1] = _mm512_add_epi32(at[1], _mm512_permutex2var_epi64(low, second, high));
}

AVX2 static void accumulate_avx2(const int16_t *rows, int width, const int16_t *values,
                                 const int32_t *index, int count, int32_t *out) {
    int at = 0;
    ACCUMULATE_PART(256, MULTIPLY_ADD_256, 6)
    ACCUMULATE_PART(256, MULTIPLY_ADD_256, 4)
    ACCUMULATE_PART(256, MULTIPLY_ADD_256, 3)
    ACCUMULATE_PART(256, MULTIPLY_ADD_256, 2)
    ACCUMULATE_PART(256, MULTIPLY_ADD_256, 1)
}

#define ACCUMULATE_512(NAME, MULTIPLY_ADD)                                                    \
    static void NAME(const int16_t *rows, int width, const int16_t *values,                   \
                     const int32_t *index, int count, int32_t *out) {                         \
        int at = 0;                                                                           \
        ACCUMULATE_PART(512, MULTIPLY_ADD, 8)                                                 \
        ACCUMULATE_PART(512, MULTIPLY_ADD, 4)                                                 \
        ACCUMULATE_PART(512, MULTIPLY_ADD, 3)                                                 \
        ACCUMULATE_PART(512, MULTIPLY_ADD, 1)                                                 \
        ACCUMULATE_PART(256, MULTIPLY_ADD_256, 1)                                             \
    }

AVX512 ACCUMULATE_512(accumulate_avx512, MULTIPLY_ADD_512)
VNNI ACCUMULATE_512(accumulate_vnni, _mm512_dpwssd_epi32)

#endif
