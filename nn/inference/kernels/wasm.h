/* The Steps for the 128-bit vectors of WebAssembly, in which the static site runs. */
#ifndef NN_KERNELS_WASM_H
#define NN_KERNELS_WASM_H

#include <wasm_simd128.h>

#include "portable.h"

static inline void to_levels_wasm(const float *x, int n, float scale, int rectify,
                                  int16_t *levels) {
    /* As in the plain C, since a conversion to whole numbers is several instructions on x86. */
    v128_t by = wasm_f32x4_splat(scale), magic = wasm_f32x4_splat(12582912.0f);
    for (const float *end = x + n; x < end; x += 8, levels += 8) {
        v128_t halves[2];
        for (int half = 0; half < 2; half++) {
            v128_t four = wasm_v128_load(x + 4 * half);
            if (rectify) four = wasm_i32x4_max(four, wasm_i32x4_splat(0));
            halves[half] = wasm_i32x4_sub(wasm_f32x4_add(wasm_f32x4_mul(four, by), magic), magic);
        }
        wasm_v128_store(levels, wasm_i16x8_narrow_i32x4(halves[0], halves[1]));
    }
}

static inline int list_nonzero_wasm(const int16_t *levels, int n, uint16_t *index) {
    v128_t base = wasm_i16x8_splat(0), eight = wasm_i16x8_splat(8);
    uint16_t *out = index;
    for (const int16_t *end = levels + n; levels < end; levels += 16) {
        v128_t bytes = wasm_i8x16_narrow_i16x8(wasm_v128_load(levels), wasm_v128_load(levels + 8));
        unsigned masks = ~wasm_i8x16_bitmask(wasm_i8x16_eq(bytes, wasm_i8x16_splat(0)));
        for (int half = 0; half < 2; half++) {
            unsigned mask = masks >> 8 * half & 255;
            wasm_v128_store(out, wasm_i16x8_add(base, wasm_v128_load(set_bits[mask])));
            base = wasm_i16x8_add(base, eight);
            out += set_bit_count[mask];
        }
    }
    return (int)(out - index);
}

static inline float to_floats_wasm(const Layer *layer, const int16_t *sums, float unit,
                                   int residual, float *out) {
    v128_t by = wasm_f32x4_splat(unit), zero = wasm_i32x4_splat(0);
    v128_t totals[KERNEL_LANES / 4] = {zero, zero, zero, zero};
    const float *step = layer->step, *bias = layer->bias, *end = out + layer->width;
    for (; out < end; out += 16, sums += 16, step += 16, bias += 16)
        for (int v = 0; v < 4; v++) {
            v128_t x = wasm_f32x4_convert_i32x4(wasm_i32x4_load16x4(sums + 4 * v));
            x = wasm_f32x4_mul(wasm_f32x4_mul(x, wasm_v128_load(step + 4 * v)), by);
            x = wasm_f32x4_add(x, wasm_v128_load(bias + 4 * v));
            if (residual) x = wasm_f32x4_add(x, wasm_v128_load(out + 4 * v));
            wasm_v128_store(out + 4 * v, x);
            totals[v] = wasm_f32x4_add(totals[v], wasm_i32x4_max(x, zero));
        }
    float lanes[KERNEL_LANES];
    memcpy(lanes, totals, sizeof lanes);
    return lanes_total(lanes);
}

static inline int distance_wasm(const uint8_t *a, const uint8_t *b) {
    uint64_t same = 0;
    for (int i = 0; i < DIGEST_SIZE; i += 16) {
        v128_t equal = wasm_i8x16_eq(wasm_v128_load(a + i), wasm_v128_load(b + i));
        same |= (uint64_t)wasm_i8x16_bitmask(equal) << i;
    }
    return DIGEST_SIZE - __builtin_popcountll(same);
}

/* The two differ only for -32768 times itself, and no weight is that low. The relaxed one is a
 * single instruction on x86, but not every browser has it, so the site is built both ways. */
#ifdef __wasm_relaxed_simd__
#define rounded_product wasm_i16x8_relaxed_q15mulr
#else
#define rounded_product wasm_i16x8_q15mulr_sat
#endif

/* In both kinds of sum, VECTORS vectors of outputs stay in registers while the rows stream past. */
#define ROUNDED_PART(VECTORS)                                                                  \
    for (; at + 8 * VECTORS <= width; at += 8 * VECTORS) {                                     \
        v128_t found[VECTORS] = {0};                                                           \
        const int16_t *rows = layer->rows + at;                                                \
        _Pragma("nounroll") for (const uint16_t *i = index; i < index + count; i++) {          \
            const v128_t *row = (const v128_t *)(rows + *i * width);                           \
            v128_t x = wasm_v128_load16_splat(levels + *i);                                    \
            _Pragma("unroll") for (int v = 0; v < VECTORS; v++)                                \
                found[v] = wasm_i16x8_add(found[v], rounded_product(row[v], x));               \
        }                                                                                      \
        _Pragma("unroll") for (int v = 0; v < VECTORS; v++)                                    \
            wasm_v128_store(sums + at + 8 * v, found[v]);                                      \
    }

/* Two rows are woven together, so that one instruction multiplies both and adds them. */
#define EXACT_PART(VECTORS)                                                                    \
    for (; at + 8 * VECTORS <= width; at += 8 * VECTORS) {                                     \
        v128_t found[2 * VECTORS];                                                             \
        const int16_t *rows = layer->rows + at;                                                \
        _Pragma("unroll") for (int v = 0; v < 2 * VECTORS; v++)                                \
            found[v] = wasm_v128_load(start + at + 4 * v);                                     \
        _Pragma("nounroll") for (const uint16_t *i = index; i < index + count; i += 2) {       \
            const v128_t *a = (const v128_t *)(rows + i[0] * width);                           \
            const v128_t *b = (const v128_t *)(rows + i[1] * width);                           \
            uint32_t pair = (uint16_t)levels[i[0]] | (uint32_t)(uint16_t)levels[i[1]] << 16;   \
            v128_t x = wasm_u32x4_splat(pair);                                                 \
            _Pragma("unroll") for (int v = 0; v < VECTORS; v++) {                              \
                v128_t low = wasm_i16x8_shuffle(a[v], b[v], 0, 8, 1, 9, 2, 10, 3, 11);         \
                v128_t high = wasm_i16x8_shuffle(a[v], b[v], 4, 12, 5, 13, 6, 14, 7, 15);      \
                found[2 * v] = wasm_i32x4_add(found[2 * v], wasm_i32x4_dot_i16x8(low, x));     \
                found[2 * v + 1] =                                                             \
                    wasm_i32x4_add(found[2 * v + 1], wasm_i32x4_dot_i16x8(high, x));           \
            }                                                                                  \
        }                                                                                      \
        _Pragma("unroll") for (int v = 0; v < 2 * VECTORS; v++)                                \
            wasm_v128_store(sums + at + 4 * v, found[v]);                                      \
    }

static void sum_rounded_wasm(const Layer *layer, const int16_t *levels, const uint16_t *index,
                             int count, int16_t *sums) {
    size_t at = 0, width = layer->width;
    ROUNDED_PART(8)
    ROUNDED_PART(4)
    ROUNDED_PART(2)
}

static void sum_exactly_wasm(const Layer *layer, const int16_t *levels, const uint16_t *index,
                             int count, const int32_t *start, int32_t *sums) {
    size_t at = 0, width = layer->width;
    EXACT_PART(4)
    EXACT_PART(2)
}

#endif
