/* The arithmetic of the native forward pass: portable C, and AVX2 and AVX-512 chosen at run time.
 *
 * A layer adds up one row of weights per input, so inputs that are zero cost nothing. Lengths
 * are multiples of KERNEL_LANES, arrays are 64-byte aligned, and an index list has KERNEL_LANES
 * spare entries.
 */
#ifndef NN_KERNELS_H
#define NN_KERNELS_H

#include <stddef.h>
#include <string.h>

#define KERNEL_LANES 16

typedef struct {
    /* List where x > 0; return how many. */
    int (*positive)(const float *x, int n, int *index);
    /* delta = x - last, then last = x. List where they differed; return how many. */
    int (*changed)(const float *x, float *last, float *delta, int n, int *index);
    /* out = start + the sum over the listed i of x[i] * rows[i]. `out` may be `start`. */
    void (*accumulate)(const float *rows, int width, const float *x, const int *index, int count,
                       const float *start, float *out);
    /* u . memo + v . relu(hidden + memo) */
    float (*readout)(const float *u, const float *v, const float *memo, const float *hidden, int n);
} Kernels;

static int positive_portable(const float *x, int n, int *index) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        index[count] = i;
        count += x[i] > 0;
    }
    return count;
}

static int changed_portable(const float *x, float *last, float *delta, int n, int *index) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        delta[i] = x[i] - last[i];
        last[i] = x[i];
        index[count] = i;
        count += delta[i] != 0;
    }
    return count;
}

static void accumulate_portable(const float *rows, int width, const float *x, const int *index,
                                int count, const float *start, float *out) {
    if (out != start) memcpy(out, start, width * sizeof(float));
    int k = 0;
    for (; k + 4 <= count; k += 4) { /* four rows a pass, to spare loads and stores of `out` */
        const float *a = rows + (size_t)index[k] * width, *b = rows + (size_t)index[k + 1] * width;
        const float *c = rows + (size_t)index[k + 2] * width;
        const float *d = rows + (size_t)index[k + 3] * width;
        float xa = x[index[k]], xb = x[index[k + 1]], xc = x[index[k + 2]], xd = x[index[k + 3]];
        for (int j = 0; j < width; j++) out[j] += (xa * a[j] + xb * b[j]) + (xc * c[j] + xd * d[j]);
    }
    for (; k < count; k++) {
        const float *a = rows + (size_t)index[k] * width;
        float xa = x[index[k]];
        for (int j = 0; j < width; j++) out[j] += xa * a[j];
    }
}

static float readout_portable(const float *u, const float *v, const float *memo,
                              const float *hidden, int n) {
    float sums[4] = {0, 0, 0, 0};
    for (int i = 0; i < n; i += 4)
        for (int j = 0; j < 4; j++) {
            float unit = hidden[i + j] + memo[i + j];
            sums[j] += u[i + j] * memo[i + j] + v[i + j] * (unit > 0 ? unit : 0);
        }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#define KERNELS_X86
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma,popcnt")))
#define AVX512 __attribute__((target("avx512f,popcnt")))

/* REGS registers of outputs stay in place while the rows stream past. */
#define ACCUMULATE_PART(VECTOR, OP, LANES, REGS)                                      \
    for (; at + REGS * LANES <= width; at += REGS * LANES) {                          \
        VECTOR sums[REGS];                                                            \
        for (int r = 0; r < REGS; r++) sums[r] = OP(load)(start + at + r * LANES);    \
        for (int k = 0; k < count; k++) {                                             \
            const float *row = rows + (size_t)index[k] * width + at;                  \
            VECTOR input = OP(set1)(x[index[k]]);                                     \
            for (int r = 0; r < REGS; r++)                                            \
                sums[r] = OP(fmadd)(input, OP(load)(row + r * LANES), sums[r]);       \
        }                                                                             \
        for (int r = 0; r < REGS; r++) OP(store)(out + at + r * LANES, sums[r]);      \
    }
#define OP256(name) _mm256_##name##_ps
#define OP512(name) _mm512_##name##_ps

static unsigned char set_bits[256][8]; /* the places of each byte's set bits, lowest first */

AVX2 static inline int list_avx2(__m256 chosen, int base, int *index) {
    int mask = _mm256_movemask_ps(chosen);
    __m256i places = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)set_bits[mask]));
    _mm256_storeu_si256((__m256i *)index, _mm256_add_epi32(places, _mm256_set1_epi32(base)));
    return __builtin_popcount(mask);
}

AVX2 static int positive_avx2(const float *x, int n, int *index) {
    int count = 0;
    for (int i = 0; i < n; i += 8) {
        __m256 chosen = _mm256_cmp_ps(_mm256_load_ps(x + i), _mm256_setzero_ps(), _CMP_GT_OQ);
        count += list_avx2(chosen, i, index + count);
    }
    return count;
}

AVX2 static int changed_avx2(const float *x, float *last, float *delta, int n, int *index) {
    int count = 0;
    for (int i = 0; i < n; i += 8) {
        __m256 now = _mm256_load_ps(x + i), before = _mm256_load_ps(last + i);
        _mm256_store_ps(delta + i, _mm256_sub_ps(now, before));
        _mm256_store_ps(last + i, now);
        count += list_avx2(_mm256_cmp_ps(now, before, _CMP_NEQ_UQ), i, index + count);
    }
    return count;
}

AVX2 static void accumulate_avx2(const float *rows, int width, const float *x, const int *index,
                                 int count, const float *start, float *out) {
    int at = 0;
    ACCUMULATE_PART(__m256, OP256, 8, 8)
    ACCUMULATE_PART(__m256, OP256, 8, 6)
    ACCUMULATE_PART(__m256, OP256, 8, 4)
    ACCUMULATE_PART(__m256, OP256, 8, 2)
}

AVX2 static float readout_avx2(const float *u, const float *v, const float *memo,
                               const float *hidden, int n) {
    __m256 zero = _mm256_setzero_ps(), sum = zero;
    for (int i = 0; i < n; i += 8) {
        __m256 p = _mm256_load_ps(memo + i);
        __m256 unit = _mm256_max_ps(_mm256_add_ps(_mm256_load_ps(hidden + i), p), zero);
        __m256 direct = _mm256_mul_ps(_mm256_load_ps(u + i), p);
        sum = _mm256_add_ps(sum, _mm256_fmadd_ps(_mm256_load_ps(v + i), unit, direct));
    }
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(sum), _mm256_extractf128_ps(sum, 1));
    half = _mm_add_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}

AVX512 static inline int list_avx512(__mmask16 mask, int base, int *index) {
    __m512i places = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    places = _mm512_add_epi32(places, _mm512_set1_epi32(base));
    _mm512_storeu_si512(index, _mm512_maskz_compress_epi32(mask, places));
    return __builtin_popcount(mask);
}

AVX512 static int positive_avx512(const float *x, int n, int *index) {
    int count = 0;
    for (int i = 0; i < n; i += 16) {
        __mmask16 mask = _mm512_cmp_ps_mask(_mm512_load_ps(x + i), _mm512_setzero_ps(), _CMP_GT_OQ);
        count += list_avx512(mask, i, index + count);
    }
    return count;
}

AVX512 static int changed_avx512(const float *x, float *last, float *delta, int n, int *index) {
    int count = 0;
    for (int i = 0; i < n; i += 16) {
        __m512 now = _mm512_load_ps(x + i), before = _mm512_load_ps(last + i);
        _mm512_store_ps(delta + i, _mm512_sub_ps(now, before));
        _mm512_store_ps(last + i, now);
        count += list_avx512(_mm512_cmp_ps_mask(now, before, _CMP_NEQ_UQ), i, index + count);
    }
    return count;
}

AVX512 static void accumulate_avx512(const float *rows, int width, const float *x, const int *index,
                                     int count, const float *start, float *out) {
    int at = 0;
    ACCUMULATE_PART(__m512, OP512, 16, 8)
    ACCUMULATE_PART(__m512, OP512, 16, 6)
    ACCUMULATE_PART(__m512, OP512, 16, 4)
    ACCUMULATE_PART(__m512, OP512, 16, 3)
    ACCUMULATE_PART(__m512, OP512, 16, 2)
    ACCUMULATE_PART(__m512, OP512, 16, 1)
}
#endif

/* Fill `out` with the kernels of that name. Returns 0 if this processor cannot run them. */
static int find_kernels(const char *name, Kernels *out) {
    if (!strcmp(name, "portable")) {
        *out = (Kernels){positive_portable, changed_portable, accumulate_portable, readout_portable};
        return 1;
    }
#ifdef KERNELS_X86
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 0;
    if (!strcmp(name, "avx2")) {
        if (!set_bits[255][7])
            for (int mask = 0; mask < 256; mask++)
                for (int bit = 0, count = 0; bit < 8; bit++)
                    if (mask >> bit & 1) set_bits[mask][count++] = (unsigned char)bit;
        *out = (Kernels){positive_avx2, changed_avx2, accumulate_avx2, readout_avx2};
        return 1;
    }
    if (!strcmp(name, "avx512") && __builtin_cpu_supports("avx512f")) {
        *out = (Kernels){positive_avx512, changed_avx512, accumulate_avx512, readout_avx2};
        return 1;
    }
#endif
    return 0;
}

#endif
