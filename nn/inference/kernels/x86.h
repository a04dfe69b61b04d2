/* The Steps for SSSE3, AVX2, and AVX-512 with and without VNNI (and VBMI2, its usual companion). */
#ifndef NN_KERNELS_X86_H
#define NN_KERNELS_X86_H

#include "portable.h"

#ifdef _MSC_VER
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
static int has_ssse3(void) {
    int found[4];
    __cpuid(found, 1);
    return found[2] >> 9 & 1;
}
static int has_avx2(void) { return has_features(0x06, 1u << 5, 0); }
static int has_avx512(int vnni) {
    return has_features(0xE6, 1u << 16 | 1u << 30, vnni ? 1u << 6 | 1u << 11 : 0);
}
#else
#include <immintrin.h>
#define TARGET(features) __attribute__((target(features)))
static int has_ssse3(void) { return __builtin_cpu_supports("ssse3"); }
static int has_avx2(void) { return __builtin_cpu_supports("avx2"); }
static int has_avx512(int vnni) {
    if (vnni) return __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vbmi2");
    return __builtin_cpu_supports("avx512bw");
}
#endif

#define SSSE3 TARGET("ssse3")
#define AVX2 TARGET("popcnt,avx2")
#define AVX512 TARGET("popcnt,avx2,avx512f,avx512bw")
#define VNNI TARGET("popcnt,avx2,avx512f,avx512bw,avx512vnni,avx512vbmi2")

AVX2 static inline void to_levels_avx2(const float *x, int n, float scale, int rectify,
                                       int16_t *levels) {
    __m256 by = _mm256_set1_ps(scale);
    for (const float *end = x + n; x < end; x += 16, levels += 16) {
        __m256i a = _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_load_ps(x), by));
        __m256i b = _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_load_ps(x + 8), by));
        __m256i packed = rectify ? _mm256_packus_epi32(a, b) : _mm256_packs_epi32(a, b);
        _mm256_store_si256((__m256i *)levels, _mm256_permute4x64_epi64(packed, 0xD8));
    }
}

AVX2 static inline int list_nonzero_avx2(const int16_t *levels, int n, uint16_t *index) {
    __m128i base = _mm_setzero_si128(), eight = _mm_set1_epi16(8);
    uint16_t *out = index;
    for (const __m128i *x = (const void *)levels; x < (const __m128i *)(levels + n); x += 2) {
        unsigned masks = ~_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(x[0], x[1]),
                                                           _mm_setzero_si128()));
        for (int half = 0; half < 2; half++) {
            size_t mask = masks >> 8 * half & 255;
            _mm_storeu_si128((__m128i *)out,
                             _mm_add_epi16(base, _mm_loadu_si128((const __m128i *)set_bits[mask])));
            base = _mm_add_epi16(base, eight);
            out += set_bit_count[mask];
        }
    }
    return (int)(out - index);
}

/* As lanes_total(), for lanes 0 to 7 and 8 to 15. */
AVX2 static inline float total_avx2(__m256 low, __m256 high) {
    __m256 eight = _mm256_add_ps(low, high);
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
    __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

AVX2 static inline float to_floats_avx2(const Layer *layer, const int16_t *sums, float unit,
                                        int residual, float *out) {
    __m256 by = _mm256_set1_ps(unit), zero = _mm256_setzero_ps(), totals[2] = {zero, zero};
    const float *step = layer->step, *bias = layer->bias;
    for (size_t at = 0, width = layer->width; at < width; at += 16)
        for (size_t half = 0, i = at; half < 2; half++, i += 8) {
            __m256 x = _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(*(const __m128i *)(sums + i)));
            x = _mm256_mul_ps(_mm256_mul_ps(x, _mm256_load_ps(step + i)), by);
            x = _mm256_add_ps(x, _mm256_load_ps(bias + i));
            if (residual) x = _mm256_add_ps(x, _mm256_load_ps(out + i));
            _mm256_store_ps(out + i, x);
            totals[half] = _mm256_add_ps(totals[half], _mm256_max_ps(x, zero));
        }
    return total_avx2(totals[0], totals[1]);
}

static inline int distance_ssse3(const uint8_t *a, const uint8_t *b) {
    __m128i same = _mm_setzero_si128();
    for (int i = 0; i < DIGEST_SIZE / 16; i++)
        same = _mm_sub_epi8(same, _mm_cmpeq_epi8(((const __m128i *)a)[i], ((const __m128i *)b)[i]));
    same = _mm_sad_epu8(same, _mm_setzero_si128());
    return DIGEST_SIZE - _mm_cvtsi128_si32(same) - _mm_extract_epi16(same, 4);
}

AVX2 static inline int distance_avx2(const uint8_t *a, const uint8_t *b) {
    int same = 0;
    for (int i = 0; i < DIGEST_SIZE; i += 32)
        same += _mm_popcnt_u32(_mm256_movemask_epi8(
            _mm256_cmpeq_epi8(*(const __m256i *)(a + i), *(const __m256i *)(b + i))));
    return DIGEST_SIZE - same;
}

AVX512 static inline void to_levels_avx512(const float *x, int n, float scale, int rectify,
                                           int16_t *levels) {
    __m512 by = _mm512_set1_ps(scale);
    __m512i order = _mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0);
    int i = 0;
    for (; i + 32 <= n; i += 32) {
        __m512i a = _mm512_cvtps_epi32(_mm512_mul_ps(_mm512_load_ps(x + i), by));
        __m512i b = _mm512_cvtps_epi32(_mm512_mul_ps(_mm512_load_ps(x + i + 16), by));
        __m512i packed = rectify ? _mm512_packus_epi32(a, b) : _mm512_packs_epi32(a, b);
        _mm512_store_si512(levels + i, _mm512_permutexvar_epi64(order, packed));
    }
    to_levels_avx2(x + i, n - i, scale, rectify, levels + i);
}

VNNI static inline int list_nonzero_vnni(const int16_t *levels, int n, uint16_t *index) {
    static const uint16_t first[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    __m512i places = _mm512_loadu_si512(first);
    size_t count = 0;
    for (int i = 0; i < n; i += 32) {
        __m512i x = _mm512_load_si512(levels + i);
        __mmask32 found = _mm512_test_epi16_mask(x, x) & (n - i < 32 ? 0xFFFF : 0xFFFFFFFF);
        _mm512_storeu_si512(index + count, _mm512_mask_compress_epi16(places, found, places));
        count += _mm_popcnt_u32(found);
        places = _mm512_add_epi16(places, _mm512_set1_epi16(32));
    }
    return (int)count;
}

AVX512 static inline float to_floats_avx512(const Layer *layer, const int16_t *sums, float unit,
                                            int residual, float *out) {
    __m512 by = _mm512_set1_ps(unit), zero = _mm512_setzero_ps(), total = zero;
    const float *step = layer->step, *bias = layer->bias;
    for (size_t i = 0, width = layer->width; i < width; i += 16) {
        __m512 x = _mm512_cvtepi32_ps(_mm512_cvtepi16_epi32(*(const __m256i *)(sums + i)));
        x = _mm512_mul_ps(_mm512_mul_ps(x, _mm512_load_ps(step + i)), by);
        x = _mm512_add_ps(x, _mm512_load_ps(bias + i));
        if (residual) x = _mm512_add_ps(x, _mm512_load_ps(out + i));
        _mm512_store_ps(out + i, x);
        total = _mm512_add_ps(total, _mm512_max_ps(x, zero));
    }
    return total_avx2(_mm512_castps512_ps256(total),
                      _mm256_castpd_ps(_mm512_extractf64x4_pd(_mm512_castps_pd(total), 1)));
}

AVX512 static inline int distance_avx512(const uint8_t *a, const uint8_t *b) {
    return (int)_mm_popcnt_u64(_mm512_cmpneq_epi8_mask(_mm512_load_si512(a), _mm512_load_si512(b)));
}

/* The intrinsic of this name for vectors of so many bits. */
#define MM(BITS, NAME) MM_##BITS(NAME)
#define MM_128(NAME) _mm_##NAME
#define MM_256(NAME) _mm256_##NAME
#define MM_512(NAME) _mm512_##NAME

/* In both kinds of sum, VECTORS vectors of outputs stay in registers while the rows stream past. */
#define ROUNDED_PART(BITS, VECTORS)                                                                \
    for (; at + VECTORS * BITS / 16 <= width; at += VECTORS * BITS / 16) {                         \
        __m##BITS##i found[VECTORS];                                                               \
        const char *rows = (const char *)(layer->rows + at);                                       \
        for (int v = 0; v < VECTORS; v++) found[v] = MM(BITS, setzero_si##BITS)();                 \
        for (const uint16_t *i = index; i < index + count; i++) {                                  \
            const __m##BITS##i *row = (const void *)(rows + *i * (2 * width));                     \
            __m##BITS##i x = MM(BITS, set1_epi16)(levels[*i]);                                     \
            AS_IT_IS(row);                                                                         \
            for (int v = 0; v < VECTORS; v++)                                                      \
                found[v] = MM(BITS, add_epi16)(                                                    \
                    found[v], MM(BITS, mulhrs_epi16)(x, MM(BITS, loadu_si##BITS)(row + v)));       \
        }                                                                                          \
        for (int v = 0; v < VECTORS; v++)                                                          \
            MM(BITS, storeu_si##BITS)((__m##BITS##i *)(sums + at) + v, found[v]);                  \
    }

/* Rows go two at a time, interleaved, because the instruction multiplies pairs and adds them. */
#define EXACT_PART(BITS, MULTIPLY_ADD, VECTORS)                                                    \
    for (; at + VECTORS * BITS / 16 <= width; at += VECTORS * BITS / 16) {                         \
        __m##BITS##i low[VECTORS], high[VECTORS];                                                  \
        const int16_t *rows = layer->rows + at;                                                    \
        for (int v = 0; v < VECTORS; v++) low[v] = high[v] = MM(BITS, setzero_si##BITS)();         \
        for (const uint16_t *i = index; i < index + count; i += 2) {                               \
            const __m##BITS##i *a = (const void *)(rows + i[0] * width);                           \
            const __m##BITS##i *b = (const void *)(rows + i[1] * width);                           \
            __m##BITS##i pair = MM(BITS, unpacklo_epi16)(                                          \
                MM(BITS, set1_epi16)(levels[i[0]]), MM(BITS, set1_epi16)(levels[i[1]]));           \
            for (int v = 0; v < VECTORS; v++) {                                                    \
                __m##BITS##i x = MM(BITS, loadu_si##BITS)(a + v);                                  \
                __m##BITS##i y = MM(BITS, loadu_si##BITS)(b + v);                                  \
                IN_REGISTERS(x, y);                                                                \
                low[v] = MULTIPLY_ADD(low[v], MM(BITS, unpacklo_epi16)(x, y), pair);               \
                high[v] = MULTIPLY_ADD(high[v], MM(BITS, unpackhi_epi16)(x, y), pair);             \
            }                                                                                      \
        }                                                                                          \
        for (size_t v = 0, to = at; v < VECTORS; v++, to += BITS / 16)                             \
            add_out_##BITS(start + to, low[v], high[v], sums + to);                                \
    }

/* Left alone, GCC loads each vector again for its second use, and adds up each address anew. */
#ifdef __GNUC__
#define IN_REGISTERS(x, y) __asm__("" : "+v"(x), "+v"(y))
#define AS_IT_IS(address) __asm__("" : "+r"(address))
#else
#define IN_REGISTERS(x, y)
#define AS_IT_IS(address)
#endif

#define MULTIPLY_ADD_128(sums, x, y) _mm_add_epi32(sums, _mm_madd_epi16(x, y))
#define MULTIPLY_ADD_256(sums, x, y) _mm256_add_epi32(sums, _mm256_madd_epi16(x, y))
#define MULTIPLY_ADD_512(sums, x, y) _mm512_add_epi32(sums, _mm512_madd_epi16(x, y))

/* Interleaving left four sums of every eight in `low`, and the next four in `high`. */
static inline void add_out_128(const int32_t *start, __m128i low, __m128i high, int32_t *out) {
    ((__m128i *)out)[0] = _mm_add_epi32(((const __m128i *)start)[0], low);
    ((__m128i *)out)[1] = _mm_add_epi32(((const __m128i *)start)[1], high);
}

AVX2 static inline void add_out_256(const int32_t *start, __m256i low, __m256i high, int32_t *out) {
    const __m256i *from = (const __m256i *)start;
    ((__m256i *)out)[0] = _mm256_add_epi32(from[0], _mm256_permute2x128_si256(low, high, 0x20));
    ((__m256i *)out)[1] = _mm256_add_epi32(from[1], _mm256_permute2x128_si256(low, high, 0x31));
}

AVX512 static inline void add_out_512(const int32_t *start, __m512i low, __m512i high,
                                      int32_t *out) {
    const __m512i *from = (const __m512i *)start;
    __m512i first = _mm512_set_epi64(11, 10, 3, 2, 9, 8, 1, 0);
    __m512i second = _mm512_set_epi64(15, 14, 7, 6, 13, 12, 5, 4);
    ((__m512i *)out)[0] = _mm512_add_epi32(from[0], _mm512_permutex2var_epi64(low, first, high));
    ((__m512i *)out)[1] = _mm512_add_epi32(from[1], _mm512_permutex2var_epi64(low, second, high));
}

SSSE3 static void sum_rounded_ssse3(const Layer *layer, const int16_t *levels,
                                    const uint16_t *index, int count, int16_t *sums) {
    size_t at = 0, width = layer->width;
    ROUNDED_PART(128, 12)
    ROUNDED_PART(128, 8)
    ROUNDED_PART(128, 2)
}

AVX2 static void sum_rounded_avx2(const Layer *layer, const int16_t *levels, const uint16_t *index,
                                  int count, int16_t *sums) {
    size_t at = 0, width = layer->width;
    ROUNDED_PART(256, 8)
    ROUNDED_PART(256, 6)
    ROUNDED_PART(256, 4)
    ROUNDED_PART(256, 3)
    ROUNDED_PART(256, 2)
    ROUNDED_PART(256, 1)
}

AVX512 static void sum_rounded_avx512(const Layer *layer, const int16_t *levels,
                                      const uint16_t *index, int count, int16_t *sums) {
    size_t at = 0, width = layer->width;
    ROUNDED_PART(512, 8)
    ROUNDED_PART(512, 6)
    ROUNDED_PART(512, 5)
    ROUNDED_PART(512, 4)
    ROUNDED_PART(512, 3)
    ROUNDED_PART(512, 2)
    if (width - at == 48) ROUNDED_PART(256, 3)
    ROUNDED_PART(512, 1)
    ROUNDED_PART(256, 1)
}

SSSE3 static void sum_exactly_ssse3(const Layer *layer, const int16_t *levels,
                                    const uint16_t *index, int count, const int32_t *start,
                                    int32_t *sums) {
    size_t at = 0, width = layer->width;
    EXACT_PART(128, MULTIPLY_ADD_128, 4)
    EXACT_PART(128, MULTIPLY_ADD_128, 2)
}

AVX2 static void sum_exactly_avx2(const Layer *layer, const int16_t *levels, const uint16_t *index,
                                  int count, const int32_t *start, int32_t *sums) {
    size_t at = 0, width = layer->width;
    EXACT_PART(256, MULTIPLY_ADD_256, 6)
    EXACT_PART(256, MULTIPLY_ADD_256, 4)
    EXACT_PART(256, MULTIPLY_ADD_256, 2)
    EXACT_PART(256, MULTIPLY_ADD_256, 1)
}

#define SUM_EXACTLY_512(NAME, MULTIPLY_ADD)                                                        \
    static void NAME(const Layer *layer, const int16_t *levels, const uint16_t *index,             \
                     int count, const int32_t *start, int32_t *sums) {                             \
        size_t at = 0, width = layer->width;                                                       \
        EXACT_PART(512, MULTIPLY_ADD, 8)                                                           \
        EXACT_PART(512, MULTIPLY_ADD, 6)                                                           \
        EXACT_PART(512, MULTIPLY_ADD, 5)                                                           \
        EXACT_PART(512, MULTIPLY_ADD, 4)                                                           \
        EXACT_PART(512, MULTIPLY_ADD, 3)                                                           \
        EXACT_PART(512, MULTIPLY_ADD, 2)                                                           \
        EXACT_PART(512, MULTIPLY_ADD, 1)                                                           \
        EXACT_PART(256, MULTIPLY_ADD_256, 1)                                                       \
    }

AVX512 SUM_EXACTLY_512(sum_exactly_avx512, MULTIPLY_ADD_512)
VNNI SUM_EXACTLY_512(sum_exactly_vnni, _mm512_dpwssd_epi32)

#endif
