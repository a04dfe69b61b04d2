/* The Steps for NEON, which every 64-bit Arm processor has. */
#ifndef NN_KERNELS_NEON_H
#define NN_KERNELS_NEON_H

#include <arm_neon.h>

#include "portable.h"

static int list_nonzero_neon(const int16_t *levels, int n, uint16_t *index) {
    static const uint16_t bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    int count = 0;
    for (int i = 0; i < n; i += 8) {
        int16x8_t eight = vld1q_s16(levels + i);
        int mask = vaddvq_u16(vandq_u16(vtstq_s16(eight, eight), vld1q_u16(bits)));
        vst1q_u16(index + count, vaddq_u16(vld1q_u16(set_bits[mask]), vdupq_n_u16((uint16_t)i)));
        count += set_bit_count[mask];
    }
    return count;
}

static inline int distance_neon(const uint8_t *a, const uint8_t *b) {
    uint8x16_t same = vdupq_n_u8(0);
    for (int i = 0; i < DIGEST_SIZE; i += 16)
        same = vsubq_u8(same, vceqq_u8(vld1q_u8(a + i), vld1q_u8(b + i)));
    return DIGEST_SIZE - vaddvq_u8(same);
}

/* In both kinds of sum, VECTORS vectors of outputs stay in registers while the rows stream past. */
#define ROUNDED_PART(VECTORS)                                                            \
    for (; at + 8 * VECTORS <= width; at += 8 * VECTORS) {                               \
        int16x8_t found[VECTORS];                                                        \
        for (int v = 0; v < VECTORS; v++) found[v] = vdupq_n_s16(0);                     \
        for (int k = 0; k < count; k++) {                                                \
            const int16_t *row = layer->rows + at + index[k] * width;                    \
            int16x8_t x = vdupq_n_s16(levels[index[k]]);                                 \
            for (int v = 0; v < VECTORS; v++)                                            \
                found[v] = vaddq_s16(found[v], vqrdmulhq_s16(x, vld1q_s16(row + 8 * v))); \
        }                                                                                \
        for (int v = 0; v < VECTORS; v++) vst1q_s16(sums + at + 8 * v, found[v]);        \
    }

#define EXACT_PART(VECTORS)                                                              \
    for (; at + 8 * VECTORS <= width; at += 8 * VECTORS) {                               \
        int32x4_t low[VECTORS], high[VECTORS];                                           \
        for (int v = 0; v < VECTORS; v++) {                                              \
            low[v] = vld1q_s32(start + at + 8 * v);                                      \
            high[v] = vld1q_s32(start + at + 8 * v + 4);                                 \
        }                                                                                \
        for (int k = 0; k < count; k++) {                                                \
            const int16_t *row = layer->rows + at + index[k] * width;                    \
            int16x8_t x = vdupq_n_s16(levels[index[k]]);                                 \
            for (int v = 0; v < VECTORS; v++) {                                          \
                int16x8_t weights = vld1q_s16(row + 8 * v);                              \
                low[v] = vmlal_s16(low[v], vget_low_s16(weights), vget_low_s16(x));      \
                high[v] = vmlal_high_s16(high[v], weights, x);                           \
            }                                                                            \
        }                                                                                \
        for (int v = 0; v < VECTORS; v++) {                                              \
            vst1q_s32(sums + at + 8 * v, low[v]);                                        \
            vst1q_s32(sums + at + 8 * v + 4, high[v]);                                   \
        }                                                                                \
    }

static void sum_rounded_neon(const Layer *layer, const int16_t *levels, const uint16_t *index,
                             int count, int16_t *sums) {
    size_t at = 0, width = layer->width;
    ROUNDED_PART(16)
    ROUNDED_PART(12)
    ROUNDED_PART(6)
    ROUNDED_PART(2)
}

static void sum_exactly_neon(const Layer *layer, const int16_t *levels, const uint16_t *index,
                             int count, const int32_t *start, int32_t *sums) {
    size_t at = 0, width = layer->width;
    EXACT_PART(8)
    EXACT_PART(4)
    EXACT_PART(2)
}

#endif
